//! The documents of a tab: which the scope covers, and how they hang together.

use std::sync::Arc;

use futures::future::join_all;
use serde_json::json;
use tabwright_registry::Code;

use super::call::{IMPATIENT, UNRESPONSIVE};
use super::resolve::Node;
use super::turn::Turn;
use crate::Result;
use crate::live::{Document, State};

/// A frame may embed itself without end.
pub(super) const DEEPEST_FRAME: usize = 10;
/// A document to search, or the part of it under one element.
pub(super) struct Area {
    pub document: Arc<Document>,
    pub within: Option<u32>,
    pub is_shown: bool,
}

impl Turn {
    /// Checks a frame, and every frame above it, against the scope.
    pub fn may_touch(&self, state: &State, frame: &str) -> Result<()> {
        if !self.scope().is_confined() {
            return Ok(());
        }
        let origin = state.document(frame).and_then(|document| document.origin());
        match state.frames.get(frame).and_then(|frame| frame.parent.as_ref()) {
            Some(parent) => self.may_touch(state, parent).and_then(|()| self.scope().require_frame(origin)),
            None if frame == self.tab => self.scope().require_origin(origin),
            None => Err(Code::Denied.because("a plugin cannot reach into another tab")),
        }
    }

    pub fn check_document(&self, state: &State, document: &Document) -> Result<()> {
        if !state.is_current(document) {
            return Err(Code::Stale.because("the page navigated meanwhile; take a snapshot"));
        }
        self.may_touch(state, &document.frame)
    }

    /// The tab's own document.
    pub async fn top(&self) -> Result<Arc<Document>> {
        let document =
            self.until(self.after(UNRESPONSIVE), |state| state.document(&self.tab).cloned()).await?;
        let document = document
            .ok_or_else(|| Code::Timeout.because("the tab has no page yet; wait, or navigate elsewhere"))?;
        self.check_document(&self.live.state(), &document)?;
        Ok(document)
    }

    /// A frame's document, if it has one and the scope covers it.
    pub fn frame(&self, frame: &str) -> Option<Arc<Document>> {
        let state = self.live.state();
        state.document(frame).filter(|_| self.may_touch(&state, frame).is_ok()).cloned()
    }

    /// Like `frame`, for a primitive that cannot do without it.
    pub fn enter(&self, frame: &str) -> Result<Arc<Document>> {
        let state = self.live.state();
        let document =
            state.document(frame).ok_or_else(|| Code::Stale.because("the frame has not loaded"))?;
        self.may_touch(&state, frame).map(|()| document.clone())
    }

    /// Every document of the tab, covered by the scope or not.
    pub fn all_documents(&self) -> Vec<Arc<Document>> {
        self.live.state().documents().filter(|document| document.tab == self.tab).cloned().collect()
    }

    /// The documents above one, nearest first.
    pub fn documents_above(&self, document: &Arc<Document>) -> Vec<Arc<Document>> {
        let state = self.live.state();
        std::iter::successors(state.parent_of(&document.frame), |each| state.parent_of(&each.frame))
            .cloned()
            .collect()
    }

    /// The page or one element, and then the frames inside it that the scope covers.
    pub async fn areas(&self, within: Option<&Node>) -> Result<Vec<Area>> {
        let top = self.surveyed().await?;
        let document = within.map_or(top, |node| node.document.clone());
        let mut areas = vec![Area { document, within: within.map(|node| node.id), is_shown: true }];
        let mut level = 0..1;
        for _ in 0..DEEPEST_FRAME {
            let below: Vec<_> = areas[level.clone()].iter().map(|area| self.areas_below(area)).collect();
            let below = join_all(below).await;
            areas.extend(below.into_iter().flatten());
            level = level.end..areas.len();
        }
        Ok(areas)
    }

    async fn areas_below(&self, area: &Area) -> Vec<Area> {
        if area.document.linked.lock().is_empty() {
            return Vec::new();
        }
        let frames = self.call_within(
            patience_for(&area.document),
            &area.document,
            "frames",
            json!({ "within": area.within }),
        );
        let frames: Vec<(String, bool)> = frames.await.unwrap_or_default();
        let below = |(frame, is_shown): (String, bool)| {
            Some(Area { document: self.frame(&frame)?, within: None, is_shown: is_shown && area.is_shown })
        };
        frames.into_iter().filter_map(below).collect()
    }
}

/// One frozen frame must not hold up the whole page.
pub(super) fn patience_for(document: &Document) -> std::time::Duration {
    if document.is_top() { UNRESPONSIVE } else { IMPATIENT }
}
