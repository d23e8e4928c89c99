//! Compares a result with what a test expects of it.

use serde_json::Value;
use tabwright_registry::shortened;

const SHOWN_CHARS: usize = 1_000;

/// The first place at which they differ. An object names only the keys that matter, `null` stands
/// for an absent one, and `{"contains": TEXT}` fits any string that holds that text.
pub(super) fn difference(expected: &Value, actual: &Value, path: &str) -> Option<String> {
    let fits = match (expected, actual) {
        (Value::Object(wanted), Value::String(text)) if wanted.len() == 1 => {
            expected["contains"].as_str().is_some_and(|part| text.contains(part))
        }
        (Value::Object(wanted), Value::Object(_)) => {
            return wanted
                .iter()
                .find_map(|(key, value)| difference(value, &actual[key], &format!("{path}.{key}")));
        }
        (Value::Array(wanted), Value::Array(items)) if wanted.len() == items.len() => {
            let mut pairs = wanted.iter().zip(items).enumerate();
            return pairs
                .find_map(|(index, (wanted, item))| difference(wanted, item, &format!("{path}[{index}]")));
        }
        // Languages disagree on whether 2.0 is written as 2.
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        _ => expected == actual,
    };
    let show = |value: &Value| shortened(&value.to_string(), SHOWN_CHARS).into_owned();
    (!fits).then(|| {
        format!("result{path} differs\n  expected: {}\n    actual: {}", show(expected), show(actual))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_names_the_first_difference() {
        let actual = json!({"text": "two rows", "data": {"rows": [{"n": 1.0, "m": 2}, {"n": 3}]}});
        for (expected, place) in [
            (json!({}), None),
            (json!({"text": {"contains": "rows"}, "error": null}), None),
            (json!({"data": {"rows": [{"n": 1}, {}]}}), None),
            (json!({"text": "two"}), Some("result.text ")),
            (json!({"text": {"contains": "three"}}), Some("result.text ")),
            (json!({"text": {"contain": "two"}}), Some("result.text ")),
            (json!({"txet": {"contains": "two"}}), Some("result.txet ")),
            (json!({"data": {"rows": [{"n": 1}]}}), Some("result.data.rows ")),
            (json!({"data": {"rows": [{}, {"n": 4}]}}), Some("result.data.rows[1].n ")),
            (json!("two rows"), Some("result ")),
        ] {
            let found = difference(&expected, &actual, "");
            assert_eq!(found.is_some(), place.is_some(), "{expected}: {found:?}");
            assert!(found.unwrap_or_default().starts_with(place.unwrap_or_default()), "{expected}");
        }
    }
}
