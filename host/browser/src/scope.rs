//! What a caller may do, where, and until when.

use std::fmt;
use std::time::Duration;

use tabwright_registry::{Code, Failure, OriginPattern};
use tokio::time::Instant;
use url::Url;

use crate::Result;

/// The limits that every primitive of a [`Driver`](crate::Driver) is checked against.
#[derive(Clone, Debug)]
pub struct Scope {
    /// When its calls time out.
    pub deadline: Instant,
    /// What a plugin was granted. The operator has none, and may do everything.
    pub grant: Option<Grant>,
}

/// A plugin's rights in the browser, for one call.
#[derive(Clone, Debug, Default)]
pub struct Grant {
    /// The plugin's name.
    pub plugin: String,
    /// The pages and frames that it may touch.
    pub origins: Vec<OriginPattern>,
    /// Frames that it may touch inside such a page.
    pub embedded: Vec<OriginPattern>,
    /// What it may do there.
    pub abilities: Vec<Ability>,
    /// The secrets that it may type.
    pub secrets: Vec<String>,
}

/// A group of primitives. It prints as the name of its permission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    /// Reading pages.
    Read,
    /// Pointer and keyboard.
    Input,
    /// Opening URLs and moving through history.
    Navigate,
    /// GET and HEAD requests with the user's cookies.
    Fetch,
    /// Any request with the user's cookies.
    FetchWrite,
    /// JavaScript in the page.
    Script,
}

impl Ability {
    /// Every one.
    pub const ALL: [Self; 6] =
        [Self::Read, Self::Input, Self::Navigate, Self::Fetch, Self::FetchWrite, Self::Script];
}

impl fmt::Display for Ability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
            Self::Input => "input",
            Self::Navigate => "navigate",
            Self::Fetch => "fetch",
            Self::FetchWrite => "fetch-write",
            Self::Script => "script",
        })
    }
}

impl Scope {
    /// Everything, for so long.
    pub fn operator(time: Duration) -> Self {
        Self { deadline: Instant::now() + time, grant: None }
    }

    /// What was granted, for so long.
    pub fn plugin(grant: Grant, time: Duration) -> Self {
        Self { grant: Some(grant), ..Self::operator(time) }
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.grant.is_some()
    }

    pub(crate) fn require(&self, ability: Ability) -> Result<()> {
        let covers =
            |held: &Ability| *held == ability || (*held, ability) == (Ability::FetchWrite, Ability::Fetch);
        match &self.grant {
            Some(grant) if !grant.abilities.iter().any(covers) => Err(Failure::needs(
                ability.to_string(),
                format!("the permission \"{ability}\" is not granted"),
            )),
            _ => Ok(()),
        }
    }

    /// Refuses what no permission gives to a plugin.
    pub(crate) fn require_operator(&self, deed: &str) -> Result<()> {
        if self.is_confined() { Err(Code::Denied.because(format!("a plugin cannot {deed}"))) } else { Ok(()) }
    }

    pub(crate) fn require_secret(&self, name: &str) -> Result<()> {
        match &self.grant {
            Some(grant) if !grant.secrets.iter().any(|granted| granted == name) => {
                Err(Failure::needs(format!("secret:{name}"), format!("the secret {name:?} is not granted")))
            }
            _ => Ok(()),
        }
    }

    /// Checks a page, or a request. `None` is an opaque origin, which no pattern matches.
    pub(crate) fn require_origin(&self, url: Option<&Url>) -> Result<()> {
        match &self.grant {
            Some(grant) if !matches_any(&grant.origins, url) => Err(outside("origin", url)),
            _ => Ok(()),
        }
    }

    /// Checks a frame inside a page that passed.
    pub(crate) fn require_frame(&self, url: Option<&Url>) -> Result<()> {
        match &self.grant {
            Some(grant) if !matches_any(&grant.origins, url) && !matches_any(&grant.embedded, url) => {
                Err(outside("embedded", url))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn matches_any(patterns: &[OriginPattern], url: Option<&Url>) -> bool {
    url.is_some_and(|url| patterns.iter().any(|pattern| pattern.matches(url)))
}

/// The denial of an origin, which `permission` would lift.
pub(crate) fn outside(permission: &str, url: Option<&Url>) -> Failure {
    match url.and_then(|url| Some((url.origin().ascii_serialization(), OriginPattern::of(url)?))) {
        Some((origin, pattern)) => Failure::needs(
            format!("{permission}:{pattern}"),
            format!("{origin} is outside the granted origins"),
        ),
        None => Code::Denied.because("the document belongs to no web site; navigate to one first"),
    }
}
