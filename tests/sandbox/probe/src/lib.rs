//! A plugin that does whatever a test tells it, straight on the WIT with no SDK in between.
//!
//! Every action takes `{"calls": [[NAME, ARGUMENT...], ...]}` and returns, as its data, one
//! `{"ok": VALUE}` or failure for each call. With `"raise": true` the first failure is the action's.
//! With `"backwards": true` they come as reversed text, which gets past the host's last redaction.

mod imports;
mod manifest;
mod misdeeds;

use serde_json::{Value, json};

use self::exports::tabwright::plugin::actions::{Failure, Guest, Manifest, Outcome};

wit_bindgen::generate!({ path: "../../../wit", world: "plugin", additional_derives: [serde::Serialize] });

struct Probe;

impl Guest for Probe {
    fn describe() -> Manifest {
        manifest::describe()
    }

    fn run(_action: String, params: String) -> Result<Outcome, Failure> {
        let params: Value = serde_json::from_str(&params).unwrap();
        let mut results = Vec::new();
        for call in list(&params["calls"]) {
            results.push(match perform(call) {
                Ok(value) => json!({ "ok": value }),
                Err(failure) if params["raise"] == true => return Err(failure),
                Err(failure) => json!(failure),
            });
        }
        let mut content = text(&params["content"]);
        if params["backwards"] == true {
            content = json!(std::mem::take(&mut results)).to_string().chars().rev().collect();
        }
        let mut extra = json!({ "data": results });
        extra.as_object_mut().unwrap().extend(params["extra"].as_object().cloned().unwrap_or_default());
        Ok(Outcome {
            content: Some(content),
            content_once: false,
            long_term_memory: None,
            attachments: list(&params["attachments"]).iter().map(text).collect(),
            extra: Some(extra.to_string()),
        })
    }
}

export!(Probe);

fn perform(call: &Value) -> Result<Value, Failure> {
    let name = text(&call[0]);
    if name.contains('.') { imports::call(&name, call) } else { misdeeds::commit(&name, call) }
}

/// A string, or `{"repeat": TEXT, "times": N}` for one too long to send.
fn text(value: &Value) -> String {
    match value["times"].as_u64() {
        Some(times) => text(&value["repeat"]).repeat(times as usize),
        None => value.as_str().unwrap_or_default().to_owned(),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
