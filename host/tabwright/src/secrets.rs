//! The operator's secrets: those in the user's own store, and those that a config file takes from variables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tabwright_registry::{Code, Failure, OriginPattern, Secret, SecretKind, Secrets};

use crate::config::Home;
use crate::{Config, atomic, text};

const VERSION: u32 = 1;

/// One `[secrets.NAME]` table of the config file, which never holds a value.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretVariable {
    /// The environment variable that holds the value. While it is unset, there is no such secret.
    pub env: String,
    /// The origins that may receive it.
    pub origins: Vec<OriginPattern>,
    /// By default, what its name suggests.
    pub kind: Option<SecretKind>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    pub kind: SecretKind,
    pub origins: Vec<OriginPattern>,
    pub value: String,
}

#[derive(Serialize, Deserialize)]
struct Store {
    version: u32,
    secrets: BTreeMap<String, Stored>,
}

/// All of them. One in the config file takes the place of a stored one of its name.
pub(crate) fn load(config: &Config) -> Result<Secrets, Failure> {
    let stored = stored(&config.home)?
        .into_iter()
        .map(|(name, it)| Secret::new(&name, &it.value, it.kind, it.origins));
    let variables = config.secrets.iter().filter_map(|(name, it)| {
        let value = std::env::var(&it.env).ok().filter(|value| !value.is_empty())?;
        Some(Secret::new(name, &value, it.kind.unwrap_or_else(|| SecretKind::of(name)), it.origins.clone()))
    });
    stored.chain(variables).collect()
}

pub(crate) fn stored(home: &Home) -> Result<BTreeMap<String, Stored>, Failure> {
    let path = path(home);
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    let content = text::read(&path)?;
    // The parser's own message could quote a value.
    let problem = match serde_json::from_str::<Store>(&content) {
        Ok(Store { version: VERSION, secrets }) => return Ok(secrets),
        Ok(Store { version, .. }) => format!("its format is version {version}; update Tabwright"),
        Err(error) => {
            format!("it is damaged at line {}; repair it, or delete it and set them again", error.line())
        }
    };
    Err(Code::Io.because(format!("cannot read the secrets in {}: {problem}", path.display())))
}

/// Changes the store, under a lock.
pub(crate) fn edit(
    home: &Home,
    change: impl FnOnce(&mut BTreeMap<String, Stored>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let path = path(home);
    let _lock = atomic::lock_beside(&path)?;
    let mut store = Store { version: VERSION, secrets: stored(home)? };
    change(&mut store.secrets)?;
    let content = serde_json::to_vec_pretty(&store).map_err(|error| Code::Io.because(error.to_string()))?;
    atomic::write_private(&path, &content)
}

fn path(home: &Home) -> PathBuf {
    home.data.join("secrets.json")
}
