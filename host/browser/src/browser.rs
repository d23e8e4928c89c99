//! A session: one browser, started when first needed and again when it has died.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;
use tokio::sync::broadcast;
use url::Url;

use crate::live::Live;
use crate::{Driver, Event, Options, Result, Scope};

/// One isolated browser session. Clones share it, and the browser ends with the last of them.
#[derive(Clone)]
pub struct Browser(Arc<Inner>);

struct Inner {
    session: Arc<Session>,
    live: Mutex<Option<Arc<Live>>>,
    starting: tokio::sync::Mutex<()>,
}

/// What outlasts a restart. The counters do, so that no ref or tab id is ever given twice.
pub(crate) struct Session {
    pub options: Options,
    pub events: broadcast::Sender<Event>,
    pub next_ref: AtomicU32,
    pub next_tab: AtomicU32,
}

impl Session {
    pub fn publish(&self, event: Event) {
        // Having no subscriber is fine.
        let _ = self.events.send(event);
    }

    pub fn redact(&self, mut text: String) -> String {
        self.options.secrets.redact_in_place(&mut text);
        text
    }
}

impl Browser {
    /// A session. Nothing starts until its first primitive.
    pub fn new(options: Options) -> Self {
        let events = broadcast::Sender::new(256);
        let session = Arc::new(Session { options, events, next_ref: 1.into(), next_tab: 1.into() });
        Self(Arc::new(Inner { session, live: Mutex::default(), starting: tokio::sync::Mutex::default() }))
    }

    /// The primitives, within a scope.
    pub fn scoped(&self, scope: Scope) -> Driver {
        Driver::new(self.clone(), scope)
    }

    /// The events from now on.
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.0.session.events.subscribe()
    }

    /// Puts an event on the session's bus.
    pub fn publish(&self, event: Event) {
        self.0.session.publish(event);
    }

    /// The settings that the session was made with.
    pub fn options(&self) -> &Options {
        &self.0.session.options
    }

    /// The active tab's URL, as last reported. It starts nothing, and is not redacted.
    pub fn url(&self) -> Option<Url> {
        self.running()?.state().active_tab()?.url.parse().ok()
    }

    /// The active tab's id.
    pub fn tab(&self) -> Option<String> {
        Some(self.running()?.state().active_tab()?.id.clone())
    }

    /// Ends the browser that we started, or closes our own tabs in one that we attached to.
    pub async fn close(&self) {
        let live = self.0.live.lock().take();
        if let Some(live) = live {
            live.close().await;
        }
    }

    /// Resolves when no tab is left.
    pub async fn closed(&self) {
        if let Some(live) = self.running() {
            live.until(|state| (state.closed || state.tabs.is_empty()).then_some(())).await;
        }
    }

    fn running(&self) -> Option<Arc<Live>> {
        self.0.live.lock().clone().filter(|live| !live.state().closed)
    }

    pub(crate) async fn live(&self) -> Result<Arc<Live>> {
        let _alone = self.0.starting.lock().await;
        if let Some(live) = self.running() {
            return Ok(live);
        }
        // A dead browser still holds its profile's lock.
        self.close().await;
        let live = Live::start(self.0.session.clone()).await?;
        *self.0.live.lock() = Some(live.clone());
        Ok(live)
    }
}
