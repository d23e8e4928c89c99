//! What is declared about an action, apart from its code.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::{Code, Failure, OriginPattern, one_line, quoted, schema};

/// The declaration of an action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActionSpec {
    /// Matches `^[a-z][a-z0-9_]{0,39}$`.
    pub name: String,
    /// What it does, for the model.
    pub description: String,
    /// The JSON Schema of its parameters, with an object at the root.
    pub schema: Value,
    /// The pages on which it is offered. Empty: every page.
    pub domains: Vec<OriginPattern>,
    /// Where it goes first when it is called from a page outside `domains`.
    pub start_url: Option<Url>,
    /// It leaves the page as it is, so no snapshot follows it.
    pub read_only: bool,
    /// It can change something other than the page, so it is not harmless even if `read_only`.
    pub writes_elsewhere: bool,
    /// It ends a list of actions, since later ones were chosen for a page that may be gone.
    pub terminates_sequence: bool,
    /// The JSON Schema of its result's `data`.
    pub output_schema: Option<Value>,
    /// Its own deadline, in place of the host's.
    pub timeout: Option<Duration>,
    /// It is off until the operator enables it by name.
    pub opt_in: bool,
    /// It serves an agent's own loop (its notes, its end). MCP clients have their own, and are not shown it.
    pub agent_only: bool,
}

impl ActionSpec {
    /// The longest name that every model provider accepts.
    pub const LONGEST_NAME: usize = 40;

    /// Whether an action can have this name.
    pub fn is_name(name: &str) -> bool {
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
            && name.len() <= Self::LONGEST_NAME
    }

    /// A declaration with a hand-written schema.
    pub fn new(name: impl Into<String>, description: impl Into<String>, schema: Value) -> Self {
        Self { name: name.into(), description: description.into(), schema, ..Self::default() }
    }

    /// The declaration that the parameter struct `P` and its doc comments make.
    pub fn of<P: JsonSchema>(name: impl Into<String>) -> Self {
        let (description, schema) = schema::derive::<P>();
        Self::new(name, description, schema)
    }

    /// Whether it is offered on some pages only.
    pub fn is_page_specific(&self) -> bool {
        !self.domains.is_empty()
    }

    /// Whether it can run on the page at `url`, or with no page open.
    pub fn is_offered_at(&self, url: Option<&Url>) -> bool {
        self.domains.is_empty()
            || url.is_some_and(|url| self.domains.iter().any(|domain| domain.matches(url)))
    }

    /// The page to open before the action can run from `url`, if any. Fails where there is no way to run it.
    pub fn detour(&self, url: Option<&Url>) -> Result<Option<&Url>, Failure> {
        if self.is_offered_at(url) {
            return Ok(None);
        }
        self.start_url.as_ref().map(Some).ok_or_else(|| self.wrong_page(url))
    }

    /// The refusal to run on the page at `url`.
    pub fn wrong_page(&self, url: Option<&Url>) -> Failure {
        let here = match url.and_then(OriginPattern::of) {
            Some(origin) => format!("this page is on {origin}"),
            None => "no site is open".to_owned(),
        };
        Code::WrongPage.because(format!(
            "{} runs only on {}, and {here}; navigate there first",
            self.name,
            self.sites()
        ))
    }

    /// Its `domains`, for a sentence.
    pub fn sites(&self) -> String {
        self.domains.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    }

    /// Its one line of prompt text.
    pub fn prompt_line(&self) -> String {
        one_line(&format!("{}: {} ({})", self.name, self.description, schema::signature(&self.schema)))
    }

    /// The checks that cost nothing. Schemas are compiled at first use, or by [`Action::check`](crate::Action::check).
    pub fn check(&self) -> Result<(), Failure> {
        let name = &self.name;
        if !Self::is_name(name) {
            return Err(Code::Invalid.because(format!(
                "{} cannot name an action: use a-z, 0-9 and _, a letter first, at most {} characters",
                quoted(name),
                Self::LONGEST_NAME
            )));
        }
        if self.schema.get("type").is_none_or(|kind| kind != "object") {
            return Err(
                Code::Invalid.because(format!(r#"the schema of {name} needs "type": "object" at its root"#))
            );
        }
        match &self.start_url {
            Some(url) if !self.is_offered_at(Some(url)) => Err(Code::Invalid
                .because(format!("the start_url of {name} is outside its domains ({})", self.sites()))),
            _ => Ok(()),
        }
    }
}
