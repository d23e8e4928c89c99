//! One primitive's access to one tab.

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::target::CloseTargetParams;
use parking_lot::Mutex;
use serde::Deserialize;
use tabwright_registry::{Code, Failure, OriginPattern, Secrets, quoted_whole};
use tokio::time::Instant;

use super::Caller;
use crate::cdp::{self, Channel};
use crate::live::{Document, Live, State};
use crate::{Result, Scope, Timeouts};

/// Kept back from the deadline, so that a wait which ends can still say what was in the way.
const MARGIN: Duration = Duration::from_millis(100);

/// Where the page script cut a text short.
const CUT: char = '\u{fdd0}';

pub(super) struct Turn {
    pub caller: Arc<Caller>,
    pub live: Arc<Live>,
    /// The tab's target id, which is also its main frame's id.
    pub tab: String,
    pub channel: Channel,
    pub started: Instant,
    /// What the result should mention.
    pub notes: Mutex<Vec<String>>,
    /// What to redact for this caller.
    pub secrets: Secrets,
}

/// Enough of an element to name it.
#[derive(Clone, Deserialize)]
pub(super) struct Brief {
    pub id: u32,
    role: String,
    name: String,
}

impl Turn {
    /// Takes the active tab, and opens one if it is gone or has crashed.
    pub async fn take(caller: Arc<Caller>, live: Arc<Live>) -> Result<Self> {
        let active = live.state().active_tab().map(|tab| (tab.target.clone(), tab.crashed));
        let tab = match active {
            Some((tab, false)) => tab,
            crashed => {
                let tab = live.open_tab().await?;
                crashed.inspect(|(crashed, _)| live.root.post(CloseTargetParams::new(crashed.clone())));
                tab
            }
        };
        let mut turn = Self {
            caller,
            channel: live.root.clone(),
            secrets: live.session.options.secrets.clone(),
            live,
            tab: String::new(),
            started: Instant::now(),
            notes: Mutex::default(),
        };
        turn.move_to(tab)?;
        turn.narrow_secrets();
        Ok(turn)
    }

    /// For a plugin, keeps the secrets of its origins and of the frames that it can reach now.
    fn narrow_secrets(&mut self) {
        let Some(grant) = self.scope().grant.as_ref().filter(|_| !self.secrets.is_empty()) else { return };
        let reached = self.all_documents().into_iter().filter(|each| self.frame(&each.frame).is_some());
        let frames = reached.filter_map(|document| OriginPattern::of(document.origin()?));
        let named = grant.origins.iter().chain(grant.embedded.iter().filter(|each| !each.is_broad()));
        self.secrets = self.secrets.known_to(&named.cloned().chain(frames).collect::<Vec<_>>());
    }

    pub fn move_to(&mut self, target: String) -> Result<()> {
        let mut state = self.live.state();
        self.channel = state.tab(&target).ok_or_else(tab_closed)?.channel.clone();
        state.active = Some(target.clone());
        self.tab = target;
        Ok(())
    }

    pub fn scope(&self) -> &Scope {
        &self.caller.scope
    }

    pub fn timeouts(&self) -> Timeouts {
        self.live.session.options.timeouts
    }

    /// The end of a wait that starts now.
    pub fn after(&self, time: Duration) -> Instant {
        let last = self.scope().deadline - MARGIN;
        Instant::now().checked_add(time).map_or(last, |end| end.min(last))
    }

    /// Text from the page, fit to be shown.
    pub fn redact(&self, mut text: String) -> String {
        if text.contains(CUT) {
            let parts = text.split_inclusive(CUT).map(|part| match part.strip_suffix(CUT) {
                Some(start) => self.secrets.redact_start(start) + "…",
                None => part.to_owned(),
            });
            text = parts.collect();
        }
        self.secrets.redact_in_place(&mut text);
        text
    }

    pub fn note(&self, note: impl Into<String>) {
        let (note, mut notes) = (note.into(), self.notes.lock());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn reference(&self, document: &Document, id: u32) -> u32 {
        document.reference(id, &self.live.session.next_ref)
    }

    /// An element as a snapshot would show it: `button "Save" [ref=e12]`.
    pub fn describe(&self, document: &Document, brief: &Brief) -> String {
        let name = Some(&brief.name).filter(|name| !name.is_empty());
        let name =
            name.map(|name| format!(" {}", quoted_whole(&self.redact(name.clone())))).unwrap_or_default();
        format!("{}{name} [ref=e{}]", self.redact(brief.role.clone()), self.reference(document, brief.id))
    }

    /// What keeps the tab from answering, if anything does.
    pub fn obstacle(&self, state: &State) -> Option<Failure> {
        match state.tab(&self.tab) {
            _ if state.closed => Some(cdp::Error::Closed.into()),
            None => Some(tab_closed()),
            Some(tab) if tab.crashed => {
                Some(Code::Crashed.because("the tab crashed; the next action gets a new, empty one"))
            }
            Some(tab) => tab.dialog.as_ref().map(|(dialog, frame)| match self.may_touch(state, frame) {
                Ok(()) => Code::Dialog.because(format!("The page is blocked. {dialog}")),
                Err(_) => Code::Dialog.because("the page is blocked by a dialog from another origin"),
            }),
        }
    }

    /// Waits for the state to give an answer, unless the tab stops working or the time is up.
    pub async fn until<T>(
        &self,
        end: Instant,
        mut answer: impl FnMut(&mut State) -> Option<T>,
    ) -> Result<Option<T>> {
        let outcome =
            self.live.until(|state| answer(state).map(Ok).or_else(|| self.obstacle(state).map(Err)));
        tokio::time::timeout_at(end, outcome).await.ok().transpose()
    }
}

fn tab_closed() -> Failure {
    Code::NotFound.because("the tab was closed; see tabs for those that are left")
}
