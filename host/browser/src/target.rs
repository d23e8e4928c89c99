//! The one string that names an element.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tabwright_registry::{Code, Failure};

use crate::Result;

const LONGEST_TARGET: usize = 10_000;

/// A ref (`e12`), `text=Get started`, `label=Email`, `role=button[name="Save"]`, `point=120,80`, an XPath
/// or a CSS selector. All but refs and points take ` >> visible`, which leaves hidden matches out of a
/// read, and ` >> nth=2`, which counts visible matches from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    text: String,
    pub(crate) form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Ref(u32),
    Point(Point),
    Query { query: Query, nth: Option<usize>, visible: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

/// As `globals.d.ts` declares it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "by", rename_all = "lowercase")]
pub(crate) enum Query {
    Css { selector: String },
    Xpath { selector: String },
    Text { text: Needle },
    Label { text: Needle },
    Role { role: String, name: Option<Needle> },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Needle {
    text: String,
    exact: bool,
}

impl Target {
    /// A place in the viewport, in CSS pixels.
    pub fn point(x: f64, y: f64) -> Self {
        Self { text: format!("point={x},{y}"), form: Form::Point(Point { x, y }) }
    }

    pub(crate) fn reference(number: u32) -> Self {
        Self { text: format!("e{number}"), form: Form::Ref(number) }
    }
}

impl FromStr for Target {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.len() > LONGEST_TARGET {
            return Err(Code::Limit.because(format!("a target has at most {LONGEST_TARGET} characters")));
        }
        if let Some(number) = reference(text) {
            return Ok(Self::reference(number));
        }
        let form = form(text).ok_or_else(|| {
            Code::Invalid.because(format!(
                "{text:?} is not a target; write a ref (e12), text=…, label=…, role=button[name=\"…\"] or a CSS selector"
            ))
        })?;
        Ok(Self { text: text.to_owned(), form })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Reads a ref as a snapshot shows it, and as other tools spell it.
fn reference(text: &str) -> Option<u32> {
    let bare = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let bare = ["ref=", "aria-ref=", "@"].iter().find_map(|prefix| bare.strip_prefix(prefix)).unwrap_or(bare);
    let bare = bare.trim_matches(['"', '\'']);
    let digits = bare.strip_prefix('e').unwrap_or(bare);
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

fn form(text: &str) -> Option<Form> {
    if let Some(place) = text.strip_prefix("point=") {
        let (x, y) = place.split_once(',')?;
        let coordinate = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
        return Some(Form::Point(Point { x: coordinate(x)?, y: coordinate(y)? }));
    }
    let counted = text.rsplit_once(">>").and_then(|(head, tail)| {
        Some((head.trim_end(), Some(tail.trim().strip_prefix("nth=")?.parse::<u16>().ok()?.into())))
    });
    let (text, nth) = counted.unwrap_or((text, None));
    let shown =
        text.rsplit_once(">>").filter(|(_, tail)| tail.trim() == "visible").map(|(head, _)| head.trim_end());
    let text = shown.unwrap_or(text);
    let query = match text.split_once('=') {
        Some(("text", rest)) => Query::Text { text: needle(rest)? },
        Some(("label", rest)) => Query::Label { text: needle(rest)? },
        Some(("role", rest)) => role(rest)?,
        Some(("xpath", rest)) => Query::Xpath { selector: rest.to_owned() },
        Some(("css", rest)) => Query::Css { selector: rest.to_owned() },
        _ if text.is_empty() => return None,
        _ if text.starts_with('/') || text.starts_with("(/") => Query::Xpath { selector: text.to_owned() },
        _ => Query::Css { selector: text.to_owned() },
    };
    Some(Form::Query { query, nth, visible: shown.is_some() })
}

/// Quoted text must match whole; bare text may match a part.
fn needle(text: &str) -> Option<Needle> {
    let text = text.trim();
    let single_quoted = || Some(text.strip_prefix('\'')?.strip_suffix('\'')?.replace("\\'", "'"));
    let quoted = serde_json::from_str::<String>(text).ok().or_else(single_quoted);
    let needle = Needle { exact: quoted.is_some(), text: quoted.unwrap_or_else(|| text.to_owned()) };
    (!needle.text.trim().is_empty()).then_some(needle)
}

fn role(text: &str) -> Option<Query> {
    let (role, name) = match text.split_once('[') {
        None => (text, None),
        Some((role, filter)) => {
            let name =
                filter.strip_suffix(']')?.trim().strip_prefix("name")?.trim_start().strip_prefix('=')?;
            // Case never decides whether a name matches, so Playwright's flag for it changes nothing.
            let name = name
                .trim_end()
                .strip_suffix(['i', 's'])
                .filter(|rest| rest.trim_end().ends_with(['"', '\'']))
                .unwrap_or(name);
            // The quotes belong to the syntax here, so a part of the name still matches.
            (role, Some(Needle { exact: false, ..needle(name)? }))
        }
    };
    let role = role.trim().to_ascii_lowercase();
    let is_word = !role.is_empty() && role.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    is_word.then_some(Query::Role { role, name })
}

/// Something to wait for: a target, `gone:TARGET` or `url:GLOB`.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// The target shows.
    Visible(Target),
    /// The target does not show.
    Gone(Target),
    /// The tab's URL matches a pattern in which `*` stands for any text.
    Url(String),
}

impl FromStr for Condition {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.split_once(':') {
            Some(("gone", target)) => Self::Gone(target.parse()?),
            Some(("url", glob)) => Self::Url(glob.to_owned()),
            _ => Self::Visible(text.parse()?),
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Visible(target) => write!(f, "{target} to appear"),
            Self::Gone(target) => write!(f, "{target} to go"),
            Self::Url(glob) => write!(f, "a URL like {glob}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn query(text: &str) -> (serde_json::Value, Option<usize>) {
        match text.parse::<Target>().unwrap().form {
            Form::Query { query, nth, .. } => (json!(query), nth),
            other => panic!("{text} is {other:?}"),
        }
    }

    #[test]
    fn refs_are_read_in_every_spelling() {
        for text in ["e12", " e12 ", "12", "@e12", "ref=e12", "[ref=e12]", "aria-ref=e12", "[aria-ref='e12']"]
        {
            assert_eq!(text.parse(), Ok(Target::reference(12)), "{text}");
        }
    }

    #[test]
    fn queries_keep_their_text() {
        assert_eq!(query("text=a = b").0, json!({"by": "text", "text": {"text": "a = b", "exact": false}}));
        assert_eq!(
            query("label='It\\'s'").0,
            json!({"by": "label", "text": {"text": "It's", "exact": true}})
        );
        assert_eq!(
            query("a[href='x=y'] >> nth=2"),
            (json!({"by": "css", "selector": "a[href='x=y']"}), Some(2))
        );
        assert_eq!(query("text=Next >>").0["text"]["text"], "Next >>");
        assert_eq!(query("em").0["by"], "css");
    }

    #[test]
    fn malformed_targets_are_invalid() {
        for text in ["", "text=", "role=", "role=button[name=", "role=a[level=2]", "point=1", "point=NaN,2"] {
            assert_eq!(text.parse::<Target>().unwrap_err().code, Code::Invalid, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_parses_prints_as_the_same_target(text in "(text=|role=|label=|point=|e|\\[)?\\PC{0,20}") {
            if let Ok(target) = text.parse::<Target>() {
                prop_assert_eq!(target.to_string().parse(), Ok(target));
            }
        }

        #[test]
        fn any_name_survives_quoting(name in "\\PC{0,20}[a-z]") {
            let parsed = query(&format!("role=button[name={}]", json!(name))).0;
            prop_assert_eq!(&parsed["name"]["text"], &json!(name));
        }
    }
}
