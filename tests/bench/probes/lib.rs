use tabwright_plugin::page::{self, Column};
use tabwright_plugin::{Result, action, plugin};

// The study of start-up makes 200 plugins from this one by overwriting the digits of its name.
plugin! { name: "rustprobe000", permissions: ["origin:current", "read"], actions: [nothing, rows] }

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
