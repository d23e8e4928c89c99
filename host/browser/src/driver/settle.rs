//! Waiting for what an action caused.

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{BringToFrontParams, StopLoadingParams};
use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabwright_registry::{Code, Failure};
use tokio::time::Instant;

use super::call::start_call;
use super::turn::Turn;
use crate::Result;
use crate::live::{Document, Navigation, State};

/// How long a parsed page gets for its images, frames and first requests.
const LOAD_TIME: Duration = Duration::from_secs(2);
/// How long the browser may take to act on a page's request for a navigation, a tab or a download.
pub(super) const REACTION_TIME: Duration = Duration::from_millis(750);
/// On top of the page script's own cap, before the page counts as frozen.
const GRACE: Duration = Duration::from_secs(3);
/// Pages may redirect each other for ever.
const MOST_HOPS: usize = 12;
const STILL_BUSY: &str = "The page was still loading when the wait ended; use wait or snapshot to see more.";

/// Where a press landed.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Landed {
    Hit,
    Missed,
    Unseen,
}

#[derive(Deserialize)]
struct Settled<T> {
    settled: bool,
    landed: Option<Landed>,
    download: bool,
    withheld: Option<String>,
    read: Option<T>,
}

/// Whether a wait ended because of something that the action itself may well have meant to do.
pub(super) fn is_outcome(failure: &Failure) -> bool {
    matches!(failure.code, Code::Dialog | Code::Stale | Code::NotFound)
}

pub(super) fn unless_outcome<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(failure) if is_outcome(&failure) => Ok(None),
        result => result.map(Some),
    }
}

impl Turn {
    /// Waits until the work that the last input caused in a document is done.
    pub async fn quiet(&self, document: &Arc<Document>) -> Result<Option<Landed>> {
        self.quiet_within(self.timeouts().settle, None, document).await
    }

    /// Like `quiet`, and then reads something in the same round trip, unless its element or its page is gone.
    pub async fn quiet_then<T: DeserializeOwned>(
        &self,
        document: &Arc<Document>,
        name: &str,
        request: Value,
    ) -> Result<Option<T>> {
        let next = json!({ "name": name, "request": request });
        let settled = self.settle(self.timeouts().settle, None, document, next).await?;
        Ok(settled.filter(|_| !self.live.state().is_leaving(&self.tab)).and_then(|settled| settled.read))
    }

    async fn quiet_within(
        &self,
        cap: Duration,
        load_cap: Option<Duration>,
        document: &Arc<Document>,
    ) -> Result<Option<Landed>> {
        Ok(self.settle::<()>(cap, load_cap, document, Value::Null).await?.and_then(|settled| settled.landed))
    }

    async fn settle<T: DeserializeOwned>(
        &self,
        cap: Duration,
        load_cap: Option<Duration>,
        document: &Arc<Document>,
        next: Value,
    ) -> Result<Option<Settled<T>>> {
        let left =
            |time| self.after(time).saturating_duration_since(Instant::now()).mul_f32(0.95).as_millis();
        let patience = cap + load_cap.unwrap_or_default() + GRACE;
        let request = json!({ "cap": left(cap), "load_cap": load_cap.map(left), "next": next });
        let is_leaving = |state: &mut State| {
            (state.is_leaving(&document.frame) || state.is_leaving(&self.tab)).then_some(())
        };
        let settled: Option<Settled<T>> = tokio::select! {
            biased;
            settled = self.call_within(patience, document, "settle", request) => unless_outcome(settled)?,
            () = self.live.until(is_leaving) => None,
        };
        let Some(mut settled) = settled else { return Ok(None) };
        if !settled.settled {
            self.note(STILL_BUSY);
        }
        if let Some(url) = settled.withheld.take() {
            self.note(format!(
                "The page asked to open {} in another program, which was not done.",
                self.redact(url)
            ));
        }
        if settled.download {
            unless_outcome(self.download_begins(cap).await)?;
        }
        Ok(Some(settled))
    }

