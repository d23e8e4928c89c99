//! The reply to a step: what the action returned, and what changed.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use tabwright_browser::Event;
use tabwright_registry::{ActionResult, ActionSpec, Failure, printable, quoted_whole, shortened};

use crate::limits::{NOTE_CHARS, RESULT_CHARS};

/// The reply to one step. As JSON it leaves out empty fields; as text it is what a person or a model reads.
#[derive(Clone, Debug, Default, Serialize)]
pub struct StepResult {
    /// The action's name. Empty for a step that named none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub action: String,
    /// What the action returned, or its failure.
    #[serde(flatten)]
    pub result: ActionResult,
    /// For a step in CAMEL's spelling, its `message`. `result.success` then says whether the step succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// For a step in CAMEL's spelling, its `details`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    /// The active tab's URL afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Its title, if the page was observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    /// The outline of a page that is new, or mostly changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
    /// How the outline differs from the last one shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The page was observed, and its outline is as it was.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unchanged: bool,
    /// Why the page could not be observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unobserved: Option<String>,
    /// What happened in the browser since the last result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// The page's own actions, on arriving at a page that has some.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub page_actions: Vec<PageAction>,
}

/// An action that has come on offer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PageAction {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its parameters.
    pub schema: Value,
}

impl From<&ActionSpec> for PageAction {
    fn from(spec: &ActionSpec) -> Self {
        Self { name: spec.name.clone(), description: spec.description.clone(), schema: spec.schema.clone() }
    }
}

impl StepResult {
    /// The reply to a step that did not run.
    pub fn failed(action: impl Into<String>, failure: Failure) -> Self {
        Self { action: action.into(), result: failure.into(), ..Self::default() }
    }

    /// Whether the step failed or was skipped.
    pub fn is_error(&self) -> bool {
        self.result.error.is_some()
    }

    /// The result as a `Result`, for `?`.
    pub fn into_result(self) -> Result<Self, Failure> {
        match self.result.error {
            None => Ok(self),
            Some(message) => Err(self.result.code.unwrap_or_else(|| "failed".into()).because(message)),
        }
    }

    /// What this step did that leaves no sense in running a later one.
    pub(crate) fn ending(&self) -> Option<&'static str> {
        self.is_error().then_some("failed").or(self.result.is_done.then_some("ended the task"))
    }

    fn lines(&self) -> Vec<String> {
        let result = &self.result;
        let mut lines = Vec::new();
        lines.extend(result.error.iter().map(|error| match &result.code {
            Some(code) => format!("Error ({code}): {error}"),
            None => format!("Error: {error}"),
        }));
        let data =
            || result.data.as_ref().map(|data| shortened(&data.to_string(), RESULT_CHARS).into_owned());
        lines.extend(
            result
                .extracted_content
                .clone()
                .filter(|text| !text.is_empty())
                .or_else(data)
                .or_else(|| result.long_term_memory.clone()),
        );
        if lines.is_empty() {
            lines.push(format!("Ran {}", self.action));
        }
        // The page's own line says where a navigation ended.
        let observed = self.tab.as_ref().filter(|_| self.title.is_some());
        let told = |event: &&Event| matches!(event, Event::Navigated { tab, .. } if Some(tab) == observed);
        lines.extend(self.events.iter().filter(|event| !told(event)).map(Event::to_string));
        lines.extend(result.attachments.iter().map(|path| format!("File: {}", path.display())));
        if !self.page_actions.is_empty() {
            let line =
                |it: &PageAction| ActionSpec::new(&it.name, &it.description, it.schema.clone()).prompt_line();
            let offered = self.page_actions.iter().map(line).collect::<Vec<_>>().join("\n");
            lines.push(format!("Actions for this page:\n{}", shortened(&offered, NOTE_CHARS)));
        }
        if let (Some(tab), Some(url), Some(title)) = (&self.tab, &self.url, &self.title) {
            let state = match (&self.diff, self.unchanged) {
                (Some(_), _) => ", lines removed (-) and added (+):",
                (None, true) => ", no visible change",
                (None, false) => "",
            };
            lines.push(format!("Tab {tab} {} ({url}){state}", quoted_whole(title)));
        }
        lines.extend([&self.snapshot, &self.diff, &self.unobserved].into_iter().flatten().cloned());
        lines
    }
}

impl fmt::Display for StepResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(printable(&self.lines().join("\n")).trim_end())
    }
}
