//! The primitives. Each takes a [`Turn`] on the active tab, which is where its scope is checked.

mod address;
mod call;
mod capture;
mod choices;
mod cookies;
mod dialog;
mod drag;
mod effects;
mod evaluate;
mod fields;
mod find;
mod follow;
mod frames;
mod keyboard;
mod navigation;
mod observe;
mod page_tools;
mod pickers;
mod pointer;
mod read;
mod resolve;
mod retry;
mod scroll;
mod settle;
mod snapshot;
mod survey;
mod tabs;
mod turn;
mod typing;
mod upload;
mod wait;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tabwright_registry::Code;

pub use self::capture::{Capture, Captured, Pdf};
pub use self::choices::Choice;
pub use self::cookies::Credentials;
pub use self::drag::Dragged;
pub use self::effects::Effects;
pub use self::evaluate::Evaluated;
pub use self::find::{Column, Element, Found, Row};
pub use self::observe::{Observation, View};
pub use self::page_tools::PageTool;
pub use self::pointer::{Button, Click};
pub use self::read::{Format, Location};
pub use self::scroll::{Distance, OutOfView, Scrolled};
pub use self::snapshot::{Extent, SnapshotRequest};
pub use self::tabs::TabInfo;
use self::turn::Turn;
pub use self::typing::Fill;
use crate::live::Live;
use crate::{Ability, Browser, Result, Scope};

/// The browser as one caller may use it. Every primitive can be dropped midway, and ends by the deadline.
#[derive(Clone)]
pub struct Driver(Arc<Caller>);

struct Caller {
    browser: Browser,
    scope: Scope,
    /// The tabs that this caller opened, the last on top.
    opened: Mutex<Vec<String>>,
    /// The browser in which it raised a fence.
    fenced: Mutex<Weak<Live>>,
    /// Whether an observation follows its work.
    is_observed: AtomicBool,
    /// Whether a wait has brought one along already. Only the first does, as more might all be wasted.
    has_looked: AtomicBool,
}

impl Drop for Caller {
    fn drop(&mut self) {
        if let (Some(grant), Some(live)) = (&self.scope.grant, self.fenced.get_mut().upgrade()) {
            live.start_aftermath(&grant.plugin);
        }
    }
}

impl Driver {
    pub(crate) fn new(browser: Browser, scope: Scope) -> Self {
        let (opened, fenced, is_observed, has_looked) = Default::default();
        Self(Arc::new(Caller { browser, scope, opened, fenced, is_observed, has_looked }))
    }

    /// Runs a primitive: checks the ability, finds the tab, fences it, and keeps the deadline.
    async fn run<T, F>(&self, ability: Ability, primitive: impl FnOnce(Turn) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let Caller { browser, scope, fenced, .. } = &*self.0;
        scope.require(ability)?;
        let work = Box::pin(async {
            let turn = Turn::take(self.0.clone(), browser.live().await?).await?;
            if matches!(ability, Ability::Input | Ability::Navigate | Ability::Script) {
                *fenced.lock() = Arc::downgrade(&turn.live);
                turn.live.fence_for(scope, &turn.tab).await?;
            }
            // A failure repeats its caller's words. Redacting those would let a mere reader test guesses.
            let secrets = (ability != Ability::Read || !scope.is_confined()).then(|| turn.secrets.clone());
            primitive(turn).await.map_err(|mut failure| {
                secrets.map(|secrets| secrets.redact_in_place(&mut failure.message));
                failure
            })
        });
        let late =
            || Code::Timeout.because("the action ran out of time; take a snapshot to see how far it got");
        tokio::time::timeout_at(scope.deadline, work).await.unwrap_or_else(|_| Err(late()))
    }
}
