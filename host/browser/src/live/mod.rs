//! A running browser, and what we know of it from its events.

mod attach;
mod console;
mod dialogs;
mod document;
mod downloads;
mod fence;
mod frames;
mod script;
mod state;

use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::{BrowserContextId, CloseParams};
use chromiumoxide::cdp::browser_protocol::target::{CloseTargetParams, CreateBrowserContextParams};
use futures::StreamExt;
use futures::stream::BoxStream;
use parking_lot::{Mutex, MutexGuard};
use tabwright_registry::Code;
use tokio::sync::Notify;
use tokio::time::timeout;

pub(crate) use self::document::Document;
pub(crate) use self::downloads::{Download, Progress};
use self::script::Scripts;
pub(crate) use self::script::called;
pub(crate) use self::state::{Baseline, EarlyLook, Frame, Navigation, State, Tab};
use crate::browser::Session;
use crate::cdp::{self, Channel, Notice, transport};
use crate::process::{self, Process};
use crate::{Event, Result};

const START_TIME: Duration = Duration::from_secs(20);
const CLOSE_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Live {
    pub session: Arc<Session>,
    pub root: Channel,
    pub scripts: Scripts,
    /// Our own browser context in a browser that we share.
    context: OnceLock<BrowserContextId>,
    state: Mutex<State>,
    changed: Notify,
    process: Mutex<Option<Process>>,
}

impl Live {
    pub async fn start(session: Arc<Session>) -> Result<Arc<Self>> {
        let silent =
            || Code::Timeout.because(format!("the browser did not answer within {} s", START_TIME.as_secs()));
        let (process, transport) = match &session.options.attach {
            Some(endpoint) => (
                None,
                timeout(START_TIME, transport::over_websocket(endpoint)).await.map_err(|_| silent())??,
            ),
            None => {
                Process::start(&session.options).map(|(process, transport)| (Some(process), transport))?
            }
        };
        let live = Arc::new(Self {
            root: Channel::new(transport.outgoing, !session.options.secrets.is_empty()),
            session,
            scripts: Scripts::new(),
            context: OnceLock::new(),
            state: Mutex::default(),
            changed: Notify::new(),
            process: Mutex::new(process),
        });
        tokio::spawn(listen(Arc::downgrade(&live), transport.incoming));
        match timeout(START_TIME, live.configure()).await.unwrap_or_else(|_| Err(silent())) {
            Ok(()) => Ok(live),
            Err(failure) if failure.code == Code::Io => Err(failure),
            Err(failure) => Err(live.process.lock().as_ref().map_or(failure, Process::start_failure)),
        }
    }

    async fn configure(&self) -> Result<()> {
        let options = &self.session.options;
        if options.attach.as_ref().is_some_and(|endpoint| endpoint.isolated) {
            let allowlist = Some(&options.allowlist).filter(|allowlist| !allowlist.is_empty());
            let context = CreateBrowserContextParams {
                dispose_on_detach: Some(true),
                proxy_server: allowlist.map(|_| process::NO_PROXY_SERVER.to_owned()),
                proxy_bypass_list: allowlist.map(|allowlist| process::bypass_list(allowlist)),
                ..Default::default()
            };
            let _ = self.context.set(self.root.send(context).await?.browser_context_id);
        }
        tokio::try_join!(self.enforce_allowlist(), self.route_downloads(), self.attach_to_tabs())?;
        Ok(())
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Waits until the state gives an answer.
    pub async fn until<T>(&self, mut answer: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(answer) = answer(&mut self.state()) {
                return answer;
            }
            changed.await;
        }
    }

    /// Whether a person may be using this browser too.
    pub fn is_shared(&self) -> bool {
        let options = &self.session.options;
        options.attach.as_ref().map_or(options.headed, |endpoint| !endpoint.isolated)
    }

    pub async fn close(&self) {
        let was_closed = std::mem::replace(&mut self.state().closed, true);
        let process = self.process.lock().take();
        match process {
            Some(mut process) if process.keeps_profile() && !was_closed => {
                self.root.post(CloseParams::default());
                process.exit_within(CLOSE_TIME).await;
            }
            Some(process) => drop(tokio::task::spawn_blocking(|| drop(process)).await),
            None => {
                let close = |tab: &Tab| self.root.send(CloseTargetParams::new(tab.target.clone()));
                let closing: Vec<_> = self.state().tabs.iter().filter(|tab| tab.ours).map(close).collect();
                let _ = timeout(CLOSE_TIME, futures::future::join_all(closing)).await;
            }
        }
        self.discard_partial_downloads();
        self.root.close();
        self.changed.notify_waiters();
    }

    fn on_notice(self: &Arc<Self>, notice: &Notice) {
        let handlers = [
            Self::on_target_event,
            Self::on_frame_event,
            Self::on_dialog_event,
            Self::on_console_event,
            Self::on_download_event,
            Self::on_request_event,
        ];
        let mut state = self.state();
        for handler in handlers {
            // An event that names a tab or frame we do not know, or has a shape we do not, is of no use.
            let _ = handler(self, &mut state, notice);
        }
        drop(state);
        self.changed.notify_waiters();
    }

    fn on_disconnect(&self) {
        let mut state = self.state();
        if !std::mem::replace(&mut state.closed, true) && !state.tabs.is_empty() {
            let lost = state.tabs.iter().map(|tab| self.session.redact(tab.url.clone())).collect();
            self.session.publish(Event::Crashed { lost, whole_browser: true });
        }
        drop(state);
        self.root.close();
        self.changed.notify_waiters();
    }
}

/// Events are applied here, in order, so a caller that gets an answer also sees all that came before it.
async fn listen(live: Weak<Live>, mut incoming: BoxStream<'static, Vec<u8>>) {
    while let Some(message) = incoming.next().await {
        let Some(live) = live.upgrade() else { return };
        if let Some(notice) = live.root.receive(&message) {
            live.on_notice(&notice);
        }
    }
    if let Some(live) = live.upgrade() {
        live.on_disconnect();
    }
}

impl Notice<'_> {
    /// The few fields that a handler needs, so that a newer browser's events still read.
    fn read<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        cdp::parse(self.params.get()).ok()
    }
}
