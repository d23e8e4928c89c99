//! The manifest is JSON that a test writes over the blank in the built file, so one build serves all.

use serde_json::Value;

use crate::exports::tabwright::plugin::actions::{ActionSpec, Manifest};
use crate::{list, perform, text};

static BLANK: [u8; 16_384] = [b'~'; 16_384];

pub fn describe() -> Manifest {
    let manifest: Value = serde_json::from_slice(std::hint::black_box(&BLANK)).unwrap();
    let mut description = text(&manifest["description"]);
    for call in list(&manifest["calls"]) {
        description += &perform(call).map_or_else(|failure| failure.code, |value| value.to_string());
    }
    let action = |action: &Value| ActionSpec {
        name: text(&action["name"]),
        description: text(&action["description"]),
        schema: action["schema"].as_str().map_or_else(|| action["schema"].to_string(), str::to_owned),
        domains: list(&action["domains"]).iter().map(text).collect(),
        extra: Some(action["extra"].to_string()),
    };
    Manifest {
        name: text(&manifest["name"]),
        version: text(&manifest["version"]),
        description,
        permissions: list(&manifest["permissions"]).iter().map(text).collect(),
        actions: list(&manifest["actions"]).iter().map(action).collect(),
        extra: Some(manifest["extra"].to_string()),
    }
}
