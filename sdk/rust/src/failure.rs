use std::error::Error;
use std::{fmt, iter};

use serde_json::{Value, json};

use crate::{host, internal};

/// Why a call to the host, or an action, did not happen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// A stable name for programs, such as `not-found`, `timeout` or `denied`.
    pub code: String,
    /// The cause, and what to do next.
    pub message: String,
    /// For a denial, the permission that would lift it.
    pub needs: Option<String>,
}

impl Failure {
    /// A failure with one of the host's codes, or a code of your own.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), needs: None }
    }

    pub(crate) fn of(error: Box<dyn Error>) -> Self {
        let causes = || iter::successors(Some(&*error), |&error| error.source());
        let message = causes().map(ToString::to_string).collect::<Vec<_>>().join(": ");
        match causes().find_map(|cause| cause.downcast_ref::<Self>()) {
            Some(failure) => Self { message, ..failure.clone() },
            None => Self::new("failed", message),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for Failure {}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::new("invalid", error.to_string())
    }
}

#[doc(hidden)]
impl From<host::types::Failure> for Failure {
    fn from(failure: host::types::Failure) -> Self {
        let needs = internal::extra::<Value>(failure.extra)["needs"].as_str().map(Into::into);
        Self { code: failure.code, message: failure.message, needs }
    }
}

#[doc(hidden)]
impl From<Failure> for host::types::Failure {
    fn from(Failure { code, message, needs }: Failure) -> Self {
        Self { code, message, extra: needs.map(|needs| json!({ "needs": needs }).to_string()) }
    }
}
