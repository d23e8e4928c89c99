use std::error::Error;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Failure;
use crate::internal::bindings::exports::tabwright::plugin::actions as wit;

/// The result of an action, in full.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Text for the model.
    pub content: Option<String>,
    /// Whether the model sees `content` for one step only, which suits long text.
    pub content_once: bool,
    /// What the model's history keeps in place of `content`.
    pub long_term_memory: Option<String>,
    /// Files to hand to the caller, by their names in [`files`](crate::files).
    pub attachments: Vec<String>,
    /// The result for programs.
    pub data: Option<Value>,
    /// Facts about the run, which the model is not shown.
    pub metadata: Option<Map<String, Value>>,
}

impl Outcome {
    /// An outcome that holds only text.
    pub fn text(content: impl Into<String>) -> Self {
        Self { content: Some(content.into()), ..Self::default() }
    }
}

/// A result for programs and models alike. `T` gives the action its output schema.
#[derive(Clone, Debug)]
pub struct Json<T>(pub T);

/// What an action can return: `()`, text, a [`Value`], a `Vec`, a [`Json`] or an [`Outcome`], or
/// a `Result` of one of these.
#[diagnostic::on_unimplemented(
    message = "an action cannot return `{Self}`",
    note = "wrap the value in `tabwright_plugin::Json(…)` or `json!(…)`"
)]
pub trait Output {
    /// The result in full.
    fn into_outcome(self) -> Result<Outcome, Failure>;

    /// JSON Schema of the outcome's `data`.
    fn schema() -> Option<Value> {
        None
    }
}

impl<T: Output, E: Into<Box<dyn Error>>> Output for Result<T, E> {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        self.map_err(|error| Failure::of(error.into()))?.into_outcome()
    }

    fn schema() -> Option<Value> {
        T::schema()
    }
}

impl Output for Outcome {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        Ok(self)
    }
}

impl Output for () {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        Ok(Outcome::default())
    }
}

impl Output for String {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        Ok(Outcome::text(self))
    }
}

impl Output for &str {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        Ok(Outcome::text(self))
    }
}

impl Output for Value {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        Ok(Outcome { content: Some(self.to_string()), data: Some(self), ..Outcome::default() })
    }
}

impl<T: Serialize> Output for Vec<T> {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        serde_json::to_value(self)?.into_outcome()
    }
}

impl<T: Serialize + JsonSchema> Output for Json<T> {
    fn into_outcome(self) -> Result<Outcome, Failure> {
        serde_json::to_value(self.0)?.into_outcome()
    }

    fn schema() -> Option<Value> {
        Some(crate::internal::schema::<T>(SchemaSettings::draft2020_12().for_serialize()))
    }
}

#[doc(hidden)]
impl From<Outcome> for wit::Outcome {
    fn from(outcome: Outcome) -> Self {
        let Outcome { content, content_once, long_term_memory, attachments, data, metadata } = outcome;
        let extra = (data.is_some() || metadata.is_some())
            .then(|| json!({ "data": data, "metadata": metadata }).to_string());
        Self { content, content_once, long_term_memory, attachments, extra }
    }
}
