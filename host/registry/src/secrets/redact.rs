//! Turns values back into placeholders, however a page or a format has escaped them.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;
use std::sync::PoisonError;

use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::{CLOSE, OPEN, Secret, Secrets, placeholders};

/// A value shorter than this is redacted only as a whole word, or little text would survive.
const SHORT: usize = 4;
/// A value this long is no accident in any letter case, nor as a JSON key.
const DISTINCTIVE: usize = 8;

impl Secrets {
    /// The text with each value replaced by its placeholder. Refs and placeholders are left as they
    /// are, and a text that is JSON stays JSON.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found: Vec<(Range<usize>, &str)> = Vec::new();
        for secret in self.iter() {
            found.extend(
                secret.occurrences(text, self.whole_only).into_iter().map(|span| (span, secret.name())),
            );
        }
        if found.is_empty() {
            return Cow::Borrowed(text);
        }
        if let Some(json) = self.redact_document(text) {
            return Cow::Owned(json);
        }
        let kept: Vec<_> = placeholders(text)
            .filter(|(_, name)| self.by_name.contains_key(*name))
            .map(|(span, _)| span)
            .collect();
        found.retain(|(span, _)| {
            let next = kept.get(kept.partition_point(|kept| kept.end <= span.start));
            next.is_none_or(|kept| kept.start >= span.end) && !is_part_of_ref(text, span)
        });
        found.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));

        let mut redacted = String::with_capacity(text.len());
        let mut copied = 0;
        for (span, name) in found {
            if span.end > copied {
                redacted.extend([&text[copied..span.start.max(copied)], OPEN, name, CLOSE]);
                copied = span.end;
            }
        }
        redacted.push_str(&text[copied..]);
        Cow::Owned(redacted)
    }

    /// Redacts the start of a text whose rest was cut off, perhaps in the middle of a value. As much goes as
    /// could be part of one, whether it is or not, so that the result confirms no guess.
    pub fn redact_start(&self, start: &str) -> String {
        let mut text = self.redact(start).into_owned();
        let longest = self.iter().map(|secret| secret.value.len()).max().unwrap_or(0);
        let safe = text.rfind(CLOSE).map_or(0, |at| at + CLOSE.len());
        text.truncate(text.floor_char_boundary(text.len().saturating_sub(longest)).max(safe));
        text
    }

    /// Redacts a text in place, and says whether it changed.
    pub fn redact_in_place(&self, text: &mut String) -> bool {
        match self.redact(text) {
            Cow::Owned(redacted) if redacted != *text => {
                *text = redacted;
                true
            }
            _ => false,
        }
    }

    /// Redacts the stretches of text in any content. Short stretches of binary data are left alone.
    pub fn redact_bytes(&self, content: Vec<u8>) -> Vec<u8> {
        if self.is_empty() {
            return content;
        }
        let mut redacted = Vec::with_capacity(content.len());
        for chunk in content.utf8_chunks() {
            let text = chunk.valid();
            let is_text = text.len() >= DISTINCTIVE || text.len() == content.len();
            redacted.extend_from_slice(if is_text { self.redact(text) } else { text.into() }.as_bytes());
            redacted.extend_from_slice(chunk.invalid());
        }
        redacted
    }

    /// Redacts every string in a JSON value, and says whether it changed.
    pub fn redact_json(&self, value: &mut Value) -> bool {
        if self.is_empty() {
            return false;
        }
        let mut changed = false;
        match value {
            Value::String(text) => changed = self.redact_in_place(text),
            Value::Number(number) => {
                let mut digits = number.to_string();
                changed = digits.len() >= SHORT
                    && self.iter().any(|secret| secret.value == digits)
                    && self.redact_in_place(&mut digits);
                if changed {
                    *value = digits.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| changed |= self.redact_json(item)),
            Value::Object(fields) => {
                for (mut key, mut field) in std::mem::take(fields) {
                    changed |= key.len() >= DISTINCTIVE && self.redact_in_place(&mut key);
                    changed |= self.redact_json(&mut field);
                    fields.insert(key, field);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
        changed
    }

    /// Redacts a JSON object or array by its structure, unless a secret is itself part of that structure.
    fn redact_document(&self, text: &str) -> Option<String> {
        let is_structure =
            |secret: &Secret| secret.value.contains(['{', '[']) && text.contains(&secret.value);
        if !text.starts_with(['{', '[']) || self.iter().any(|s| s.value.len() >= SHORT && is_structure(s)) {
            return None;
        }
        let mut value: Value = serde_json::from_str(text).ok()?;
        let redacted = match self.redact_json(&mut value) {
            false => text.to_owned(),
            true if text.contains('\n') => format!("{value:#}"),
            true => value.to_string(),
        };
        // Parsing drops a repeated key and rounds a long number, so a value in either goes unseen.
        let remains = |secret: &Secret| secret.value.len() >= DISTINCTIVE && redacted.contains(&secret.value);
        (!self.iter().any(remains)).then_some(redacted)
    }
}

impl Secret {
    fn occurrences(&self, text: &str, whole_only: bool) -> Vec<Range<usize>> {
        let value = self.value.trim();
        let mut spans: Vec<_> = match self.spellings.get_or_init(|| spellings(value)) {
            Some(pattern) => pattern.find_iter(text).map(|found| found.range()).collect(),
            None => exact(text, value).collect(),
        };
        if value.len() < SHORT {
            spans.retain(|span| is_whole_word(text, span));
        }
        if !whole_only {
            spans.extend(cut_short(text, value));
        }
        for code in self.issued_codes.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            spans.extend(exact(text, code));
        }
        spans
    }
}

fn exact(text: &str, value: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(value).map(|(start, found)| start..start + found.len())
}

/// Encoders disagree on which characters to escape, so each character gets its own choice of forms.
fn spellings(value: &str) -> Option<Regex> {
    let words = value.split_whitespace().map(|word| word.chars().map(forms).collect::<String>());
    let space = r"(?:\s|\+|%(?:25)?(?i:20|0a|0d|09)|\\[nrt]|&nbsp;|<br>|⏎)+";
    let pattern = words.collect::<Vec<_>>().join(space);
    RegexBuilder::new(&pattern).case_insensitive(value.len() >= DISTINCTIVE).build().ok()
}

fn forms(character: char) -> String {
    if character.is_ascii_alphanumeric() {
        return character.into();
    }
    let (mut url, mut json) = (String::new(), String::new());
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        let _ = write!(url, "%(?:25)?{byte:02x}");
    }
    for unit in character.encode_utf16(&mut [0; 2]) {
        let _ = write!(json, r"\\u{unit:04x}");
    }
    let (literal, point) = (regex::escape(&character.to_string()), u32::from(character));
    let entity = match character {
        '&' => "|&amp;",
        '<' => "|&lt;",
        '>' => "|&gt;",
        '"' => "|&quot;",
        '\'' => "|&apos;",
        _ => "",
    };
    format!(r"(?:(?i:{url}|{json}|&#0*{point};|&#x0*{point:x};{entity})|\\{{0,3}}{literal})")
}

/// The start of a value that ends in an ellipsis. It must be at least half of the value: were any
/// prefix redacted, whoever can put text on a page could guess a value one character at a time.
fn cut_short(text: &str, value: &str) -> impl Iterator<Item = Range<usize>> {
    let least = SHORT.max(value.len() / 2);
    text.match_indices('…').filter_map(move |(end, _)| {
        let mut prefixes = (least..value.len()).rev().filter_map(|length| value.get(..length));
        prefixes.find(|prefix| text[..end].ends_with(prefix)).map(|prefix| end - prefix.len()..end)
    })
}

fn is_whole_word(text: &str, span: &Range<usize>) -> bool {
    let before = &text[..span.start];
    let follows_escape = matches!(before.as_bytes(), [.., b'\\', b'n' | b't'] | [.., b'%', _, _]);
    (follows_escape || !before.ends_with(char::is_alphanumeric))
        && !text[span.end..].starts_with(char::is_alphanumeric)
}

/// Whether the span lies in a `[ref=e12]`, or is among the digits of a bare `e12`.
fn is_part_of_ref(text: &str, span: &Range<usize>) -> bool {
    const MARK: &str = "[ref=e";
    const MAX_DIGITS: usize = 8;
    let digits_from =
        |start: usize| text[start..].bytes().take(MAX_DIGITS).take_while(u8::is_ascii_digit).count();
    (span.start.saturating_sub(MARK.len() + MAX_DIGITS)..=span.start).any(|start| {
        let Some(rest) = text.get(start..) else { return false };
        if rest.starts_with(MARK) {
            let end = start + MARK.len() + digits_from(start + MARK.len());
            text[end..].starts_with(']') && span.end <= end + 1
        } else if rest.starts_with('e') && start < span.start {
            let end = start + 1 + digits_from(start + 1);
            span.end <= end && is_whole_word(text, &(start..end))
        } else {
            false
        }
    })
}
