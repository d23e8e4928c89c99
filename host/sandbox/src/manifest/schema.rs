//! A plugin's JSON Schemas, which the host compiles and shows to models.

use serde_json::Value;
use tabwright_registry::{Failure, Schema, one_line, quoted, visible};

use super::invalid;
use crate::{Settings, json, limits};

/// The schema with its texts cleaned, if it is valid, self-contained and small.
pub fn checked(schema: Value) -> Result<Value, Failure> {
    limits::check_size("it", schema.to_string().len(), limits::SCHEMA_BYTES)?;
    let mut schema = json::cleaned(schema, visible);
    let root = schema.as_object_mut().ok_or_else(|| invalid("it must be a JSON object".into()))?;
    root.shift_remove("$id");
    Schema::compile(schema.clone()).map_err(|failure| failure.code.because(one_line(&failure.message)))?;
    Ok(schema)
}

/// Parameters are an object.
pub fn of_parameters(mut schema: Value) -> Result<Value, Failure> {
    if schema.get("type").is_some_and(|kind| kind != "object") {
        return Err(invalid("its root must have the type \"object\"".into()));
    }
    schema["type"] = "object".into();
    Ok(schema)
}

/// Reads settings as typed on a command line, where `3` may be a number or a text. A key that neither
/// the schema nor a permission knows is taken for a typing error.
pub fn read_settings(
    schema: &Value,
    settings: Settings,
    referenced: &[&str],
    partial: bool,
) -> Result<Settings, Failure> {
    let is_open = schema.get("additionalProperties").is_some_and(|other| other != false);
    if let Some(known) = schema.get("properties").and_then(Value::as_object).filter(|_| !is_open)
        && let Some(key) =
            settings.keys().find(|key| !known.contains_key(*key) && !referenced.contains(&key.as_str()))
    {
        let known: Vec<_> = known.keys().map(String::as_str).collect();
        return Err(invalid(format!("there is no setting {}, only {}", quoted(key), known.join(", "))));
    }
    let mut schema = schema.clone();
    if let Some(root) = schema.as_object_mut().filter(|_| partial) {
        root.shift_remove("required");
    }
    match Schema::compile(schema)?.read(settings.into())? {
        Value::Object(settings) => Ok(settings),
        _ => Err(invalid("settings must be an object".into())),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn settings_may_be_partial_but_not_wrong() {
        let schema = json!({"type": "object", "properties": {"a": {"type": "integer"}, "b": {}}, "required": ["a", "b"]});
        let read =
            |given: Value, partial| read_settings(&schema, given.as_object().unwrap().clone(), &[], partial);
        assert_eq!(read(json!({"a": "1"}), true).unwrap()["a"], 1);
        assert!(read(json!({"a": 1}), false).is_err() && read(json!({"a": "x"}), true).is_err());
        assert!(read(json!({"c": 1}), true).unwrap_err().message.contains("no setting"));
    }
}
