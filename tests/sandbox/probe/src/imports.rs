//! Calls any import by name.

use std::hash::{DefaultHasher, Hasher};

use serde::Serialize;
use serde_json::{Value, json};

use crate::tabwright::plugin::types::Failure;
use crate::tabwright::plugin::{context, files, input, navigation, network, page, script, storage};
use crate::{list, text};

pub fn call(name: &str, call: &Value) -> Result<Value, Failure> {
    let (a, b) = (&text(&call[1]), &text(&call[2]));
    let given = |index: usize| call[index].as_str();
    let options = |index: usize| call[index].to_string();
    let texts = |index: usize| list(&call[index]).iter().map(text).collect::<Vec<_>>();
    match name {
        "context.settings" => Ok(serde_json::from_str(&context::settings()).unwrap()),
        "context.progress" => {
            context::progress(a, None);
            Ok(Value::Null)
        }
        "page.current" => value(page::current()),
        "page.content" => value(page::content(a, given(2), Some(&options(3)))),
        "page.find" => value(page::find(a, given(2), 1000)),
        "page.rows" => {
            let column = page::Column { selector: b.clone(), attribute: given(3).map(str::to_owned) };
            value(page::rows(a, None, &[column], 1000))
        }
        "page.choices" => value(page::choices(a)),
        "page.wait-for" => value(page::wait_for(&texts(1), call[2].as_u64().map(|time| time as u32))),
        "page.capture" => value(page::capture(a, Some(&options(2))).map(|bytes| fingerprint(&bytes))),
        "page.pdf-links" => value(
            page::capture("pdf", None)
                .map(|pdf| lossy(pdf).lines().filter(|line| line.contains("/URI")).collect::<String>()),
        ),
        "input.click" => value(input::click(a, Some(&options(2)))),
        "input.hover" => value(input::hover(a)),
        "input.fill" => value(input::fill(a, b, Some(&options(3)))),
        "input.select" => value(input::select(a, &texts(2))),
        "input.press" => value(input::press(a)),
        "input.scroll" => value(input::scroll(given(1), 0, 200)),
        "input.drag" => value(input::drag(a, b)),
        "input.upload" => value(input::upload(a, &texts(2))),
        "input.answer-dialog" => value(input::answer_dialog(true, given(1))),
        "navigation.open" => value(navigation::open(a, Some(&options(2)))),
        "navigation.back" => value(navigation::back()),
        "navigation.forward" => value(navigation::forward()),
        "navigation.reload" => value(navigation::reload()),
        "navigation.close-tab" => value(navigation::close_tab()),
        "network.fetch" => network::fetch(&request(call), Some(&options(5))).map(response),
        "network.send" => network::send(&request(call), Some(&options(5))).map(response),
        "script.evaluate" => value(script::evaluate(a, "null", None)),
        "storage.keys" => value(storage::keys()),
        "storage.get" => value(storage::get(a).map(|bytes| bytes.map(lossy))),
        "storage.set" => value(storage::set(a, Some(b.as_bytes()).filter(|_| !call[2].is_null()))),
        "files.names" => value(files::names()),
        "files.read" => value(files::read(a).map(lossy)),
        "files.write" => value(files::write(a, b.as_bytes(), call[3] == true)),
        "files.remove" => value(files::remove(a)),
        _ => panic!("no import is named {name}"),
    }
}

fn value(result: Result<impl Serialize, Failure>) -> Result<Value, Failure> {
    result.map(|value| json!(value))
}

/// `[NAME, METHOD, URL, HEADERS, BODY, OPTIONS]`
fn request(call: &Value) -> network::Request {
    let headers = call[3].as_object().into_iter().flatten().map(|(name, value)| (name.clone(), text(value)));
    let (method, url, body) = (text(&call[1]), text(&call[2]), text(&call[4]).into_bytes());
    network::Request { method, url, headers: headers.collect(), body }
}

fn response(network::Response { url, status, headers, body }: network::Response) -> Value {
    json!({ "url": url, "status": status, "headers": headers, "body": lossy(body) })
}

fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

fn fingerprint(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    format!("{:x}", hasher.finish())
}
