//! JSON Schemas: made from Rust types, compiled safely, and used to read a model's arguments.

mod bounds;
mod derive;
mod explain;
mod signature;
mod timed;
mod tolerant;
mod view;

use std::time::{Duration, Instant};

use serde_json::Value;

pub(crate) use self::derive::derive;
pub(crate) use self::signature::signature;
pub use self::signature::{Parameter, parameters};
use self::timed::{Timed, TimedJson};
use self::view::View;
pub(crate) use self::view::resolve;
use crate::{Code, Failure, shortened};

/// Many times what the largest honest value takes.
const CHECK_TIME: Duration = Duration::from_secs(3);
/// Shorter, since the errors that are found meanwhile fill memory.
const EXPLAIN_TIME: Duration = Duration::from_millis(500);

/// A compiled JSON Schema. Its references reach nothing outside it.
pub struct Schema {
    source: Value,
    validator: jsonschema::Validator<TimedJson>,
}

impl Schema {
    /// Compiles a schema that may come from a stranger.
    pub fn compile(source: Value) -> Result<Self, Failure> {
        bounds::check(&source)?;
        let patterns = jsonschema::PatternOptions::fancy_regex().backtrack_limit(bounds::BACKTRACKS);
        let options = jsonschema::options_for::<TimedJson>().offline().with_pattern_options(patterns);
        let validator = options.build(&source).map_err(|error| {
            let (place, why) = (error.instance_path().to_string(), error.to_string());
            Code::Invalid
                .because(format!("the schema is not valid JSON Schema at #{place}: {}", shortened(&why, 200)))
        })?;
        Ok(Self { source, validator })
    }

    /// Checks `value` as it is. The error is about the first field that is wrong.
    pub fn validate(&self, value: &Value) -> Result<(), Failure> {
        let timed = Timed::until(Instant::now() + CHECK_TIME, value);
        let is_valid = self.validator.is_valid(timed);
        if !timed.has_time() {
            let why = format!("checking against the schema took longer than the limit of {CHECK_TIME:?}");
            return Err(Code::Limit.because(why));
        }
        if is_valid {
            return Ok(());
        }
        let timed = Timed::until(Instant::now() + EXPLAIN_TIME, value);
        let errors = self.validator.iter_errors(timed);
        Err(Code::Invalid.because(if timed.has_time() {
            explain::first(errors, View::of(&self.source))
        } else {
            "the value does not fit the schema".to_owned()
        }))
    }

    /// Reads an object of arguments as models send it (`"3"` for 3, `null` for nothing, JSON in a string,
    /// a bare value) wherever the schema leaves one reading, then validates it.
    pub fn read(&self, arguments: Value) -> Result<Value, Failure> {
        let arguments = tolerant::read(arguments, &View::of(&self.source));
        self.validate(&arguments).map(|()| arguments)
    }
}
