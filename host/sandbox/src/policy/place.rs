//! Origins that a manifest names, outright or through the operator's settings.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabwright_registry::{Code, Failure, OriginPattern};
use url::Url;

/// The operator's settings for one plugin.
pub type Settings = Map<String, Value>;

/// An origin pattern, or a template for one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Place {
    /// Spelled out by the manifest.
    Pattern(OriginPattern),
    /// A text with one `{settings.KEY}` in it.
    Template(String),
}

impl Place {
    /// The patterns that it stands for: none while its setting has no value.
    pub fn resolve(&self, settings: &Settings) -> Result<Vec<OriginPattern>, Failure> {
        let template = match self {
            Self::Pattern(pattern) => return Ok(vec![pattern.clone()]),
            Self::Template(template) => template,
        };
        let is_whole = matches!(split(template), Some(("", _, "")));
        let resolve = |text: String| {
            let of_url =
                || Url::parse(&text).ok().filter(|_| !text.contains('*')).and_then(|u| OriginPattern::of(&u));
            let invalid = |reason: String| Code::Invalid.because(format!("{template}: {reason}"));
            let pattern =
                text.parse().or_else(|error| of_url().ok_or_else(|| invalid(format!("{error}"))))?;
            // The wildcard of `*.{settings.region}` is the plugin's, and the operator never saw the result.
            if !is_whole && OriginPattern::is_broad(&pattern) {
                return Err(invalid(format!("{pattern} would match unrelated sites")));
            }
            Ok(pattern)
        };
        substitute(template, settings).into_iter().map(resolve).collect()
    }

    /// The key of the setting that it takes its value from.
    pub fn setting(&self) -> Option<&str> {
        match self {
            Self::Pattern(_) => None,
            Self::Template(template) => split(template).map(|(_, key, _)| key),
        }
    }

    pub(super) fn is_broad(&self) -> bool {
        matches!(self, Self::Pattern(pattern) if pattern.is_broad())
    }

    pub(super) fn in_words(&self) -> String {
        match self {
            Self::Pattern(pattern) if pattern.is_broad() => format!("any site that matches {pattern}"),
            Self::Pattern(pattern) => pattern.to_string(),
            Self::Template(template) => match split(template) {
                Some(("", key, "")) => format!("the site in its setting \"{key}\""),
                _ => format!("{template}, filled in from its settings"),
            },
        }
    }
}

/// The text before a `{settings.KEY}`, the key, and the text after it.
pub(super) fn split(template: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = template.split_once("{settings.")?;
    let (key, after) = rest.split_once('}')?;
    let is_key =
        (1..=64).contains(&key.len()) && key.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
    is_key.then_some((before, key, after))
}

/// The template filled in with each value of its setting. A text with no setting is its own result.
pub(crate) fn substitute(template: &str, settings: &Settings) -> Vec<String> {
    let Some((before, key, after)) = split(template) else { return vec![template.to_owned()] };
    let values = match settings.get(key) {
        Some(Value::Array(values)) => values.as_slice(),
        Some(value) => std::slice::from_ref(value),
        None => &[],
    };
    let fill = |value: &Value| {
        let value = match value {
            Value::String(text) if !text.trim().is_empty() => text.trim().to_owned(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        let value = if after.starts_with('/') { value.trim_end_matches('/') } else { &value };
        Some(format!("{before}{value}{after}"))
    };
    values.iter().filter_map(fill).collect()
}

impl FromStr for Place {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self, Failure> {
        // A setting can stand for a name or for a port.
        let fits = |(before, _, after): (&str, &str, &str)| {
            ["x", "1"]
                .iter()
                .any(|sample| format!("{before}{sample}{after}").parse::<OriginPattern>().is_ok())
        };
        if text.bytes().all(|byte| byte.is_ascii_graphic()) && split(text).is_some_and(fits) {
            return Ok(Self::Template(text.to_owned()));
        }
        text.parse().map(Self::Pattern).map_err(|error| Code::Invalid.because(format!("{error}")))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pattern(pattern) => pattern.fmt(f),
            Self::Template(template) => f.write_str(template),
        }
    }
}

impl TryFrom<String> for Place {
    type Error = Failure;

    fn try_from(text: String) -> Result<Self, Failure> {
        text.parse()
    }
}

impl From<Place> for String {
    fn from(place: Place) -> Self {
        place.to_string()
    }
}
