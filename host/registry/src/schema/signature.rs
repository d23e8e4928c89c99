//! A schema's parameters in few words, for prompts and documentation.

use std::ops::Range;

use serde_json::Value;

use super::view::View;

/// Objects deeper than this are just `object`.
const DEEPEST: usize = 4;
/// How many objects one signature spells out, since a recursive schema has no end of them.
const MOST_OBJECTS: usize = 32;

/// One parameter of an action, as a reader sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its type, such as `string`, `"left"|"right"` or `[{target: string}]`.
    pub kind: String,
    /// Whether it has to be given.
    pub required: bool,
    /// What it is when it is not given.
    pub default: Option<&'a Value>,
    /// What it means.
    pub description: Option<&'a str>,
}

/// The parameters that `schema` declares.
pub fn parameters(schema: &Value) -> Vec<Parameter<'_>> {
    members(&View::of(schema), 0, &mut (0..MOST_OBJECTS))
}

pub(crate) fn signature(schema: &Value) -> String {
    list(&parameters(schema))
}

fn members<'a>(view: &View<'a>, depth: usize, budget: &mut Range<usize>) -> Vec<Parameter<'a>> {
    let parameter = |name| {
        let property = view.property(name);
        let default = property.all("default").find(|default| !default.is_null());
        let description = property.all("description").find_map(Value::as_str);
        Parameter {
            name,
            kind: kind(&property, depth + 1, budget),
            required: view.requires(name),
            default,
            description,
        }
    };
    view.names().into_iter().map(parameter).collect()
}

fn kind(view: &View<'_>, depth: usize, budget: &mut Range<usize>) -> String {
    let kinds: Vec<String> = if view.is_enumeration() {
        view.choices().filter(|choice| !choice.is_null()).map(ToString::to_string).collect()
    } else {
        let named = |name: &str| match name {
            "array" if depth < DEEPEST => format!("[{}]", kind(&view.item(0), depth + 1, budget)),
            "object" if depth < DEEPEST && !view.names().is_empty() && budget.next().is_some() => {
                format!("{{{}}}", list(&members(view, depth, budget)))
            }
            other => other.to_owned(),
        };
        view.types().into_iter().filter(|name| *name != "null").map(named).collect()
    };
    if kinds.is_empty() { "any".to_owned() } else { kinds.join("|") }
}

fn list(parameters: &[Parameter<'_>]) -> String {
    let one = |parameter: &Parameter<'_>| {
        let optional = if parameter.required { "" } else { "?" };
        let default = parameter.default.map(|default| format!(" = {default}")).unwrap_or_default();
        let about = parameter
            .description
            .map(|text| format!(" ({})", text.trim_end_matches('.')))
            .unwrap_or_default();
        format!("{}{optional}: {}{default}{about}", parameter.name, parameter.kind)
    };
    parameters.iter().map(one).collect::<Vec<_>>().join(", ")
}
