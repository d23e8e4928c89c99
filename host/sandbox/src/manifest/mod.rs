//! What a plugin says about itself, checked and bounded.

mod schema;

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabwright_registry::{ActionSpec, Code, Failure, one_line, quoted, shortened};
use url::Url;

use crate::imports::wit::actions as wit;
use crate::policy::substitute;
use crate::{Grant, Permission, Place, Settings, limits};

/// A plugin's manifest. Its texts are bounded and safe to print.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// Lower-case letters and digits.
    pub name: String,
    /// The author's version number.
    pub version: String,
    /// One line about the plugin.
    pub description: String,
    /// What it asks for.
    pub permissions: Vec<Permission>,
    /// What it offers.
    pub actions: Vec<ActionManifest>,
    /// JSON Schema of its settings.
    pub settings_schema: Option<Value>,
}

/// One action of a plugin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ActionManifest {
    /// The name without the plugin's prefix.
    pub name: String,
    /// One line for the model.
    pub description: String,
    /// JSON Schema of its parameters.
    pub schema: Value,
    /// The pages that offer it. With none, every page does.
    pub domains: Vec<Place>,
    /// Whether it leaves the page as it is.
    pub read_only: bool,
    /// Whether it ends a list of steps.
    pub terminates_sequence: bool,
    /// Where it starts from a page outside `domains`. It may hold a `{settings.KEY}`.
    pub start_url: Option<String>,
    /// The time that it asks for.
    pub timeout_ms: Option<u64>,
    /// JSON Schema of its `data`.
    pub output_schema: Option<Value>,
}

#[derive(Default, Deserialize)]
struct ManifestExtra {
    settings_schema: Option<Value>,
}

#[derive(Default, Deserialize)]
struct ActionExtra {
    read_only: Option<bool>,
    terminates_sequence: Option<bool>,
    start_url: Option<String>,
    timeout_ms: Option<u64>,
    output_schema: Option<Value>,
}

impl Manifest {
    /// Whether a plugin can have this name. Without `_` in it, no two plugins share an action's name.
    pub fn is_name(name: &str) -> bool {
        !name.contains('_') && ActionSpec::is_name(&format!("{name}_a"))
    }

    /// The operator's settings, checked against the plugin's schema. With `partial`, required ones
    /// may still be missing.
    pub fn read_settings(&self, settings: Settings, partial: bool) -> Result<Settings, Failure> {
        let Some(schema) = &self.settings_schema else { return Ok(settings) };
        let referenced: Vec<_> =
            self.permissions.iter().filter_map(|asked| asked.place()?.setting()).collect();
        schema::read_settings(schema, settings, &referenced, partial)
            .map_err(|failure| invalid(format!("the settings of {} do not fit: {failure}", self.name)))
    }

    pub(crate) fn read(raw: wit::Manifest) -> Result<Self, Failure> {
        if !Self::is_name(&raw.name) {
            return Err(invalid(format!(
                "its name {} must be lower-case letters and digits, start with a letter, and have no _",
                quoted(&raw.name)
            )));
        }
        limits::check_count("actions", raw.actions.len(), limits::ACTIONS)?;
        limits::check_count("permissions", raw.permissions.len(), limits::PERMISSIONS)?;
        let mut permissions = Vec::new();
        for permission in &raw.permissions {
            let permission = permission.parse()?;
            if !permissions.contains(&permission) {
                permissions.push(permission);
            }
        }
        let mut names = HashSet::new();
        let actions = raw.actions.into_iter().map(|action| {
            let label = format!("the action {}", quoted(&action.name));
            if !names.insert(action.name.clone()) {
                return Err(invalid(format!("{label} is declared twice")));
            }
            ActionManifest::read(&raw.name, action).map_err(within(&label))
        });
        let actions = actions.collect::<Result<_, _>>()?;
        let settings_schema = extra::<ManifestExtra>(raw.extra)?.settings_schema;
        Ok(Self {
            version: line("its version", raw.version, 64)?,
            description: line("its description", raw.description, limits::DESCRIPTION_CHARS)?,
            settings_schema: settings_schema
                .map(schema::checked)
                .transpose()
                .map_err(within("settings_schema"))?,
            name: raw.name,
            permissions,
            actions,
        })
    }
}

impl ActionManifest {
    /// Where the action starts, if that lies in the origins that the plugin was granted by name.
    /// Otherwise a plugin could pick the site that `origin:current` stands for.
    pub fn start_url(&self, grant: &Grant, settings: &Settings) -> Option<Url> {
        let url = substitute(self.start_url.as_ref()?, settings).into_iter().next()?;
        let url = Url::parse(&if url.contains("://") { url } else { format!("https://{url}") }).ok()?;
        let is_granted = grant.origins().any(|origin| origin.matches(&url));
        (is_granted && matches!(url.scheme(), "http" | "https")).then_some(url)
    }

    fn read(plugin: &str, raw: wit::ActionSpec) -> Result<Self, Failure> {
        if !ActionSpec::is_name(&raw.name) || !ActionSpec::is_name(&format!("{plugin}_{}", raw.name)) {
            return Err(invalid(format!(
                "a name is lower-case letters, digits and _, and at most {} long with the plugin's",
                ActionSpec::LONGEST_NAME
            )));
        }
        limits::check_count("domains", raw.domains.len(), limits::PERMISSIONS)?;
        limits::check_size("its schema", raw.schema.len(), limits::SCHEMA_BYTES)?;
        let schema =
            serde_json::from_str(&raw.schema).map_err(|e| invalid(format!("its schema is not JSON: {e}")))?;
        let schema = schema::checked(schema).and_then(schema::of_parameters).map_err(within("its schema"))?;
        let extra: ActionExtra = extra(raw.extra)?;
        Ok(Self {
            name: raw.name,
            description: line("its description", raw.description, limits::DESCRIPTION_CHARS)?,
            schema,
            domains: raw.domains.iter().map(|domain| domain.parse()).collect::<Result<_, _>>()?,
            read_only: extra.read_only.unwrap_or(false),
            terminates_sequence: extra.terminates_sequence.unwrap_or(false),
            start_url: extra
                .start_url
                .map(|url| line("start_url", url, limits::DESCRIPTION_CHARS))
                .transpose()?,
            timeout_ms: extra.timeout_ms,
            output_schema: extra
                .output_schema
                .map(schema::checked)
                .transpose()
                .map_err(within("output_schema"))?,
        })
    }
}

fn line(what: &str, text: String, limit: usize) -> Result<String, Failure> {
    limits::check_count(&format!("characters in {what}"), text.chars().count(), limit)?;
    Ok(one_line(&text))
}

fn extra<T: DeserializeOwned + Default>(json: Option<String>) -> Result<T, Failure> {
    let parsed = serde_json::from_str::<Option<T>>(json.as_deref().unwrap_or("null"));
    parsed
        .map(Option::unwrap_or_default)
        .map_err(|error| invalid(format!("its `extra` is malformed: {error}")))
}

fn invalid(message: String) -> Failure {
    Code::Invalid.because(one_line(&shortened(&message, 600)))
}

fn within(part: &str) -> impl FnOnce(Failure) -> Failure {
    move |failure| failure.about(part)
}
