//! From key names and text to keyboard events.

use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType};
use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT};
use tabwright_registry::Code;

use crate::Result;

const ALT: i64 = 1;
const CONTROL: i64 = 2;
const META: i64 = 4;
const SHIFT: i64 = 8;
const MODIFIERS: [(&str, i64); 4] = [("Alt", ALT), ("Control", CONTROL), ("Meta", META), ("Shift", SHIFT)];

const ALIASES: [(&str, &str); 18] = [
    ("ctrl", "Control"),
    ("controlormeta", "Control"),
    ("cmd", "Meta"),
    ("command", "Meta"),
    ("win", "Meta"),
    ("option", "Alt"),
    ("esc", "Escape"),
    ("return", "Enter"),
    ("del", "Delete"),
    ("ins", "Insert"),
    ("space", " "),
    ("plus", "+"),
    ("up", "ArrowUp"),
    ("down", "ArrowDown"),
    ("left", "ArrowLeft"),
    ("right", "ArrowRight"),
    ("pgup", "PageUp"),
    ("pgdn", "PageDown"),
];

/// Whether `text` names one key, with or without modifiers, such as `Control+a`.
pub fn is_chord(text: &str) -> bool {
    Chord::parse(text).is_some()
}

/// A key, pressed while some modifiers are held.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chord {
    modifiers: i64,
    key: String,
}

/// What `press` was asked for.
#[derive(Debug, PartialEq)]
pub(crate) enum Keys {
    Chords(Vec<Chord>),
    /// Words that name no keys are typed, as browser-use does.
    Text,
}

impl Keys {
    /// Reads `Enter`, `Control+a` or several such, apart by spaces.
    pub fn parse(text: &str) -> Result<Self> {
        if let Some(chord) = Chord::parse(text) {
            return Ok(Self::Chords(vec![chord]));
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        let chords: Option<Vec<Chord>> = words.iter().map(|word| Chord::parse(word)).collect();
        // "a b" and "go up" are text.
        let is_named =
            |word: &&str| word.len() > 1 && (word.contains('+') || word.starts_with(char::is_uppercase));
        if let Some(chords) = chords.filter(|_| words.iter().any(is_named)) {
            return Ok(Self::Chords(chords));
        }
        let has_modifier = text.split_once('+').is_some_and(|(first, _)| modifier_mask(&[first]).is_ok());
        let near =
            |key: &&KeyDefinition| key.key.len() > 3 && strsim::damerau_levenshtein(key.key, text) == 1;
        let suggestion = USKEYBOARD_LAYOUT.iter().find(near).map(|key| format!(" Did you mean {}?", key.key));
        if text.is_empty() || has_modifier || suggestion.is_some() {
            let suggestion = suggestion.unwrap_or_default();
            let forms = "write one like Enter, ArrowDown or Control+a, and type text with input";
            return Err(Code::Invalid.because(format!("{text:?} is not a key; {forms}.{suggestion}")));
        }
        Ok(Self::Text)
    }
}

impl Chord {
    pub fn of(key: impl Into<String>) -> Self {
        Self { modifiers: 0, key: key.into() }
    }

    /// Breaks the line in an editor, also in one where Enter alone sends the message.
    pub fn line_break() -> Self {
        Self { modifiers: SHIFT, key: "Enter".into() }
    }

    pub fn select_all() -> Self {
        Self { modifiers: if cfg!(target_os = "macos") { META } else { CONTROL }, key: "a".into() }
    }

    fn parse(text: &str) -> Option<Self> {
        // The last character may be the plus key itself.
        let last = text.char_indices().next_back()?.0;
        let (held, key) =
            text[..last].rfind('+').map_or(("", text), |plus| (&text[..plus], &text[plus + 1..]));
        let held: Vec<&str> = held.split_terminator('+').collect();
        let modifiers = modifier_mask(&held).ok()?;
        let key = key_named(key)?;
        let key = match (key.len(), modifiers) {
            (1, _) if modifiers & SHIFT != 0 => key.to_uppercase(),
            (1, 1..) => key.to_lowercase(),
            _ => key,
        };
        Some(Self { modifiers, key })
    }

    /// Whether it copies, cuts or pastes.
    pub fn uses_clipboard(&self) -> bool {
        match self.key.to_lowercase().as_str() {
            "c" | "v" | "x" | "y" | "k" => self.modifiers & (CONTROL | META) != 0,
            "insert" | "delete" => self.modifiers & (CONTROL | SHIFT) != 0,
            key => matches!(key, "copy" | "cut" | "paste"),
        }
    }

    /// Whether it leaves a field's content and selection alone.
    pub fn only_leaves_field(&self) -> bool {
        matches!(self.key.as_str(), "Enter" | "Tab" | "Escape")
    }

