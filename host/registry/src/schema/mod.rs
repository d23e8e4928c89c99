//! JSON Schemas: made from Rust types, compiled safely, and used to read a model's arguments.

mod bounds;
mod derive;
mod explain;
mod signature;
mod tolerant;
mod view;

use serde_json::Value;

pub(crate) use self::derive::derive;
pub(crate) use self::signature::signature;
pub use self::signature::{Parameter, parameters};
use self::view::View;
pub(crate) use self::view::resolve;
use crate::{Code, Failure, shortened};

/// A compiled JSON Schema. Its references reach nothing outside it.
pub struct Schema {
    source: Value,
    validator: jsonschema::Validator,
    steps_per_value: usize,
}

impl Schema {
    /// Compiles a schema that may come from a stranger.
    pub fn compile(source: Value) -> Result<Self, Failure> {
        let steps_per_value = bounds::check(&source)?.steps_per_value();
        let patterns = jsonschema::PatternOptions::fancy_regex().backtrack_limit(bounds::BACKTRACKS);
        let validator =
            jsonschema::options().offline().with_pattern_options(patterns).build(&source).map_err(
                |error| {
                    let (place, why) = (error.instance_path().to_string(), error.to_string());
                    Code::Invalid.because(format!(
                        "the schema is not valid JSON Schema at #{place}: {}",
                        shortened(&why, 200)
                    ))
                },
            )?;
        Ok(Self { source, validator, steps_per_value })
    }

    /// Checks `value` as it is. The error is about the first field that is wrong.
    pub fn validate(&self, value: &Value) -> Result<(), Failure> {
        if self.validator.is_valid(value) {
            return Ok(());
        }
        Err(Code::Invalid.because(explain::first(self.validator.iter_errors(value), View::of(&self.source))))
    }

    /// Reads an object of arguments as models send it (`"3"` for 3, `null` for nothing, JSON in a string,
    /// a bare value) wherever the schema leaves one reading, then validates it.
    pub fn read(&self, arguments: Value) -> Result<Value, Failure> {
        let arguments = tolerant::read(arguments, &View::of(&self.source));
        self.validate(&arguments).map(|()| arguments)
    }

    /// Whether validating `value` is sure to take no more than about a second.
    pub(crate) fn is_quick_on(&self, value: &Value) -> bool {
        self.steps_per_value.saturating_mul(bounds::size(value)) <= 100_000_000
    }
}
