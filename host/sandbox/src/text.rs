//! Makes a plugin's texts safe to show.

use serde_json::Value;

/// Drops the control characters with which a text could drive a terminal. Lines and tabs stay.
pub fn printable(text: String) -> String {
    let is_plain = |c: char| !c.is_control() || matches!(c, '\n' | '\t');
    if text.chars().all(is_plain) {
        return text;
    }
    let kept = text.char_indices().filter(|&(at, c)| is_plain(c) || text[at..].starts_with("\r\n"));
    kept.map(|(_, c)| c).collect()
}

/// Also drops what could hide or reorder words, so that an operator reads what a model reads.
pub fn visible(text: String) -> String {
    let hides = |c: char| {
        matches!(c, '\r' | '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
            || ('\u{e0000}'..='\u{e01ef}').contains(&c)
    };
    let mut text = printable(text);
    text.retain(|c| !hides(c));
    text
}

/// [`visible`] text on one line, which cannot pass for the host's own lines around it.
pub fn one_line(text: String) -> String {
    visible(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `chars` characters of a text, and an ellipsis if there were more.
pub(crate) fn shortened(text: &str, chars: usize) -> String {
    tabwright_registry::shortened(text, chars).into_owned()
}

/// Applies `clean` to every string and key of a value.
pub(crate) fn clean_json(value: Value, clean: fn(String) -> String) -> Value {
    match value {
        Value::String(text) => clean(text).into(),
        Value::Array(items) => items.into_iter().map(|item| clean_json(item, clean)).collect(),
        Value::Object(fields) => fields.into_iter().map(|(k, v)| (clean(k), clean_json(v, clean))).collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_lines_stay() {
        assert_eq!(printable("a\x1b[2J\u{9b}b\r\n\tc\rd\0".into()), "a[2Jb\r\n\tcd");
        assert_eq!(one_line("safe\u{202e}\u{e0041}\n  too".into()), "safe too");
        assert_eq!(shortened("héllo", 2), "hé…");
    }
}
