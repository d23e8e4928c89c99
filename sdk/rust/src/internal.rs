//! What the macros expand to. Not for direct use.

pub use bindings::export;
use bindings::exports::tabwright::plugin::actions as wit;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
pub use {schemars, serde};

use crate::{Failure, Outcome, Output};

#[allow(missing_docs)]
pub mod bindings {
    wit_bindgen::generate!({ world: "plugin", pub_export_macro: true });
}

pub struct Plugin {
    pub name: &'static str,
    pub version: &'static str,
    pub description: &'static str,
    pub permissions: &'static [&'static str],
    pub settings: Option<fn() -> Value>,
    pub actions: &'static [Action],
}

impl Plugin {
    pub const fn of_package(name: &'static str, version: &'static str, description: &'static str) -> Self {
        Self { name, version, description, permissions: &[], settings: None, actions: &[] }
    }
}

/// Schemas are behind a function because every call starts a fresh instance, which never needs them.
pub struct Action {
    pub name: &'static str,
    pub description: &'static str,
    pub options: Options,
    pub schemas: fn() -> (Value, Option<Value>),
    pub run: fn(&str) -> Result<Outcome, Failure>,
}

#[derive(Serialize)]
pub struct Options {
    #[serde(skip)]
    pub domains: &'static [&'static str],
    pub read_only: bool,
    pub terminates_sequence: bool,
    pub start_url: Option<&'static str>,
    pub timeout_ms: Option<u32>,
}

impl Options {
    pub const NONE: Self = Self {
        domains: &[],
        read_only: false,
        terminates_sequence: false,
        start_url: None,
        timeout_ms: None,
    };
}

impl Action {
    fn spec(&self) -> wit::ActionSpec {
        let (schema, output_schema) = (self.schemas)();
        let mut extra = json!(self.options);
        extra["output_schema"] = json!(output_schema);
        wit::ActionSpec {
            name: self.name.into(),
            description: self.description.into(),
            schema: schema.to_string(),
            domains: owned(self.options.domains),
            extra: Some(extra.to_string()),
        }
    }
}

pub trait Declared {
    const PLUGIN: Plugin;
}

impl<T: Declared> wit::Guest for T {
    fn describe() -> wit::Manifest {
        let plugin = T::PLUGIN;
        wit::Manifest {
            name: plugin.name.into(),
            version: plugin.version.into(),
            description: plugin.description.into(),
            permissions: owned(plugin.permissions),
            actions: plugin.actions.iter().map(Action::spec).collect(),
            extra: plugin.settings.map(|schema| json!({ "settings_schema": schema() }).to_string()),
        }
    }

    fn run(name: String, params: String) -> Result<wit::Outcome, wit::Failure> {
        let action = T::PLUGIN.actions.iter().find(|action| action.name == name);
        let action =
            action.ok_or_else(|| Failure::new("unknown-action", format!("no action is named {name}")))?;
        let outcome = (action.run)(&params);
        // The instance is dropped without an exit, which would lose a last line that has no newline.
        let _ = std::io::Write::flush(&mut std::io::stdout());
        Ok(outcome?.into())
    }
}

pub fn schemas<P: JsonSchema, T: Output>(_: fn(P) -> T) -> (Value, Option<Value>) {
    (input_schema::<P>(), T::schema())
}

pub fn call<P: DeserializeOwned, T: Output>(params: &str, function: fn(P) -> T) -> Result<Outcome, Failure> {
    function(serde_json::from_str(params)?).into_outcome()
}

pub fn input_schema<T: JsonSchema>() -> Value {
    schema::<T>(SchemaSettings::draft2020_12())
}

pub(crate) fn schema<T: JsonSchema>(mut settings: SchemaSettings) -> Value {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

/// Reads an `extra`. A host that adds keys, or sends none, must not break the plugin.
pub(crate) fn extra<T: DeserializeOwned + Default>(json: Option<String>) -> T {
    json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

pub(crate) fn options(options: impl Serialize) -> String {
    json!(options).to_string()
}

pub(crate) fn owned(texts: &[impl AsRef<str>]) -> Vec<String> {
    texts.iter().map(|text| text.as_ref().to_owned()).collect()
}
