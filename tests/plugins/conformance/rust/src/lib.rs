//! The conformance plugin. Its twins in the other languages do exactly the same.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_plugin::input::{Click, Fill};
use tabwright_plugin::network::Request;
use tabwright_plugin::page::{Column, Format, Pdf, Screenshot};
use tabwright_plugin::{Failure, Outcome, Result, Value, action, json, plugin};
use tabwright_plugin::{context, files, input, navigation, page, script, storage};

plugin! {
    version: "1.2.3",
    permissions: [
        "origin:{settings.site}", "http:{settings.site}", "secret:token",
        "read", "input", "navigate", "fetch", "fetch-write", "script", "storage", "files",
    ],
    settings: Settings,
    actions: [echo, outcome, fail, facts, read, act, travel, request, evaluate, store, keep, bulk],
}

#[derive(Deserialize, JsonSchema)]
struct Settings {
    site: String,
    greeting: String,
}

/// Returns its parameters.
#[action(read_only)]
fn echo(
    /// Any text.
    text: String,
    #[default(2)] times: i64,
    note: Option<String>,
) -> Result<Value> {
    print!("echoing {text}");
    Ok(json!([text, times, note]))
}

/// Fills every field.
#[action(domains = ["{settings.site}"], start_url = "{settings.site}/start", terminates_sequence)]
fn outcome() -> Result<Outcome> {
    files::write("report.txt", "done")?;
    Ok(Outcome {
        content: Some(page::current()?.title),
        content_once: true,
        long_term_memory: Some("remembered".into()),
        attachments: vec!["report.txt".into()],
        data: Some(json!({ "n": 1 })),
        metadata: json!({ "by": "plugin" }).as_object().cloned(),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum How {
    Own,
    Native,
    Host,
    Caught,
}

/// Fails.
#[action]
fn fail(how: How) -> Result<Value> {
    let denied = || Request::get("http://localhost:1/").send();
    match how {
        How::Own => Err(Failure::new("sold-out", "none left").into()),
        How::Native => Err(std::io::Error::other("out of order").into()),
        How::Host => Ok(json!(denied()?.status)),
        How::Caught => Ok(json!(denied().err().map(|failure| (failure.code, failure.needs)))),
    }
}

/// Uses context.
#[action(timeout_ms = 60_000)]
fn facts() -> Result<Value> {
    context::progress("halfway", Some(0.5));
    let before = context::time_left();
    std::thread::sleep(Duration::from_millis(20));
    let has_passed = (Duration::from_secs(30)..before).contains(&context::time_left());
    Ok(json!([context::settings::<Settings>()?.greeting, has_passed]))
}

/// Uses page.
#[action]
fn read() -> Result<Value> {
    let field = page::find("input", Some("#box"), 1)?.remove(0);
    let (id, visible) = (field.attribute("id"), field.is("visible"));
    let rows = page::rows("li", None, &[Column::Text("b"), Column::Attribute("a", "href")], 100)?;
    Ok(json!([
        page::current()?.title,
        page::content(Format::Text, Some("h1"))?,
        page::content(Format::Markdown { links: true, images: false }, Some("#prose"))?,
        [field.tag, field.role, field.name, field.value, id, visible, field.bounds.width],
        rows.into_iter().map(|row| row.values).collect::<Vec<_>>(),
        page::choices("select")?.into_iter().map(|c| (c.label, c.value, c.selected)).collect::<Vec<_>>(),
        page::wait_for(&["#absent", "h1"], Some(Duration::from_secs(5)))?,
        str::from_utf8(&page::screenshot(Screenshot { target: Some("h1"), ..Default::default() })?[1..4])?,
        str::from_utf8(&page::pdf(Pdf { landscape: true, ..Default::default() })?[1..4])?,
    ]))
}

/// Uses input.
#[action]
fn act() -> Result<Value> {
    input::click_with("#twice", Click { count: 2, modifiers: &["Shift"], ..Default::default() })?;
    input::hover("#hover")?;
    input::fill_with("#name", " Zoë", Fill { clear: false, submit: false })?;
    input::press("End")?;
    input::select("select", &["Large"])?;
    input::set_checked("#agree", true)?;
    input::drag("#from", "#to")?;
    files::write("cv.txt", "hire me")?;
    input::upload("#file", &["cv.txt"])?;
    let dialog = input::click("#ask")?.dialog;
    input::answer_dialog(true, Some("blue"))?;
    let downloads = input::click("#save")?.downloads;
    let scrolled = input::scroll(Some("#pane"), 0, 50)?;
    input::scroll_to("#end")?;
    Ok(json!([dialog, String::from_utf8(files::read(&downloads[0])?)?, scrolled.moved, scrolled.above]))
}

/// Uses navigation.
#[action]
fn travel() -> Result<Value> {
    let opened = navigation::open("/start")?;
    Ok(json!([
        [opened.url, opened.navigated, opened.status],
        navigation::back()?.url,
        navigation::forward()?.url,
        navigation::reload()?.url,
        navigation::open_tab("/")?.url,
        navigation::close_tab()?.url,
    ]))
}

/// Uses network.
#[action]
fn request() -> Result<Value> {
    let posted =
        Request::new("PUT", "/echo").header("x-token", "<secret>token</secret>").body("dätä").fetch()?;
    let moved = Request::get(format!("{}/moved", context::settings::<Settings>()?.site));
    let sent = moved.clone().timeout(Duration::from_secs(20)).send()?;
    let held = moved.follow_redirects(false).send()?;
    Ok(json!([posted.status, posted.header("x-method"), posted.text(), sent.url, held.status]))
}

/// Uses script.
#[action]
fn evaluate() -> Result<Value> {
    Ok(json!([script::evaluate::<Value>("async ({n}) => [n + 1, document.title]", json!({ "n": 41 }))?]))
}

/// Uses storage.
#[action]
fn store() -> Result<Value> {
    let calls = storage::get("calls")?.unwrap_or(0) + 1;
    storage::set("calls", calls)?;
    storage::set("scrap", true)?;
    let keys = storage::keys()?;
    storage::remove("scrap")?;
    Ok(json!([calls, keys, storage::get::<bool>("scrap")?]))
}

/// Uses files.
#[action]
fn keep() -> Result<Value> {
    let is_listed = || files::names().map(|names| names.contains(&"bytes.bin".into()));
    files::write("bytes.bin", [0, 255])?;
    files::append("bytes.bin", [7])?;
    let (content, listed) = (files::read("bytes.bin")?, is_listed()?);
    files::remove("bytes.bin")?;
    Ok(json!([content, listed, is_listed()?]))
}

/// Takes in far more than its initial memory.
#[action(read_only)]
fn bulk() -> Result<Value> {
    let mut rows = Vec::new();
    for _ in 0..3 {
        rows = page::rows("li", None, &[Column::Text("b"), Column::Text("")], u32::MAX)?;
    }
    Ok(json!([rows.len(), rows[rows.len() - 1].values[0]]))
}
