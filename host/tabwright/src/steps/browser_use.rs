//! browser-use's spellings. Its action names are ours already; its elements and a few parameters are not.

use serde_json::{Map, Value, json};
use tabwright_registry::ActionSpec;

use super::numbered;

/// The steps in a list, or in a model's whole output. Anything else is handed back.
pub(crate) fn list(value: Value) -> Result<Vec<Value>, Value> {
    match value {
        Value::Array(steps) => Ok(steps),
        Value::Object(mut output) if !output.contains_key("type") => {
            let steps = output
                .iter_mut()
                .find(|(key, steps)| matches!(key.as_str(), "action" | "actions") && steps.is_array());
            steps.and_then(|(_, steps)| steps.as_array_mut()).map(std::mem::take).ok_or(output.into())
        }
        other => Err(other),
    }
}

/// A dumped step can list every other action as `null`, and a saved one says which element it touched.
pub(super) fn drop_unchosen(step: &mut Map<String, Value>) {
    if step.len() > 1 {
        step.retain(|name, params| !params.is_null() && name != "interacted_element");
    }
}

/// The parameters of the action `spec`, in its own spelling.
pub(crate) fn params(spec: &ActionSpec, params: Value) -> Value {
    let declares = |name: &str| spec.schema["properties"].get(name).is_some();
    let inner = params.as_str().and_then(|text| serde_json::from_str::<Map<_, _>>(text).ok());
    let mut members = match (inner, params) {
        (Some(members), _) if members.contains_key("index") && declares("target") => members,
        (_, Value::Object(members)) => members,
        (_, other) => return other,
    };
    if declares("target") && !declares("index") {
        element(&mut members);
    }
    match spec.name.as_str() {
        "fill_form" => {
            let fields = members.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten();
            fields.filter_map(Value::as_object_mut).for_each(element);
        }
        // There, element 0 is the page itself.
        "scroll" => members.retain(|name, value| name != "target" || value != "e0"),
        "switch" | "close" => {
            if let Some(id) = members.get("tab_id").and_then(|id| numbered('t', id)) {
                members.insert("tab_id".into(), id.into());
            }
        }
        "go_back" | "screenshot" => _ = members.shift_remove("description"),
        "extract" => widen_query(&mut members),
        _ => {}
    }
    members.into()
}

/// `index: 12` is `target: "e12"`. Beside a target it stays, to be refused.
fn element(members: &mut Map<String, Value>) {
    if members.get("target").is_none_or(Value::is_null)
        && let Some(index) = members.shift_remove("index")
    {
        members.insert("target".into(), numbered('e', &index).map_or(index, Value::from));
    }
}

/// These two parameters are instructions to the model, so they become part of the query.
fn widen_query(members: &mut Map<String, Value>) {
    for (name, lead) in
        [("already_collected", "Leave out these items"), ("output_schema", "Answer in JSON of this schema")]
    {
        if let Some(value) =
            members.shift_remove(name).filter(|value| !value.is_null() && *value != json!([]))
        {
            let query = members.get("query").and_then(Value::as_str).unwrap_or_default();
            members.insert("query".into(), format!("{query}\n{lead}: {value}").into());
        }
    }
}
