//! The texts inside a plugin's JSON.

use serde_json::Value;

/// Applies `clean` to every string and key of a value.
pub fn cleaned(value: Value, clean: fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => clean(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| cleaned(item, clean)).collect(),
        Value::Object(fields) => fields.into_iter().map(|(k, v)| (clean(&k), cleaned(v, clean))).collect(),
        other => other,
    }
}
