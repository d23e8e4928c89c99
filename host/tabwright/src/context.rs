//! What every action is given.

use std::sync::Arc;

use tabwright_browser::{Browser, Driver};
use tabwright_registry::Secrets;
use tokio::time::Instant;

use crate::{Config, Host, Registry, Session, Workspace};

/// How a running action is getting on.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// What it is doing.
    pub message: String,
    /// How far it is, from 0 to 1.
    pub fraction: Option<f32>,
}

/// Where a caller hears of [`Progress`].
pub type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// The session in which an action runs.
#[derive(Clone)]
pub struct Context {
    /// The browser's primitives, with the operator's rights, until the deadline.
    pub browser: Driver,
    /// When the action is stopped.
    pub deadline: Instant,
    pub(crate) session: Session,
    pub(crate) on_progress: Option<OnProgress>,
}

impl Context {
    /// The session's browser, from which to take a narrower scope.
    pub fn unscoped(&self) -> &Browser {
        self.session.browser()
    }

    /// The session's files.
    pub fn workspace(&self) -> &Workspace {
        self.session.workspace()
    }

    /// The host's settings.
    pub fn config(&self) -> &Config {
        self.host().config()
    }

    /// The operator's secrets.
    pub fn secrets(&self) -> &Secrets {
        self.host().secrets()
    }

    /// The session's actions.
    pub fn registry(&self) -> Registry {
        self.session.registry()
    }

    /// Tells the caller how the action is getting on, if the caller listens.
    pub fn progress(&self, message: &str, fraction: Option<f32>) {
        if let Some(listener) = &self.on_progress {
            listener(Progress { message: self.secrets().redact(message).into_owned(), fraction });
        }
    }

    pub(crate) fn host(&self) -> &Host {
        self.session.host()
    }
}
