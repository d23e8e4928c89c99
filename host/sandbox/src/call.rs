//! One call of an action, as the host asks for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tabwright_browser::Browser;
use tabwright_registry::Failure;

use crate::{ActionManifest, Grant, Settings, http, limits};

/// How the operator has set up one plugin. It lasts across calls.
pub struct Setup {
    /// The plugin's name.
    pub name: String,
    /// What it may do.
    pub grant: Grant,
    /// What `context.settings` returns.
    pub settings: Settings,
    /// Where this installation keeps its storage and files.
    pub folder: PathBuf,
    /// The command that, followed by `--allow PERMISSION`, grants it more.
    pub command: String,
    /// The memory of one call.
    pub memory_bytes: usize,
    /// The operator's limit on the time of one call, in place of the usual ones.
    pub time: Option<Duration>,
    /// Its own connections, made at its first request.
    pub client: http::Client,
}

impl Setup {
    /// The time that one call of an action gets.
    pub fn time_for(&self, action: &ActionManifest) -> Duration {
        match action.timeout_ms.map(Duration::from_millis) {
            Some(asked) => asked.min(self.time.unwrap_or(limits::MAX_TIME)),
            None => self.time.unwrap_or(limits::DEFAULT_TIME),
        }
    }
}

/// A primitive that a plugin used.
pub struct Usage<'a> {
    /// Such as `input.click`.
    pub primitive: &'static str,
    /// Its target, URL, key or file name. Never typed text or content.
    pub subject: &'a str,
    /// Why it did not happen.
    pub failure: Option<&'a Failure>,
}

/// Hears what a call does. The texts are the plugin's, and not yet redacted.
pub trait Observer: Send + Sync {
    /// A primitive has ended.
    fn used(&self, usage: Usage<'_>);
    /// The plugin reports how far it is.
    fn progress(&self, message: &str, fraction: Option<f32>);
    /// The call has ended, and this is the last of what it printed.
    fn printed(&self, log: &str);
}

/// A request to run one action.
pub struct Call<'a> {
    /// The plugin's set-up.
    pub setup: &'a Arc<Setup>,
    /// Which action.
    pub action: &'a ActionManifest,
    /// Parameters that have passed its schema.
    pub params: &'a Value,
    /// The session's browser, with its secrets and its allowlist.
    pub browser: &'a Browser,
    /// Where its `files` are, for a session that must not share the installation's.
    pub files: Option<PathBuf>,
    /// Who hears of it.
    pub observer: Arc<dyn Observer>,
}
