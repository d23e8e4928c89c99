//! One thing that a plugin can ask for.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tabwright_browser::Ability;
use tabwright_registry::{Code, Failure, Secret, quoted};

use super::place::{self, Place};

const MAX_BYTES: usize = 300;

/// A permission, as a manifest asks for it and an operator grants it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Permission {
    /// `origin:PATTERN`: where the browser permissions apply.
    Origin(Place),
    /// `origin:current`: the origin of the active tab when a call begins.
    CurrentOrigin,
    /// `embedded:PATTERN`: matching frames inside a granted page.
    Embedded(Place),
    /// `read`, `input` and the others that the browser layer enforces.
    Browser(Ability),
    /// `storage`: its own key-value store.
    Storage,
    /// `files`: its own files.
    Files,
    /// `http:PATTERN`: requests without cookies.
    Http(Place),
    /// `secret:NAME`: the use of a secret by placeholder.
    Secret(String),
}

impl Permission {
    /// Those that are one fixed word.
    fn words() -> impl Iterator<Item = Self> {
        Ability::ALL.map(Self::Browser).into_iter().chain([Self::Storage, Self::Files, Self::CurrentOrigin])
    }

    /// What it lets a plugin do, to follow "It may".
    pub fn in_words(&self) -> String {
        match self {
            Self::Origin(place) => format!("work on {}", place.in_words()),
            Self::CurrentOrigin => "work on whichever site is open when it is called".into(),
            Self::Embedded(place) => format!("reach frames inside those pages from {}", place.in_words()),
            Self::Browser(Ability::Read) => "read pages there, except passwords and secrets".into(),
            Self::Browser(Ability::Input) => "click and type there, as you".into(),
            Self::Browser(Ability::Navigate) => "open pages there".into(),
            Self::Browser(Ability::Fetch) => "request data from there with your login".into(),
            Self::Browser(Ability::FetchWrite) => "change data there with your login".into(),
            Self::Browser(Ability::Script) => "run JavaScript in pages there".into(),
            Self::Storage => "keep data of its own between calls".into(),
            Self::Files => "keep files of its own, and its downloads".into(),
            Self::Http(place) => format!("send what it knows to {}, without your cookies", place.in_words()),
            Self::Secret(name) => match place::split(name) {
                Some((_, key, _)) => format!("use, but not read, the secret named by its setting \"{key}\""),
                None => format!("use, but not read, your secret \"{name}\""),
            },
        }
    }

    /// Why it must be granted by name, if it must, to a plugin that asks for all of `asked`.
    pub fn danger(&self, asked: &[Self]) -> Option<&'static str> {
        match self {
            Self::Browser(Ability::Script) => {
                Some("it is full control of those sites, and can send what it sees anywhere")
            }
            Self::Origin(place) | Self::Http(place) if place.is_broad() => Some("it covers unrelated sites"),
            Self::Origin(_) | Self::Http(_) if asked.contains(&Self::CurrentOrigin) => {
                Some("it is a way out for what the plugin reads on any site")
            }
            _ => None,
        }
    }

    /// Whether it lets a plugin change anything but its own data.
    pub fn writes(&self) -> bool {
        match self {
            Self::Browser(ability) => !matches!(ability, Ability::Read | Ability::Fetch),
            other => matches!(other, Self::Http(_)),
        }
    }

    /// Its origins, if it names any.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Origin(place) | Self::Embedded(place) | Self::Http(place) => Some(place),
            _ => None,
        }
    }

    /// The permission as one word of a shell command.
    pub fn quoted(&self) -> String {
        let word = self.to_string();
        if word.contains(['*', '{', '[']) { format!("'{word}'") } else { word }
    }

    /// The same kind of permission for another place.
    pub(super) fn at(&self, place: Place) -> Self {
        match self {
            Self::Embedded(_) => Self::Embedded(place),
            Self::Http(_) => Self::Http(place),
            _ => Self::Origin(place),
        }
    }
}

impl FromStr for Permission {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self, Failure> {
        if let Some(permission) = Self::words().find(|word| word.to_string() == text) {
            return Ok(permission);
        }
        let is_secret = |name: &str| match place::split(name) {
            Some((before, _, after)) => Secret::is_name(&format!("{before}x{after}")),
            None => Secret::is_name(name),
        };
        match text.split_once(':').filter(|_| text.len() <= MAX_BYTES) {
            Some(("origin", place)) => place.parse().map(Self::Origin),
            Some(("embedded", place)) => place.parse().map(Self::Embedded),
            Some(("http", place)) => place.parse().map(Self::Http),
            Some(("secret", name)) if is_secret(name) => Ok(Self::Secret(name.to_owned())),
            _ => Err(Code::Invalid.because(format!(
                "{} is not a permission; those are {}, origin:PATTERN, embedded:PATTERN, http:PATTERN and \
                 secret:NAME",
                quoted(text),
                Self::words().map(String::from).collect::<Vec<_>>().join(", ")
            ))),
        }
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // A host named "current" must not read back as the other permission.
            Self::Origin(place) if place.to_string() == "current" => f.write_str("origin:https://current"),
            Self::Origin(place) => write!(f, "origin:{place}"),
            Self::Embedded(place) => write!(f, "embedded:{place}"),
            Self::Http(place) => write!(f, "http:{place}"),
            Self::Secret(name) => write!(f, "secret:{name}"),
            Self::Browser(ability) => ability.fmt(f),
            Self::CurrentOrigin => f.write_str("origin:current"),
            Self::Storage => f.write_str("storage"),
            Self::Files => f.write_str("files"),
        }
    }
}

impl TryFrom<String> for Permission {
    type Error = Failure;

    fn try_from(text: String) -> Result<Self, Failure> {
        text.parse()
    }
}

impl From<Permission> for String {
    fn from(permission: Permission) -> Self {
        permission.to_string()
    }
}
