//! What happens in a session, apart from the answers to its calls.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tabwright_registry::quoted_whole;

/// Something that happened. It prints as one line for a model. Its texts are free of secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are as plain as their names")]
pub enum Event {
    /// A tab shows another URL.
    Navigated { tab: String, url: String },
    /// A page or the user opened a tab.
    TabOpened { tab: String, url: String },
    /// A tab is gone.
    TabClosed { tab: String },
    /// A page opened a dialog.
    Dialog(Dialog),
    /// A download finished.
    Download { path: PathBuf, url: String },
    /// A download broke off, or was refused.
    DownloadFailed { url: String },
    /// A click asked for a file.
    FileChooser { tab: String },
    /// A plugin, or with no plugin the allowlist, was kept from something.
    Denied { plugin: Option<String>, needs: Option<String>, message: String },
    /// A tab or the whole browser died, with these URLs open.
    Crashed { lost: Vec<String>, whole_browser: bool },
}

/// An `alert`, `confirm`, `prompt` or `beforeunload` dialog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    /// The tab that shows it.
    pub tab: String,
    /// Which of the four it is.
    pub kind: String,
    /// What it says.
    pub message: String,
    /// What a prompt offers.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub default_text: String,
    /// Whether it blocks the page until it is answered. An alert is dismissed at once.
    pub waiting: bool,
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, message) = (&self.kind, quoted_whole(&self.message));
        match (self.waiting, kind.as_str()) {
            (false, _) => write!(f, "An {kind} said {message} and was dismissed."),
            (true, "beforeunload") => f.write_str(
                "A beforeunload dialog asks whether to leave the page. Answer it with the dialog action.",
            ),
            (true, _) => write!(f, "A {kind} dialog asks {message}. Answer it with the dialog action."),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Navigated { tab, url } => write!(f, "Tab {tab} went to {url}"),
            Self::TabOpened { tab, url } => write!(f, "Tab {tab} opened on {url}"),
            Self::TabClosed { tab } => write!(f, "Tab {tab} closed."),
            Self::Dialog(dialog) => dialog.fmt(f),
            Self::Download { path, .. } => write!(f, "Downloaded {}", path.display()),
            Self::DownloadFailed { url } => write!(f, "The download of {url} failed."),
            Self::FileChooser { .. } => {
                f.write_str("The page asked for a file. Use upload_file on the same target.")
            }
            Self::Denied { plugin: Some(plugin), message, .. } => write!(f, "Denied to {plugin}: {message}"),
            Self::Denied { message, .. } => write!(f, "Denied: {message}"),
            Self::Crashed { lost, whole_browser: true } => {
                write!(
                    f,
                    "The browser died, and starts afresh with the next action. Lost tabs: {}",
                    lost.join(", ")
                )
            }
            Self::Crashed { lost, .. } => {
                write!(f, "A tab crashed and was closed. Lost: {}", lost.join(", "))
            }
        }
    }
}
