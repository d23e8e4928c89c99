//! The documents of a tab: which the scope covers, and how they hang together.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use chromiumoxide::cdp::browser_protocol::dom;
use chromiumoxide::cdp::js_protocol::runtime::{
    CallArgument, CallFunctionOnParams, ExecutionContextId, ReleaseObjectParams,
};
use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tabwright_registry::Code;

use super::call::{IMPATIENT, Remote, UNRESPONSIVE, start_call};
use super::resolve::Node;
use super::turn::Turn;
use crate::Result;
use crate::live::{Document, State};

/// A frame may embed itself without end.
pub(super) const DEEPEST_FRAME: usize = 10;
const MOST_SHADOW_ROOTS: i64 = 5_000;

/// Run on a node in the page's own world, this hands its shadow root over as the hook would have.
const REVEAL_ROOT: &str = "function (token) {
    const root = this.getRootNode();
    const range = new StaticRange({ startContainer: root, startOffset: 0, endContainer: root, endOffset: 0 });
    CSS.highlights.set(token, new Highlight(range));
    performance.dispatchEvent(new Event(token + 'root'));
}";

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

    /// The tab's document, once the page script has been told what only the protocol knows.
    pub async fn surveyed(&self) -> Result<Arc<Document>> {
        let top = self.top().await?;
        let documents = self.all_documents();
        let mut unlinked = Vec::new();
        {
            let state = self.live.state();
            self.obstacle(&state).map_or(Ok(()), Err)?;
            for (id, _) in state.frames.iter().filter(|(_, frame)| frame.tab == self.tab) {
                let parent = state.parent_of(id).filter(|parent| !parent.linked.lock().contains(id));
                unlinked.extend(parent.map(|parent| (parent.clone(), id.clone())));
            }
        }
        let mut unsearched: Vec<_> =
            documents.iter().filter(|each| !each.searched.load(Ordering::Relaxed)).collect();
        unsearched.sort_by_key(|document| document.channel().session.clone());
        unsearched.dedup_by_key(|document| document.channel().session.clone());
        let links: Vec<_> = unlinked.iter().map(|(parent, frame)| self.link(parent, frame)).collect();
        let searches: Vec<_> =
            unsearched.iter().map(|document| self.find_shadow_roots(document, &documents)).collect();
        // What fails here is only missing from the read, which meets the cause itself if that lasts.
        tokio::join!(join_all(links), join_all(searches));
        Ok(top)
    }

    /// Tells the page script which element shows a frame.
    async fn link(&self, parent: &Arc<Document>, frame: &str) -> Result<()> {
        let (channel, patience) = (parent.channel(), patience_for(parent));
        let owner = self
            .answer(channel.send(dom::GetFrameOwnerParams::new(frame.to_owned())), Some(parent), patience)
            .await?;
        let owner = dom::ResolveNodeParams {
            backend_node_id: Some(owner.backend_node_id),
            execution_context_id: Some(ExecutionContextId::new(parent.own_world.id)),
            ..Default::default()
        };
        self.call_on_node(parent, owner, "function (frame) { tabwright.link(this, frame); }", frame).await?;
        let state = self.live.state();
        let mut linked = parent.linked.lock();
        linked.retain(|frame| state.frames.contains_key(frame));
        linked.push(frame.to_owned());
        Ok(())
    }

    /// The parser makes shadow roots too, unseen by the hook, and so did scripts before we attached.
    /// One search covers all documents of a process.
    async fn find_shadow_roots(&self, document: &Arc<Document>, all: &[Arc<Document>]) -> Result<()> {
        let (channel, patience) = (document.channel(), patience_for(document));
        let sharing: Vec<_> = all.iter().filter(|each| each.channel().session == channel.session).collect();
        channel.post(dom::GetDocumentParams { depth: Some(0), pierce: None });
        let search = channel.send(dom::PerformSearchParams::new(":host > :first-child"));
        let counts: Vec<_> = sharing.iter().map(|each| start_call(each, "countRoots", json!({}))).collect();
        let search = self.answer(search, Some(document), patience).await?;
        let mut known = 0;
        for (each, count) in sharing.into_iter().zip(counts) {
            let count = self.answer(count, Some(each), patience).await?.result.value;
            let count: Option<Result<(i64, bool), ()>> =
                count.as_str().and_then(|json| serde_json::from_str(json).ok());
            let (roots, is_parsed) = count.and_then(Result::ok).unwrap_or_default();
            each.searched.store(is_parsed, Ordering::Relaxed);
            known += roots;
        }
        if search.result_count > known {
            let found = dom::GetSearchResultsParams::new(
                search.search_id,
                0,
                search.result_count.min(MOST_SHADOW_ROOTS),
            );
            let nodes = self.answer(channel.send(found), Some(document), patience).await?.node_ids;
            let token = &self.live.scripts.token;
            let node = |id| dom::ResolveNodeParams { node_id: Some(id), ..Default::default() };
            let reveals: Vec<_> = nodes
                .into_iter()
                .map(|id| self.call_on_node(document, node(id), REVEAL_ROOT, token))
                .collect();
            join_all(reveals).await;
        }
        channel.post(dom::DisableParams::default());
        Ok(())
    }

    async fn call_on_node(
        &self,
        document: &Arc<Document>,
        node: dom::ResolveNodeParams,
        source: &str,
        argument: &str,
    ) -> Result<()> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote,
        }
        let (channel, patience) = (document.channel(), patience_for(document));
        let resolved: Resolved = self.answer(channel.send_for(node), Some(document), patience).await?;
        let Some(object) = resolved.object.object_id else { return Ok(()) };
        let call = channel.send(CallFunctionOnParams {
            object_id: Some(object.clone().into()),
            arguments: Some(vec![CallArgument { value: Some(argument.into()), ..Default::default() }]),
            ..CallFunctionOnParams::new(source)
        });
        channel.post(ReleaseObjectParams::new(object));
        self.answer(call, Some(document), patience).await.map(drop)
    }
}

/// One frozen frame must not hold up the whole page.
pub(super) fn patience_for(document: &Document) -> std::time::Duration {
    if document.is_top() { UNRESPONSIVE } else { IMPATIENT }
}
