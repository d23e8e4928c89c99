//! Following an action to where it leads: other documents, frames, tabs, scripts and downloads.

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{BringToFrontParams, StopLoadingParams};
use futures::future::join_all;
use serde_json::json;
use tabwright_registry::{Code, Failure};
use tokio::time::Instant;

use super::call::start_call;
use super::settle::STILL_BUSY;
use super::turn::Turn;
use crate::Result;
use crate::live::{Document, Frame, Navigation, State, Tab};

/// How long a parsed page gets for its images, frames and first requests.
const LOAD_TIME: Duration = Duration::from_secs(2);
/// How long the browser may take to act on a page's request for a navigation, a tab or a download.
pub(super) const REACTION_TIME: Duration = Duration::from_millis(750);
/// Pages may redirect each other for ever.
const MOST_HOPS: usize = 12;

impl Turn {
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
                // The page's load covered its frames.
                extras_end = Some(began + LOAD_TIME);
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
            self.await_diverted(|frame| frame.parent.is_some()).await?;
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
        self.await_diverted(|frame| frame.parent.is_none()).await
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

    /// A navigation that turns into a download is called off first, so in that case one may be about to begin.
    async fn await_diverted(&self, is_meant: impl Fn(&Frame) -> bool) -> Result<()> {
        let aborted = {
            let mut state = self.live.state();
            let frames = state.frames.values_mut().filter(|frame| frame.tab == self.tab && is_meant(frame));
            frames.filter_map(|frame| frame.aborted.take()).max()
        };
        match aborted {
            Some(at) if at >= self.started => self.download_begins(REACTION_TIME).await,
            _ => Ok(()),
        }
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
            let was_refused = self.was_refused(state.tab(&self.tab)?);
            (popup.is_some() || was_refused).then(|| popup.map(|popup| popup.target.clone()))
        };
        let popup = self.until(self.after(REACTION_TIME), opened).await?.flatten();
        self.live.state().tab_mut(&self.tab).map(|tab| tab.window_request.take());
        let Some(popup) = popup.filter(|popup| self.move_to(popup.clone()).is_ok()) else { return Ok(false) };
        self.caller.opened.lock().push(popup);
        self.channel.post(BringToFrontParams::default());
        if url.starts_with("http") {
            let has_ended = |state: &mut State| {
                let was_aborted = state.frames.get(&self.tab)?.aborted.is_some();
                state
                    .tab(&self.tab)
                    .filter(|tab| tab.committed || tab.load_error.is_some() || was_aborted)
                    .map(drop)
            };
            self.until(self.after(self.timeouts().navigation), has_ended).await?;
        }
        Ok(true)
    }

    fn was_refused(&self, tab: &Tab) -> bool {
        tab.refusal.as_ref().is_some_and(|(at, _)| *at >= self.started)
    }

    pub async fn download_begins(&self, within: Duration) -> Result<()> {
        let has_begun = |state: &mut State| {
            let was_refused = self.was_refused(state.tab(&self.tab)?);
            (was_refused
                || state.is_leaving(&self.tab)
                || state.downloads.iter().any(|each| each.began >= self.started))
            .then_some(())
        };
        self.until(self.after(within), has_begun).await.map(drop)
    }
}
