//! Where steps come from: a script in a file or on standard input, or standard input line by line.

use std::io::{self, BufRead, Read};
use std::path::Path;

use serde_json::Value;
use tabwright_registry::{Code, Failure};

use super::script::{self, Entry};
use crate::limits::{self, FILE_BYTES, STEP_BYTES};
use crate::text;

const STDIN: &str = "standard input";

/// Entries that count on each other, and the name by which to point at their lines.
pub(crate) struct Script {
    pub name: String,
    pub entries: Vec<Entry>,
}

/// What standard input holds next.
pub(crate) enum Input {
    /// A line, whose mistake is its own.
    Line(Result<Value, Failure>),
    /// All of the input, which turned out to be a JSON array laid out over many lines.
    Script(Script),
}

impl Script {
    /// The script in `file`, or for `-` on standard input.
    pub fn read(file: &Path) -> Result<Self, Failure> {
        if file == "-" {
            return Self::from_stdin(Vec::new());
        }
        let source = text::read(file).map_err(|failure| Code::Invalid.because(failure.message))?;
        Self::parse(file.display().to_string(), &source)
    }

    /// `start` is what has been read of it already.
    fn from_stdin(mut start: Vec<u8>) -> Result<Self, Failure> {
        io::stdin().take(FILE_BYTES as u64 + 1).read_to_end(&mut start).map_err(unreadable)?;
        limits::check_file(STDIN, start.len())?;
        Self::parse(STDIN.to_owned(), &text::decode(&start).map_err(|failure| failure.about(STDIN))?)
    }

    fn parse(name: String, source: &str) -> Result<Self, Failure> {
        Ok(Self { entries: script::parse(source).map_err(|failure| failure.about(&name))?, name })
    }
}

/// Standard input, each part as soon as it has arrived. Blank lines are left out.
pub(crate) fn from_stdin() -> impl Iterator<Item = Result<Input, Failure>> {
    let lines = (1..).map_while(|number| Some((number, next_line().transpose()?)));
    let lines = lines.filter(|(_, line)| !matches!(line, Ok(Ok(text)) if text.is_empty()));
    lines.enumerate().map(|(index, (number, line))| match line.map_err(unreadable)? {
        Ok(start) if index == 0 && opens_array(&start) => {
            Script::from_stdin(("\n".repeat(number - 1) + &start + "\n").into_bytes()).map(Input::Script)
        }
        line => {
            let value = line.and_then(|text| script::parse_one(&text));
            Ok(Input::Line(value.map_err(|failure| failure.about(format!("line {number}")))))
        }
    })
}

/// The next line, trimmed, or why that one cannot be used.
fn next_line() -> io::Result<Option<Result<String, Failure>>> {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    Ok(match (&mut stdin).take(STEP_BYTES as u64 + 1).read_until(b'\n', &mut line)? {
        0 => None,
        read if read > STEP_BYTES && !line.ends_with(b"\n") => {
            stdin.skip_until(b'\n')?;
            Some(Err(super::size_limit()))
        }
        _ => {
            let text = text::decode(&line).map_err(|_| Code::Invalid.because("not UTF-8 text"));
            Some(text.map(|text| text.trim().to_owned()))
        }
    })
}

/// Only the ways in which people lay out an array: on any other line, a caller waits for its error.
fn opens_array(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('[').map(str::trim_start) else { return false };
    matches!(rest, "" | "{") || (rest.starts_with('{') && rest.ends_with("},"))
}

fn unreadable(error: io::Error) -> Failure {
    Code::Io.because(format!("cannot read {STDIN}: {error}"))
}
