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

struct Survey<'a> {
    patterns: usize,
    root: &'a Value,
    values: usize,
    path: Vec<&'a Value>,
}

pub(super) fn check(root: &Value) -> Result<(), Failure> {
    Survey { patterns: 0, root, values: 0, path: Vec::new() }.visit(root)
}

impl<'a> Survey<'a> {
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
                if cycle { Ok(()) } else { self.visit(target) }
            }
            // These would make a reference mean something other than what was surveyed.
            ("$dynamicRef" | "$recursiveRef", Some(text)) => Err(refuse(text)),
            ("$id", Some(text)) if self.path.len() > 1 => Err(refuse(text)),
            _ => self.visit(value),
        }
    }
}