    pub fn events(&self) -> Vec<DispatchKeyEventParams> {
        let (mut downs, mut ups, mut held) = (Vec::new(), Vec::new(), 0);
        for (name, bit) in MODIFIERS.into_iter().filter(|(_, bit)| self.modifiers & bit != 0) {
            ups.push(event(DispatchKeyEventType::KeyUp, name, held));
            held |= bit;
            downs.push(event(DispatchKeyEventType::RawKeyDown, name, held));
        }
        if self.key.len() == 1 && self.key.starts_with(|key: char| key.is_ascii_uppercase()) {
            held |= SHIFT;
        }
        let text = match self.key.as_str() {
            "Enter" => Some("\r"),
            key => Some(key).filter(|key| key.chars().count() == 1),
        };
        let text = text.filter(|_| held & !SHIFT == 0).map(str::to_owned);
        let kind =
            if text.is_some() { DispatchKeyEventType::KeyDown } else { DispatchKeyEventType::RawKeyDown };
        let commands = self.editing_command().map(|command| vec![command.to_owned()]);
        downs.push(DispatchKeyEventParams { text, commands, ..event(kind, &self.key, held) });
        ups.push(event(DispatchKeyEventType::KeyUp, &self.key, held));
        downs.extend(ups.into_iter().rev());
        downs
    }

    /// On macOS the window's menu runs these, and protocol input bypasses it.
    fn editing_command(&self) -> Option<&'static str> {
        match self.key.as_str() {
            _ if self.modifiers & (CONTROL | META) == 0 || self.modifiers & ALT != 0 => None,
            "a" => Some("selectAll"),
            "c" => Some("copy"),
            "v" => Some("paste"),
            "x" => Some("cut"),
            "z" => Some("undo"),
            "Z" => Some("redo"),
            _ => None,
        }
    }
}

/// The protocol's bit field for these modifier names.
pub(crate) fn modifier_mask(names: &[impl AsRef<str>]) -> Result<i64> {
    names.iter().map(AsRef::as_ref).try_fold(0, |mask, name| {
        let key = key_named(name).unwrap_or_default();
        let known = MODIFIERS.iter().find(|(modifier, _)| *modifier == key).map(|(_, bit)| mask | bit);
        known.ok_or_else(|| Code::Invalid.because(format!("{name:?} is not Alt, Control, Meta or Shift")))
    })
}

fn key_named(name: &str) -> Option<String> {
    match name {
        "\n" | "\r" => return Some("Enter".into()),
        "\t" => return Some("Tab".into()),
        _ if name.chars().count() == 1 => {
            return Some(name.to_owned()).filter(|name| !name.contains(char::is_control));
        }
        _ => {}
    }
    let name = name.trim();
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map(|(_, key)| *key);
    let by = |part: fn(&KeyDefinition) -> &'static str| {
        USKEYBOARD_LAYOUT
            .iter()
            .find(|key| !name.is_empty() && part(key).eq_ignore_ascii_case(name))
            .map(|key| key.key)
    };
    alias.or_else(|| by(|key| key.key)).or_else(|| by(|key| key.code)).map(str::to_owned)
}

fn event(r#type: DispatchKeyEventType, key: &str, modifiers: i64) -> DispatchKeyEventParams {
    let definition = USKEYBOARD_LAYOUT
        .iter()
        .filter(|each| each.key == key)
        .min_by_key(|each| each.code.starts_with("Numpad"));
    DispatchKeyEventParams {
        modifiers: Some(modifiers),
        key: Some(key.to_owned()),
        code: definition.map(|each| each.code.to_owned()),
        windows_virtual_key_code: definition.map(|each| each.key_code),
        ..DispatchKeyEventParams::new(r#type)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn chord(modifiers: i64, key: &str) -> Chord {
        Chord { modifiers, key: key.into() }
    }

    #[test]
    fn chords_are_read_as_people_write_them() {
        for (text, expected) in [
            ("Enter", vec![chord(0, "Enter")]),
            ("ctrl+A", vec![chord(CONTROL, "a")]),
            ("Control+Shift+z", vec![chord(CONTROL | SHIFT, "Z")]),
            ("Control++", vec![chord(CONTROL, "+")]),
            ("+", vec![chord(0, "+")]),
            ("Tab Tab esc", vec![chord(0, "Tab"), chord(0, "Tab"), chord(0, "Escape")]),
        ] {
            assert_eq!(Keys::parse(text), Ok(Keys::Chords(expected)), "{text}");
        }
    }

    #[test]
    fn words_are_text_and_misspelt_keys_are_errors() {
        for text in ["hello world", "a b", "1+1"] {
            assert_eq!(Keys::parse(text), Ok(Keys::Text), "{text}");
        }
        for text in ["", "Entr", "Control+Nothing", "Shift+"] {
            assert_eq!(Keys::parse(text).unwrap_err().code, Code::Invalid, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_key_that_goes_down_comes_up(text in "((ctrl|Shift|Alt|é)\\+){0,3}(\\PC{0,2}|Enter|\\+)") {
            if let Ok(Keys::Chords(chords)) = Keys::parse(&text) {
                let events = chords[0].events();
                let (downs, ups) = events.split_at(events.len() / 2);
                prop_assert!(ups.iter().all(|up| up.r#type == DispatchKeyEventType::KeyUp));
                prop_assert!(downs.iter().map(|down| &down.key).eq(ups.iter().rev().map(|up| &up.key)));
            }
        }
    }
}
