//! Why an action or a primitive did not happen.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The stable name of a kind of failure. Programs match on it; models read the message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    /// A step, an argument or a file is malformed.
    Invalid,
    /// No action has that name.
    UnknownAction,
    /// The action is not offered on the current page.
    WrongPage,
    /// An earlier step of the list ended it.
    Skipped,
    /// No such element, option, tab or file.
    NotFound,
    /// A target matches several visible elements.
    Ambiguous,
    /// The element or its document is gone.
    Stale,
    /// The element is not visible.
    Hidden,
    /// Something else lies over the element.
    Covered,
    /// The element is disabled or read-only.
    Disabled,
    /// The element does not take that input.
    Rejected,
    /// A dialog waits for an answer.
    Dialog,
    /// A page or a request could not be loaded.
    Network,
    /// A script threw.
    Script,
    /// A deadline passed.
    Timeout,
    /// The caller withdrew the call.
    Cancelled,
    /// A permission, an origin or a secret is not granted.
    Denied,
    /// A stated limit was passed.
    Limit,
    /// A plugin trapped.
    Trap,
    /// The tab or the browser died.
    Crashed,
    /// The browser could not be started, or refused a command.
    Browser,
    /// A file could not be read or written.
    Io,
    /// A code that a plugin or a native action chose.
    #[serde(untagged)]
    Custom(String),
}

impl Code {
    /// A failure of this kind. The message gives the cause and what to do next.
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { code: self, message: message.into(), needs: None }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<&str> for Code {
    fn from(name: &str) -> Self {
        serde_json::from_value(name.into()).unwrap_or_else(|_| Self::Custom(name.to_owned()))
    }
}

/// A failure that the caller can read and recover from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Its kind.
    pub code: Code,
    /// The cause, and what to do next.
    pub message: String,
    /// For a denial, the permission that would lift it, where one exists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needs: Option<String>,
}

impl Failure {
    /// A denial that granting `permission` would lift.
    pub fn needs(permission: impl Into<String>, message: impl Into<String>) -> Self {
        Self { needs: Some(permission.into()), ..Code::Denied.because(message) }
    }

    /// The same failure, with its message led by what it is about: an action, a file, a field.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}
