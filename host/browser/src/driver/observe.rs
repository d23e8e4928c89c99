//! What changed on the page since the operator last saw it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::Value;
use serde_json::value::RawValue;
use similar::{Algorithm, ChangeTag};
use tabwright_registry::Code;

use super::snapshot::{BUDGET, Outline, ROOM, outline_request, size};
use super::turn::Turn;
use super::{Caller, Driver, Extent};
use crate::live::{Baseline, Document};
use crate::{Ability, Result};

/// A page also changes by its own timers, of which no event tells.
const LOOK_LIFE: Duration = Duration::from_millis(5);

/// The active tab after an action.
#[derive(Clone, Debug)]
pub struct Observation {
    /// Its id.
    pub tab: String,
    /// Its URL.
    pub url: String,
    /// Its title.
    pub title: String,
    /// What it shows.
    pub view: View,
}

/// A page's content, in the shortest form that tells all of it.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    /// A snapshot: the page is new, or most of it is.
    Full(String),
    /// The snapshot's lines that went (`- `) and came (`+ `).
    Diff(String),
    /// The snapshot is as it was.
    Unchanged,
    /// Why the page cannot be read just now.
    Unavailable(String),
}

impl Driver {
    /// Says whether [`observe`](Self::observe) will follow the next primitive, which then prepares for it.
    pub fn expect_observation(&self, follows: bool) {
        self.0.is_observed.store(follows && !self.0.scope.is_confined(), Ordering::Relaxed);
        self.0.has_looked.store(false, Ordering::Relaxed);
    }

    /// Looks at the active tab, and compares it with the last look or snapshot.
    pub async fn observe(&self) -> Result<Observation> {
        self.0.scope.require_operator("observe for the operator")?;
        self.run(Ability::Read, |turn| async move {
            let (title, view) = match turn.reread(None, || turn.look()).await {
                Ok(seen) => seen,
                Err(failure) if failure.code == Code::Crashed => return Err(failure),
                Err(failure) => (String::new(), View::Unavailable(failure.message)),
            };
            let state = turn.live.state();
            let (tab, url) =
                state.active_tab().map(|tab| (tab.id.clone(), tab.url.clone())).unwrap_or_default();
            Ok(Observation { tab, url: turn.redact(url), title, view })
        })
        .await
    }
}

impl Turn {
    /// The observation to bring along from a wait, if that is likely to be the last.
    pub fn early_look_request(&self, document: &Document, is_load: bool) -> Option<Value> {
        let Caller { is_observed, has_looked, .. } = &*self.caller;
        let is_wanted = is_observed.load(Ordering::Relaxed) && document.is_top();
        (is_wanted && (!has_looked.swap(true, Ordering::Relaxed) || is_load))
            .then(|| outline_request(None, Extent::Auto, ROOM))
    }

    /// The observation that a wait brought along, unless anything has happened since.
    pub fn take_early_look(&self, document: &Arc<Document>) -> Option<Box<RawValue>> {
        let look = self.live.state().early_look.take()?;
        let is_current = Arc::ptr_eq(&look.document, document)
            && self.channel.is_last_word(look.command)
            && look.at.elapsed() < LOOK_LIFE;
        is_current.then_some(look.outline)
    }

    async fn look(&self) -> Result<(String, View)> {
        let top = self.surveyed().await?;
        let mut outline = self.glance("observe", &top, None, Extent::Auto).await?;
        let title = self.redact(std::mem::take(&mut outline.facts.title)).chars().take(300).collect();
        let elsewhere = outline
            .facts
            .elsewhere
            .drain(..)
            .map(|text| format!("+ text [out of view]: {}", self.redact(text)));
        let elsewhere: Vec<String> = elsewhere.collect();
        let (lines, window) = (outline.lines.clone(), outline.window());
        let before = self
            .remember(&top, outline)
            .filter(|before| before.document == top.own_world.unique_id && before.window == window);
        let changes = before.map(|before| [changes(&before.lines, &lines), elsewhere].concat());
        let view = match changes {
            Some(changes) if changes.is_empty() => View::Unchanged,
            // On a small page a diff may be the longer of the two, and still says better what happened.
            Some(changes) if size(&changes) < size(&lines).clamp(1_000, BUDGET) => {
                View::Diff(changes.join("\n"))
            }
            _ => View::Full(lines.join("\n")),
        };
        Ok((title, view))
    }

    /// Makes an outline the one that the next is compared with, and returns the one before.
    pub fn remember(&self, top: &Arc<Document>, outline: Outline) -> Option<Baseline> {
        let baseline = Baseline {
            document: top.own_world.unique_id.clone(),
            window: outline.window(),
            lines: outline.lines,
        };
        self.live.state().baseline.replace(baseline)
    }
}

impl Outline {
    fn window(&self) -> Option<i64> {
        self.facts.partial.then_some(self.facts.scroll.above)
    }
}

fn changes(before: &[String], after: &[String]) -> Vec<String> {
    let edits = similar::capture_diff_slices(Algorithm::Myers, before, after);
    let changes = edits.iter().flat_map(|edit| edit.iter_changes(before, after));
    let line = |change: similar::Change<String>| {
        let content = change.value_ref().trim_start();
        let content = content.strip_prefix("- ").unwrap_or(content);
        (change.tag() != ChangeTag::Equal).then(|| format!("{} {content}", change.tag()))
    };
    changes.filter_map(line).collect()
}
