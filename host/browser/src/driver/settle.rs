//! Waiting for what an action caused, and saying what that was.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{BringToFrontParams, StopLoadingParams};
use chromiumoxide::cdp::browser_protocol::target::CloseTargetParams;
use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tabwright_registry::{Code, Failure};
use tokio::time::Instant;

use super::turn::{Turn, start_call};
use crate::live::{Document, Navigation, Progress, State};
use crate::{Dialog, Event, Result};

/// How long a parsed page gets for its images, frames and first requests.
const LOAD_TIME: Duration = Duration::from_secs(2);
/// How long the browser may take to act on a page's request for a navigation, a tab or a download.
const REACTION_TIME: Duration = Duration::from_millis(750);
/// On top of the page script's own cap, before the page counts as frozen.
const GRACE: Duration = Duration::from_secs(3);
/// Pages may redirect each other for ever.
const MOST_HOPS: usize = 12;
const STILL_BUSY: &str = "The page was still loading when the wait ended; use wait or snapshot to see more.";

/// What an input or a navigation led to, as far as the scope may see it.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The active tab's URL afterwards.
    pub url: String,
    /// Whether that is another URL or document than before.
    pub navigated: bool,
    /// The HTTP status of a new document.
    pub status: Option<u16>,
    /// A dialog that now waits for an answer.
    pub dialog: Option<Dialog>,
    /// The downloads that finished.
    pub downloads: Vec<PathBuf>,
    /// A tab that opened and is now the active one.
    pub opened_tab: Option<String>,
    /// The element acted on, as a snapshot names it.
    pub subject: Option<String>,
    /// Where the pointer was, in the viewport.
    pub point: Option<(f64, f64)>,
    /// What else the caller should know, as sentences.
    pub notes: Vec<String>,
}

/// Where a press landed.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Landed {
    Hit,
    Missed,
    Unseen,
}

#[derive(Deserialize)]
struct Settled {
    settled: bool,
    landed: Option<Landed>,
    download: bool,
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

    async fn quiet_within(
        &self,
        cap: Duration,
        load_cap: Option<Duration>,
        document: &Arc<Document>,
    ) -> Result<Option<Landed>> {
        let left =
            |time| self.after(time).saturating_duration_since(Instant::now()).mul_f32(0.95).as_millis();
        let patience = cap + load_cap.unwrap_or_default() + GRACE;
        let request = json!({ "cap": left(cap), "load_cap": load_cap.map(left) });
        let is_leaving = |state: &mut State| {
            (state.is_leaving(&document.frame) || state.is_leaving(&self.tab)).then_some(())
        };
        let settled: Option<Settled> = tokio::select! {
            biased;
            settled = self.call_within(patience, document, "settle", request) => unless_outcome(settled)?,
            () = self.live.until(is_leaving) => None,
        };
        let Some(Settled { settled, landed, download }) = settled else { return Ok(None) };
        if !settled {
            self.note(STILL_BUSY);
        }
        if download {
            unless_outcome(self.download_begins(cap).await)?;
        }
        Ok(landed)
    }

    /// Follows the navigations, tabs, scripts and downloads of this turn to their end, and reports.
    pub async fn finish(mut self, subject: Option<String>) -> Result<Effects> {
        let first_tab = self.tab.clone();
        unless_outcome(self.follow().await)?;
        self.await_downloads(&first_tab).await;
        self.close_unused_popup(&first_tab).await;

        let state = self.live.state();
        if let Some(failure) = self.obstacle(&state).filter(|failure| failure.code == Code::Crashed) {
            return Err(failure);
        }
        let refusals = [&first_tab, &self.tab].into_iter().filter_map(|tab| state.tab(tab)?.refusal.as_ref());
        if let Some((_, failure)) = refusals.into_iter().find(|(at, _)| *at >= self.started) {
            return Err(failure.clone());
        }
        let mut effects = Effects { subject, notes: self.notes.lock().clone(), ..Effects::default() };
        for download in self.downloads(&state, &first_tab) {
            match &download.progress {
                Progress::Saved(path) => effects.downloads.push(path.clone()),
                Progress::Running => {
                    effects.notes.push(format!("The download of {} is still running.", download.url))
                }
                Progress::Failed => {}
            }
        }
        let Some(tab) = state.tab(&self.tab).or(state.active_tab()) else { return Ok(effects) };
        let is_new = state.document(&tab.target).is_some_and(|document| document.created >= self.started);
        effects.navigated = is_new || tab.moved.is_some_and(|at| at >= self.started);
        effects.opened_tab = (tab.target != first_tab && tab.opened >= self.started).then(|| tab.id.clone());
        if self.scope().require_origin(tab.url.parse().ok().as_ref()).is_ok() {
            effects.url = self.redact(tab.url.clone());
            effects.status = tab.status.filter(|_| is_new);
            effects.dialog = tab
                .dialog
                .clone()
                .filter(|(_, frame)| self.may_touch(&state, frame).is_ok())
                .map(|(dialog, _)| dialog);
        }
        if let Some((_, error)) =
            tab.load_error.as_ref().filter(|(at, error)| *at >= self.started && error != "net::ERR_ABORTED")
        {
            effects.notes.push(format!("The page could not be loaded: {error}."));
        }
        drop(state);
        if let Some(tab) = self.live.state().tab_mut(&first_tab).filter(|tab| tab.chooser.is_some()) {
            tab.chooser = None;
            self.live.session.publish(Event::FileChooser { tab: tab.id.clone() });
        }
        Ok(effects)
    }

    async fn follow(&mut self) -> Result<()> {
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
                self.quiet_within(self.timeouts().settle, Some(LOAD_TIME), top).await?;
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
            frames.any(|frame| frame.navigation.as_ref().is_some_and(is_moving))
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

    /// A link may open a tab only to download in it. The caller is better off where it was.
    async fn close_unused_popup(&self, first_tab: &str) {
        let is_unused = |state: &State| {
            let is_empty = state
                .tab(&self.tab)
                .is_some_and(|tab| !tab.announced || tab.refusal.is_some() && !tab.committed);
            self.tab != first_tab && is_empty && !state.is_leaving(&self.tab)
        };
        if is_unused(&self.live.state()) {
            self.live.root.post(CloseTargetParams::new(self.tab.clone()));
            let _ = self.until(self.after(REACTION_TIME), |_| None::<()>).await;
        }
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

    fn downloads<'a>(
        &'a self,
        state: &'a State,
        first_tab: &'a str,
    ) -> impl Iterator<Item = &'a crate::live::Download> {
        state.downloads.iter().filter(move |download| {
            let is_here = download.tab.as_ref().is_none_or(|tab| tab == first_tab || *tab == self.tab);
            download.began >= self.started
                && is_here
                && self.scope().require_frame(download.origin.as_ref()).is_ok()
        })
    }

    async fn await_downloads(&self, first_tab: &str) {
        let all_done = |state: &mut State| {
            (state.closed || self.downloads(state, first_tab).all(|each| each.progress != Progress::Running))
                .then_some(())
        };
        let _ =
            tokio::time::timeout_at(self.after(self.timeouts().settle * 2), self.live.until(all_done)).await;
    }
}
