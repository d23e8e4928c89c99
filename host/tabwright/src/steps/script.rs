//! Steps as text: a file (a JSON array or JSON Lines), or one line of standard input.

use serde_json::Value;
use serde_json::value::RawValue;
use tabwright_registry::{Code, Failure};

use super::{nesting_limit, size_limit};
use crate::limits::STEP_BYTES;

/// A step or a list of steps, and the line of its file on which it starts.
#[derive(Debug, PartialEq)]
pub(crate) struct Entry {
    pub line: usize,
    pub value: Value,
}

/// The entries of a file. A mistake anywhere in its JSON fails the whole, so that none of it runs.
pub(crate) fn parse(text: &str) -> Result<Vec<Entry>, Failure> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let mut values = Vec::new();
    loop {
        let rest = text[stream.byte_offset()..].trim_start();
        match stream.next() {
            None => break,
            Some(Ok(value)) => values.push(value),
            Some(Err(error)) => {
                // A missing brace is noticed only on a later line.
                let start = 1 + newlines(&text[..text.len() - rest.len()]);
                let earlier = (start < error.line() && rest.starts_with('{'))
                    .then(|| format!(", in the step that starts on line {start}"));
                let place = format!(
                    "line {}, column {}{}",
                    error.line(),
                    error.column(),
                    earlier.unwrap_or_default()
                );
                return Err(mistake(&error, text).about(place));
            }
        }
    }
    match values[..] {
        [] => {
            return Err(Code::Invalid.because("it holds no steps; write a JSON array of them, or one a line"));
        }
        [only] => values = serde_json::from_str(only.get()).unwrap_or(values),
        _ => {}
    }
    let (mut line, mut counted) = (1, 0);
    let entry = |value: &RawValue| {
        let offset = value.get().as_ptr().addr() - text.as_ptr().addr();
        (line, counted) = (line + newlines(&text[counted..offset]), offset);
        Ok(Entry {
            line,
            value: parse_one(value.get()).map_err(|failure| failure.about(format!("line {line}")))?,
        })
    };
    values.into_iter().map(entry).collect()
}

/// One step, or one list of steps.
pub(crate) fn parse_one(text: &str) -> Result<Value, Failure> {
    if text.len() > STEP_BYTES {
        return Err(size_limit());
    }
    serde_json::from_str(text).map_err(|error| mistake(&error, text))
}

/// What is wrong with `source`, without the place.
fn mistake(error: &serde_json::Error, source: &str) -> Failure {
    let text = error.to_string();
    let what = text.rsplit_once(" at line ").map_or(text.as_str(), |(what, _)| what);
    if what == "recursion limit exceeded" {
        return nesting_limit();
    }
    let why = match habit(error, source) {
        Some(advice) => format!("not valid JSON: {advice}"),
        None => format!("not valid JSON ({what}); {}", super::FORM),
    };
    Code::Invalid.because(why)
}

/// Advice, where the parser stopped at a habit from other languages, chats or word processors.
fn habit(error: &serde_json::Error, source: &str) -> Option<&'static str> {
    let line_start: usize =
        source.split_inclusive('\n').take(error.line().checked_sub(1)?).map(str::len).sum();
    let (before, rest) = source.split_at_checked(line_start + error.column().checked_sub(1)?)?;
    match rest.chars().next().filter(|_| error.is_syntax())? {
        '/' | '#' => Some("it has no comments; remove this one"),
        '`' => Some("remove the lines of ``` around it"),
        '\'' | '“' | '”' | '‘' | '’' => Some(r#"write texts and keys in straight double quotes (")"#),
        '}' | ']' if before.trim_end().ends_with(',') => Some("remove the comma after the last item"),
        _ => None,
    }
}

fn newlines(text: &str) -> usize {
    text.bytes().filter(|byte| *byte == b'\n').count()
}
