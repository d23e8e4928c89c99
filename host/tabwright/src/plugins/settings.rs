//! Settings as they are typed on a command line.

use std::str::FromStr;

use serde_json::Value;
use tabwright_sandbox::{Manifest, Settings};

/// `KEY=VALUE`, or `PLUGIN.KEY=VALUE` for one plugin of several.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub(super) key: String,
    value: String,
}

impl Assignment {
    /// Sets the key if it is meant for this plugin, and says whether it was. With `shared`, other plugins
    /// are given the same assignments, and a bare key is for those that declare it.
    pub(crate) fn apply(&self, plugin: &Manifest, shared: bool, settings: &mut Settings) -> bool {
        let declared =
            |key: &str| plugin.settings_schema.as_ref().and_then(|schema| schema["properties"].get(key));
        let is_referenced =
            |key| plugin.permissions.iter().any(|asked| asked.place().and_then(|p| p.setting()) == Some(key));
        let key = match self.key.split_once('.') {
            Some((name, key)) if name == plugin.name => key,
            _ if !shared || declared(&self.key).is_some() || is_referenced(&self.key) => &self.key,
            _ => return false,
        };
        // Where there is a schema it decides, so that 1.10 can stay a text.
        let is_typed = declared(key)
            .is_some_and(|schema| ["type", "anyOf", "$ref"].iter().any(|k| schema.get(k).is_some()));
        let parsed =
            serde_json::from_str(&self.value).ok().filter(|value: &Value| !is_typed || value.is_array());
        settings.insert(key.to_owned(), parsed.unwrap_or_else(|| self.value.as_str().into()));
        true
    }
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) =
            text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("write it as KEY=VALUE")?;
        Ok(Self { key: key.to_owned(), value: value.to_owned() })
    }
}
