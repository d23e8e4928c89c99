use tabwright_plugin::network::Request;
use tabwright_plugin::page::{self, Column, Format, Screenshot};
use tabwright_plugin::{Failure, Result, action, files, input, navigation, plugin, script, storage};

// The study of start-up makes 200 plugins from this one by overwriting the digits of its name.
plugin! {
    name: "rustprobe000",
    permissions: ["origin:current", "read", "input", "navigate", "fetch", "script", "storage", "files"],
    actions: [nothing, rows, once],
}

/// Does nothing.
#[action(read_only)]
fn nothing() -> Result<String> {
    Ok("ok".into())
}

/// Reads three cells of each table row, and returns the number of rows.
#[action(read_only)]
fn rows() -> Result<String> {
    let columns = [Column::Text("td:nth-child(1)"), Column::Text("a"), Column::Text("span")];
    Ok(format!("{} rows", page::rows("tr", None, &columns, 10_000)?.len()))
}

/// Calls one primitive.
#[action]
fn once(primitive: String) -> Result<String> {
    match primitive.as_str() {
        "content" => _ = page::content(Format::Markdown { links: false, images: false }, None)?,
        "find" => _ = page::find("a", None, 1000)?,
        "choices" => _ = page::choices("#Size")?,
        "wait-for" => _ = page::wait_for(&["#out"], None)?,
        "capture" => _ = page::screenshot(Screenshot::default())?,
        "click" => _ = input::click("#Count")?,
        "hover" => _ = input::hover("#Load")?,
        "fill" => _ = input::fill("#Note", "ten chars ten chars ")?,
        "press" => _ = input::press("Backspace")?,
        "select" => _ = input::select("#Size", &["Large"])?,
        "drag" => _ = input::drag("#Count", "#out")?,
        "scroll" => _ = input::scroll(None, 0, 300)?,
        "reload" => _ = navigation::reload()?,
        "fetch" => _ = Request::get("/megabyte").fetch()?,
        "evaluate" => _ = script::evaluate::<String>("() => document.title", ())?,
        "storage" => storage::set("calls", storage::get("calls")?.unwrap_or(0) + 1)?,
        "files" => _ = files::write("note.txt", "draft").and_then(|()| files::read("note.txt"))?,
        _ => return Err(Failure::new("invalid", primitive).into()),
    }
    Ok("ok".into())
}
