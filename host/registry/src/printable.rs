//! Makes a stranger's text safe to show.

use std::borrow::Cow;

/// `text` without the control characters that a terminal would obey. Line ends and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_plain = |&(at, c): &(usize, char)| {
        !c.is_control() || matches!(c, '\n' | '\t') || text[at..].starts_with("\r\n")
    };
    if text.char_indices().all(|it| is_plain(&it)) {
        return text.into();
    }
    text.char_indices().filter(is_plain).map(|(_, c)| c).collect()
}

/// [`printable`] text without what could hide or reorder words, so that an operator reads what a model reads.
pub fn visible(text: &str) -> String {
    let hides = |c: char| {
        matches!(c, '\r' | '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
            || ('\u{e0000}'..='\u{e01ef}').contains(&c)
    };
    printable(text).replace(hides, "")
}

/// [`visible`] text on one line, which cannot pass for the host's own lines around it.
pub fn one_line(text: &str) -> String {
    visible(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_lines_stay() {
        assert_eq!(printable("a\x1b[2J\u{9b}b\r\n\tc\rd\0שלום"), "a[2Jb\r\n\tcdשלום");
        assert_eq!(one_line("safe\u{202e}\u{e0041}\n  too"), "safe too");
    }
}
