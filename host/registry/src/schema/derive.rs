//! The schema of a parameter struct, without what would only cost a model tokens.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use crate::one_line;

/// The doc comment of `P`, and its schema.
pub(crate) fn derive<P: JsonSchema>() -> (String, Value) {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(trim)).with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<P>();
    let root = schema.ensure_object();
    let description = root.shift_remove("description").and_then(|text| text.as_str().map(str::to_owned));
    if root.get("type").is_some_and(|kind| kind == "object") && !root.contains_key("properties") {
        root.insert("properties".into(), json!({}));
        trim(&mut schema);
    }
    (description.unwrap_or_default(), schema.to_value())
}

fn trim(schema: &mut schemars::Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.shift_remove("title");
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = one_line(text);
    }
    let numeric =
        |format: &str| ["int", "uint", "float", "double"].iter().any(|name| format.starts_with(name));
    if schema.get("format").and_then(Value::as_str).is_some_and(numeric) {
        schema.shift_remove("format");
    }
    let composed = ["allOf", "anyOf", "oneOf"].iter().any(|key| schema.contains_key(*key));
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    properties.values_mut().for_each(without_null);
    // A misspelt parameter that is dropped in silence makes an action do something other than what was asked.
    if !composed {
        schema.entry("additionalProperties").or_insert(false.into());
    }
}

/// An `Option` needs no `null` in its schema, since `null` is read as "not given".
fn without_null(property: &mut Value) {
    let Value::Object(schema) = property else { return };
    schema.retain(|key, value| key != "default" || !(value.is_null() || *value == json!([])));
    for key in ["type", "enum", "anyOf"] {
        let Some(Value::Array(options)) = schema.get_mut(key) else { continue };
        let null = |option: &Value| {
            if key == "type" { option == "null" } else { option.is_null() || option["type"] == "null" }
        };
        options.retain(|option| !null(option));
        match (key, &options[..]) {
            ("type", [only]) => schema[key] = only.clone(),
            ("anyOf", [Value::Object(only)]) => {
                let only = only.clone();
                schema.shift_remove(key);
                only.into_iter().for_each(|(key, value)| _ = schema.entry(key).or_insert(value));
            }
            _ => {}
        }
    }
}