    pub async fn follow(&mut self) -> Result<()> {
        let mut settled: Vec<Arc<Document>> = Vec::new();
        let mut scripts_seen = self.started;
        // Frames and scripts may be advertisements, so all of them together get only so long.
        let mut extras_end = None;
        for _ in 0..MOST_HOPS {
            self.await_navigation().await?;
            if self.follow_popup().await? {
                continue;
            }
            let is_new = |document: &Arc<Document>| {
                document.created >= self.started && !settled.iter().any(|each| Arc::ptr_eq(each, document))
            };
            let new: Vec<_> = self
                .all_documents()
                .into_iter()
                .filter(is_new)
                .filter(|each| self.frame(&each.frame).is_some())
                .collect();
            settled.extend(new.iter().cloned());
            if let Some(top) = new.iter().find(|document| document.is_top()) {
                let began = Instant::now();
                // The read that follows needs a survey, which can be made meanwhile.
                let loaded = self.quiet_within(self.timeouts().settle, Some(LOAD_TIME), top);
                tokio::join!(self.surveyed(), loaded).1?;
                // The page's load covered its frames and scripts.
                (scripts_seen, extras_end) = (Instant::now(), Some(began + LOAD_TIME));
                settled.retain(|document| document.is_top());
                continue;
            }
            let end = *extras_end.get_or_insert_with(|| self.after(self.timeouts().settle));
            let left = end.saturating_duration_since(Instant::now()).min(LOAD_TIME);
            if left.is_zero() {
                break;
            }
            let loads: Vec<_> = new
                .iter()
                .map(|frame| tokio::time::timeout(left, self.quiet_within(left, Some(left), frame)))
                .collect();
            join_all(loads).await;
            let frames_moved = self.await_frames(self.after(left)).await?;
            if self.take_aborted_frames() {
                self.download_begins(REACTION_TIME).await?;
            }
            if !self.await_scripts(&mut scripts_seen, end).await? && !frames_moved && new.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Waits until the tab's own navigation, if there is one, has brought a document or has ended.
    pub async fn await_navigation(&self) -> Result<()> {
        let navigation =
            |state: &State| state.frames.get(&self.tab).and_then(|frame| frame.navigation.clone());
        let is_requested = |state: &mut State| matches!(navigation(state), Some(Navigation::Requested(_)));
        if self
            .until(self.after(REACTION_TIME), |state| (!is_requested(state)).then_some(()))
            .await?
            .is_none()
        {
            self.live.state().frames.entry(self.tab.clone()).and_modify(|frame| frame.navigation = None);
        }
        let has_arrived = |state: &mut State| {
            (navigation(state).is_none() && state.document(&self.tab).is_some()).then_some(())
        };
        if self.until(self.after(self.timeouts().navigation), has_arrived).await?.is_none() {
            return Err(self.give_up_navigation());
        }
        let ended_early = |state: &mut State| {
            let tab = state
                .tab_mut(&self.tab)
                .filter(|tab| tab.refusal.as_ref().is_none_or(|(at, _)| *at < self.started))?;
            tab.load_error.take_if(|(at, error)| *at >= self.started && error == "net::ERR_ABORTED")
        };
        // A navigation that turns into a download is called off first.
        if ended_early(&mut self.live.state()).is_some() && !self.live.state().is_leaving(&self.tab) {
            self.download_begins(REACTION_TIME).await?;
        }
        Ok(())
    }

    pub fn give_up_navigation(&self) -> Failure {
        self.channel.post(StopLoadingParams::default());
        Code::Timeout.because(format!(
            "the server did not answer within {:.0?}, so the navigation was stopped",
            self.started.elapsed()
        ))
    }

    /// Says whether any frame was on its way to a document.
    async fn await_frames(&self, end: Instant) -> Result<bool> {
        let is_moving = |navigation: &Navigation| match navigation {
            Navigation::Requested(at) => *at >= self.started && at.elapsed() < REACTION_TIME,
            Navigation::Started { at, .. } => *at >= self.started,
        };
        let any_moves = |state: &State| {
            let mut frames = state.frames.values().filter(|frame| frame.tab == self.tab);
            frames.any(|frame| {
                let lacks_document =
                    frame.document.is_none() && frame.arrived.is_some_and(|at| at >= self.started);
                lacks_document || frame.navigation.as_ref().is_some_and(is_moving)
            })
        };
        if !any_moves(&self.live.state()) {
            return Ok(false);
        }
        if self.until(end, |state| (!any_moves(state)).then_some(())).await?.is_none() {
            self.note(STILL_BUSY);
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether a frame inside the page had a navigation called off in this turn.
    fn take_aborted_frames(&self) -> bool {
        let mut state = self.live.state();
        let inner = state.frames.values_mut().filter(|frame| frame.tab == self.tab && frame.parent.is_some());
        inner.filter_map(|frame| frame.aborted.take()).max().is_some_and(|at| at >= self.started)
    }

    /// No hook can see `import()` or a script element load, and lazy routes come that way.
    async fn await_scripts(&self, seen: &mut Instant, end: Instant) -> Result<bool> {
        let since = *seen;
        let none_loading = |state: &mut State| {
            let tab = state.tab(&self.tab)?;
            tab.scripts
                .values()
                .all(|began| *began < since)
                .then_some(tab.last_script.is_some_and(|began| began >= since))
        };
        if self.until(end, none_loading).await? != Some(true) {
            return Ok(false);
        }
        *seen = Instant::now();
        if let Some(top) = self.frame(&self.tab) {
            drop(start_call(&top, "resume", json!({})));
            self.quiet_within(end.saturating_duration_since(Instant::now()), None, &top).await?;
        }
        Ok(true)
    }

    /// Moves to the tab that this one opened, and says whether there was one.
    async fn follow_popup(&mut self) -> Result<bool> {
        let request = self.live.state().tab(&self.tab).and_then(|tab| tab.window_request.clone());
        let Some((_, url)) = request.filter(|(at, _)| *at >= self.started) else { return Ok(false) };
        let opened = |state: &mut State| {
            let popup = state
                .tabs
                .iter()
                .rfind(|tab| tab.opened >= self.started && tab.opener.as_ref() == Some(&self.tab));
            let was_refused =
                state.tab(&self.tab)?.refusal.as_ref().is_some_and(|(at, _)| *at >= self.started);
            (popup.is_some() || was_refused).then(|| popup.map(|popup| popup.target.clone()))
        };
        let popup = self.until(self.after(REACTION_TIME), opened).await?.flatten();
        self.live.state().tab_mut(&self.tab).map(|tab| tab.window_request.take());
        let Some(popup) = popup.filter(|popup| self.move_to(popup.clone()).is_ok()) else { return Ok(false) };
        self.caller.opened.lock().push(popup);
        self.channel.post(BringToFrontParams::default());
        if url.starts_with("http") {
            let has_ended = |state: &mut State| {
                state.tab(&self.tab).filter(|tab| tab.committed || tab.load_error.is_some()).map(drop)
            };
            self.until(self.after(self.timeouts().navigation), has_ended).await?;
        }
        Ok(true)
    }

    async fn download_begins(&self, within: Duration) -> Result<()> {
        let has_begun = |state: &mut State| {
            let was_refused =
                state.tab(&self.tab)?.refusal.as_ref().is_some_and(|(at, _)| *at >= self.started);
            (was_refused
                || state.is_leaving(&self.tab)
                || state.downloads.iter().any(|each| each.began >= self.started))
            .then_some(())
        };
        self.until(self.after(within), has_begun).await.map(drop)
    }
}
