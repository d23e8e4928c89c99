//! Keeps a stranger's schema small and self-contained, however its references multiply.

use serde_json::Value;

use super::view::resolve;
use crate::{Code, Failure, quoted};

/// The most JSON values in a schema, with its references written out.
const MOST_VALUES: usize = 50_000;
/// The deepest nesting of a schema, with its references written out.
const DEEPEST: usize = 100;
/// The most regular expressions in a schema, with its references written out.
const MOST_PATTERNS: usize = 500;
/// The most backtracking for one match. Only look-around and back-references need any.
pub(super) const BACKTRACKS: usize = 20_000;

pub(super) struct Survey<'a> {
    recursive: bool,
    patterns: usize,
    root: &'a Value,
    values: usize,
    path: Vec<&'a Value>,
}

pub(super) fn check(root: &Value) -> Result<Survey<'_>, Failure> {
    let mut survey = Survey { recursive: false, patterns: 0, root, values: 0, path: Vec::new() };
    survey.visit(root)?;
    Ok(survey)
}

/// The values in some data, with a long string counting as many.
pub(super) fn size(data: &Value) -> usize {
    1 + match data {
        Value::String(text) => text.len() / 64,
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.values().map(size).sum(),
        _ => 0,
    }
}

impl<'a> Survey<'a> {
    /// The most steps that checking one value can take. Under recursion there is no such bound.
    pub fn steps_per_value(&self) -> usize {
        if self.recursive { usize::MAX } else { self.values + self.patterns * BACKTRACKS }
    }

    fn visit(&mut self, value: &'a Value) -> Result<(), Failure> {
        self.values += 1;
        if self.values > MOST_VALUES || self.path.len() > DEEPEST {
            return Err(Code::Limit.because(format!(
                "the schema is too large: with its references written out, the limit is {MOST_VALUES} values, {DEEPEST} deep"
            )));
        }
        self.path.push(value);
        match value {
            Value::Array(items) => items.iter().try_for_each(|item| self.visit(item))?,
            Value::Object(members) => {
                members.iter().try_for_each(|(key, member)| self.member(key, member))?
            }
            _ => {}
        }
        self.path.pop();
        Ok(())
    }

    fn member(&mut self, key: &str, value: &'a Value) -> Result<(), Failure> {
        let refuse = |text: &str| {
            Code::Invalid.because(format!(
                "the schema cannot use {key} {}; a reference must be a $ref into the same schema, such as #/$defs/item",
                quoted(text)
            ))
        };
        self.patterns += match (key, value) {
            ("pattern", Value::String(_)) => 1,
            ("patternProperties", Value::Object(patterns)) => patterns.len(),
            _ => 0,
        };
        if self.patterns > MOST_PATTERNS {
            return Err(Code::Limit.because(format!("the schema has more than {MOST_PATTERNS} patterns")));
        }
        match (key, value.as_str()) {
            ("$ref", Some(reference)) => {
                let target = resolve(self.root, reference).ok_or_else(|| refuse(reference))?;
                let cycle = self.path.iter().any(|ancestor| std::ptr::eq(*ancestor, target));
                self.recursive |= cycle;
                if cycle { Ok(()) } else { self.visit(target) }
            }
            // These would make a reference mean something other than what was surveyed.
            ("$dynamicRef" | "$recursiveRef", Some(text)) => Err(refuse(text)),
            ("$id", Some(text)) if self.path.len() > 1 => Err(refuse(text)),
            _ => self.visit(value),
        }
    }
}
