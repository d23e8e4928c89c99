//! One short sentence about the field that is wrong.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::paths::LocationSegment;

use super::view::{View, type_of};
use crate::{did_you_mean, quoted, shortened};

const LONGEST: usize = 300;

pub(super) fn first<'a>(errors: impl Iterator<Item = ValidationError<'a>>, root: View<'_>) -> String {
    // A misspelt name is also a missing one, and only the first error can offer the right spelling.
    let error = errors.min_by_key(|error| !matches!(error.kind(), Kind::AdditionalProperties { .. }));
    error.map(|error| shortened(&explain(&error, root), LONGEST).into_owned()).unwrap_or_default()
}

fn explain(error: &ValidationError<'_>, mut view: View<'_>) -> String {
    let mut path = String::new();
    for segment in error.instance_path().iter() {
        (path, view) = match segment {
            LocationSegment::Property(name) => (within(&path, &name), view.property(&name)),
            LocationSegment::Index(index) => (format!("{path}[{index}]"), view.item(index)),
        };
    }
    let subject = if path.is_empty() { "the parameters".to_owned() } else { quoted(&path) };
    let given = error.instance();
    let unknown = |name: &str| {
        let names = view.names();
        let hint = did_you_mean(name, names.iter().copied()).unwrap_or_else(|| match names[..] {
            [] => "it takes none".to_owned(),
            _ => format!("it takes {}", names.join(", ")),
        });
        format!("unknown parameter {}; {hint}", quoted(&within(&path, name)))
    };
    match error.kind() {
        Kind::AdditionalProperties { unexpected } => unknown(unexpected.first().map_or("", String::as_str)),
        Kind::Required { property } => {
            format!("{} is required", quoted(&within(&path, property.as_str().unwrap_or_default())))
        }
        Kind::Enum { .. }
        | Kind::Constant { .. }
        | Kind::AnyOf { .. }
        | Kind::OneOfNotValid { .. }
        | Kind::Type { .. }
            if view.is_enumeration() =>
        {
            let choices: Vec<_> = view.choices().map(ToString::to_string).collect();
            format!("{subject} must be one of {}", choices.join(", "))
        }
        Kind::Type { .. } if path.is_empty() && !view.names().is_empty() => {
            format!("the parameters must be an object with {}", view.names().join(", "))
        }
        Kind::Type { .. } | Kind::AnyOf { .. } | Kind::OneOfNotValid { .. } if !view.admits(given) => {
            let wanted: Vec<_> = view.types().into_iter().map(in_words).collect();
            format!("{subject} must be {}, not {}", wanted.join(" or "), in_words(type_of(given)))
        }
        Kind::Minimum { limit } => format!("{subject} must be at least {limit}"),
        Kind::Maximum { limit } => format!("{subject} must be at most {limit}"),
        _ => error.masked_with(subject).to_string(),
    }
}

fn within(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

fn in_words(json_type: &str) -> &str {
    match json_type {
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a string",
        "array" => "a list",
        "object" => "an object",
        other => other,
    }
}
