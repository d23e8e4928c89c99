//! What an action led to.

use std::path::PathBuf;

use chromiumoxide::cdp::browser_protocol::target::CloseTargetParams;
use tabwright_registry::Code;

use super::follow::REACTION_TIME;
use super::settle::unless_outcome;
use super::turn::Turn;
use crate::live::{Progress, State};
use crate::{Dialog, Event, Result};

/// The browser does not say which.
pub(super) const BROKEN_DOWNLOAD: &str =
    "the connection broke, or the workspace is full or cannot be written";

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

impl Turn {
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
                Progress::Failed => {
                    effects.notes.push(format!("The download of {} failed: {BROKEN_DOWNLOAD}.", download.url))
                }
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
        if let Some((_, error)) = tab.load_error.as_ref().filter(|(at, _)| *at >= self.started) {
            effects.notes.push(format!("The page could not be loaded: {error}."));
        }
        drop(state);
        if let Some(tab) = self.live.state().tab_mut(&first_tab).filter(|tab| tab.chooser.is_some()) {
            tab.chooser = None;
            self.live.session.publish(Event::FileChooser { tab: tab.id.clone() });
        }
        Ok(effects)
    }

    /// A link may open a tab only to download in it. The caller is better off where it was.
    async fn close_unused_popup(&self, first_tab: &str) {
        let is_unused = |state: &State| {
            let is_empty = state
                .tab(&self.tab)
                .is_some_and(|tab| !tab.announced || tab.refusal.is_some() && tab.url == "about:blank");
            self.tab != first_tab && is_empty && !state.is_leaving(&self.tab)
        };
        if is_unused(&self.live.state()) {
            self.live.root.post(CloseTargetParams::new(self.tab.clone()));
            let _ = self.until(self.after(REACTION_TIME), |_| None::<()>).await;
        }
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
