//! What an action hands back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Code, Failure};

/// The outcome of one action. Empty fields are left out of its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActionResult {
    /// What the action did or read, for the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extracted_content: Option<String>,
    /// What an agent's history keeps in place of `extracted_content`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub long_term_memory: Option<String>,
    /// Show `extracted_content` for one step, then drop it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub include_extracted_content_only_once: bool,
    /// Why the action failed, and what to do next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The kind of `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    /// Files that the action made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<PathBuf>,
    /// Pictures for the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    /// Facts for programs, which a model is not shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    /// The structured result, of the action's output schema if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// The task is over.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_done: bool,
    /// Whether the task succeeded. It can be true only with `is_done`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub success: Option<bool>,
}

/// A picture in a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// A file name for it.
    pub name: String,
    /// Such as `image/png`.
    pub mime_type: String,
    /// Its bytes, in base64.
    pub data: String,
}

impl ActionResult {
    /// A short result, which an agent's history keeps.
    pub fn text(content: impl Into<String>) -> Self {
        Self { extracted_content: Some(content.into()), ..Self::default() }
    }

    /// A long result, shown for one step. The history keeps `memory` in its place.
    pub fn once(content: impl Into<String>, memory: impl Into<String>) -> Self {
        Self {
            long_term_memory: Some(memory.into()),
            include_extracted_content_only_once: true,
            ..Self::text(content)
        }
    }

    /// Adds the structured result.
    pub fn with_data(self, data: Value) -> Self {
        Self { data: Some(data), ..self }
    }

    /// Adds facts for programs.
    pub fn with_metadata(self, metadata: Value) -> Self {
        Self { metadata: Some(metadata), ..self }
    }

    /// Adds a file.
    pub fn with_attachment(mut self, path: impl Into<PathBuf>) -> Self {
        self.attachments.push(path.into());
        self
    }

    /// What an agent's history keeps of this result.
    pub fn memory(&self) -> Option<&str> {
        let lasting = self.extracted_content.as_deref().filter(|_| !self.include_extracted_content_only_once);
        self.long_term_memory.as_deref().or(lasting)
    }

    /// What an agent is shown in its next step alone.
    pub fn read_state(&self) -> Option<&str> {
        self.extracted_content.as_deref().filter(|_| self.include_extracted_content_only_once)
    }
}

impl From<Failure> for ActionResult {
    fn from(failure: Failure) -> Self {
        Self {
            error: Some(failure.message),
            code: Some(failure.code),
            metadata: failure.needs.map(|permission| serde_json::json!({ "needs": permission })),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn history_keeps_memory_or_lasting_content() {
        let short = ActionResult::text("clicked");
        assert_eq!((short.memory(), short.read_state()), (Some("clicked"), None));
        let long = ActionResult::once("the page", "read the page");
        assert_eq!((long.memory(), long.read_state()), (Some("read the page"), Some("the page")));
        assert_eq!(ActionResult { long_term_memory: None, ..long }.memory(), None);
    }

    #[test]
    fn json_holds_only_what_is_set() {
        let result = ActionResult::from(Code::NotFound.because("no such tab"));
        assert_eq!(serde_json::to_string(&result).unwrap(), r#"{"error":"no such tab","code":"not-found"}"#);
    }
}
