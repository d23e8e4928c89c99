//! Helpers for messages that repeat what a caller sent.

use std::borrow::Cow;

/// How much of a caller's text a message repeats, in characters.
const QUOTED: usize = 80;

/// `text` cut to `limit` characters, with `…` where it was cut.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text` in quotes, short and on one line.
pub fn quoted(text: &str) -> String {
    quoted_whole(&shortened(text, QUOTED))
}

/// `text` in quotes and on one line. Unlike `{:?}`, it keeps the vowel signs of scripts such as Thai.
pub fn quoted_whole(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The question that offers the nearest of `names`, if `given` is a near miss.
pub fn did_you_mean<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let given = shortened(given, QUOTED).to_lowercase();
    let nearness = |name: &str| {
        // A name with a word too many or too few, such as browser_click, is nearer than its spelling says.
        let has_word = |whole: &str, word: &str| whole.split(['_', '-', '.']).any(|part| part == word);
        let related = has_word(&given, name) || has_word(name, &given);
        strsim::normalized_damerau_levenshtein(&given, name) + if related { 0.5 } else { 0.0 }
    };
    let (nearness, name) =
        names.into_iter().map(|name| (nearness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (nearness >= 0.55).then(|| format!("did you mean {}?", quoted(name)))
}
