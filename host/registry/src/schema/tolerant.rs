//! Reads arguments as models send them, wherever the schema leaves one reading.

use serde_json::{Map, Value, json};

use super::view::View;

/// Deeper than this, values are left as they are. It ends the descent into a list of lists of itself.
const DEEPEST: usize = 32;
/// Up to here, a float holds every integer exactly.
const EXACT: f64 = (1u64 << 53) as f64;

pub(super) fn read(arguments: Value, view: &View<'_>) -> Value {
    let arguments = match arguments {
        Value::Null => json!({}),
        Value::Object(_) => arguments,
        bare => unpacked(&bare, view).or_else(|| named(&bare, view)).unwrap_or(bare),
    };
    fit(arguments, view, 0)
}

/// All the arguments, sent as JSON in a string.
fn unpacked(bare: &Value, view: &View<'_>) -> Option<Value> {
    let text = bare.as_str()?;
    if text.is_empty() && view.names().iter().all(|name| !view.requires(name)) {
        return Some(json!({}));
    }
    let members: Map<String, Value> = serde_json::from_str(text).ok()?;
    // Other JSON may well be the text of the one parameter.
    let ours = members.is_empty() || members.keys().any(|name| view.declares(name));
    (ours || named(bare, view).is_none()).then_some(members.into())
}

/// A bare value, under the name of the only parameter that it can be.
fn named(bare: &Value, view: &View<'_>) -> Option<Value> {
    let mut names = view.names();
    if names.iter().any(|name| view.requires(name)) {
        names.retain(|name| view.requires(name));
    } else if names.len() > 1 {
        names.retain(|name| {
            let property = view.property(name);
            if property.is_enumeration() {
                return property.choices().any(|choice| choice == bare);
            }
            property.admits(bare) || parsed(bare).is_some_and(|value| property.admits(&value))
        });
    }
    match names[..] {
        [name] => Some(json!({ name: bare })),
        _ => None,
    }
}

fn fit(value: Value, view: &View<'_>, depth: usize) -> Value {
    if depth > DEEPEST {
        return value;
    }
    let value = if view.admits(&value) { value } else { converted(&value, view).unwrap_or(value) };
    match value {
        Value::Object(members) => members
            .into_iter()
            .filter_map(|(name, member)| {
                let property = view.property(&name);
                let meant = if view.declares(&name) {
                    view.requires(&name) && property.admits(&member)
                } else {
                    !view.is_closed()
                };
                (!member.is_null() || meant).then(|| (name, fit(member, &property, depth + 1)))
            })
            .collect(),
        Value::Array(items) => items
            .into_iter()
            .enumerate()
            .map(|(index, item)| fit(item, &view.item(index), depth + 1))
            .collect(),
        Value::String(text) if view.is_enumeration() => {
            let mut alike = view
                .choices()
                .filter(|choice| choice.as_str().is_some_and(|it| it.eq_ignore_ascii_case(&text)));
            match (alike.next(), alike.next()) {
                (Some(choice), None) => choice.clone(),
                _ => text.into(),
            }
        }
        other => other,
    }
}

/// `value` in a type that the schema takes.
fn converted(value: &Value, view: &View<'_>) -> Option<Value> {
    let readings = [
        parsed(value),
        whole(value),
        // A fraction is not taken for text: 1.50 would lose its last digit.
        value.as_number().filter(|number| !number.is_f64()).map(|number| number.to_string().into()),
        (!value.is_null() && !value.is_array()).then(|| json!([value])),
    ];
    readings.into_iter().flatten().find(|reading| view.admits(reading))
}

/// The number, truth value, list or object that a string spells.
fn parsed(value: &Value) -> Option<Value> {
    let inner = match value.as_str()?.trim() {
        "True" => true.into(),
        "False" => false.into(),
        text => serde_json::from_str(text).ok().filter(|inner: &Value| !inner.is_null())?,
    };
    Some(whole(&inner).unwrap_or(inner))
}

fn whole(value: &Value) -> Option<Value> {
    value
        .as_f64()
        .filter(|float| float.fract() == 0.0 && float.abs() < EXACT)
        .map(|float| (float as i64).into())
}
