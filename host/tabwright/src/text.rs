//! Text on its way in from files, and on its way out to terminals and shells.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use tabwright_registry::{Code, Failure};

use crate::atomic::cannot;
use crate::limits::{self, FILE_BYTES};

/// The bytes of a file, up to the limit on files.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    limits::check_file(path.display(), read.map_err(|error| cannot("read", path, &error))?)?;
    Ok(bytes)
}

/// The text of a file that a person saved.
pub(crate) fn read(path: &Path) -> Result<String, Failure> {
    decode(&read_bytes(path)?).map(Cow::into_owned).map_err(|failure| failure.about(path.display()))
}

/// UTF-8, or whatever a byte-order mark says.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Failure> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => {
            let line =
                text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
            Err(Code::Invalid.because(format!("line {line} is not UTF-8 text; save it as UTF-8")))
        }
    }
}

/// One line of JSON that is safe on a terminal, and that no reader splits in two.
pub(crate) fn json_line(value: &impl serde::Serialize) -> Result<String, Failure> {
    let json = serde_json::to_string(value)
        .map_err(|error| Code::Io.because(format!("cannot write JSON: {error}")))?;
    let (mut line, mut done) = (String::with_capacity(json.len()), 0);
    for (at, found) in json.match_indices(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
        line.push_str(&json[done..at]);
        line.extend(found.chars().map(|c| format!("\\u{:04x}", u32::from(c))));
        done = at + found.len();
    }
    Ok(line + &json[done..])
}

/// A text as one word of a command that the operator may paste into a shell.
pub(crate) fn shell_word(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_do_not_reach_a_terminal() {
        let text = "a\u{1b}[2J\u{9b}b\r\n\u{2028}\tשלום";
        assert_eq!(json_line(&text).unwrap(), r#""a\u001b[2J\u009bb\r\n\u2028\tשלום""#);
    }
}
