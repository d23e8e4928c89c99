//! The documents of a tab: which the scope covers, and how they hang together.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use chromiumoxide::cdp::browser_protocol::dom;
use chromiumoxide::cdp::js_protocol::runtime::{
    CallArgument, CallFunctionOnParams, ExecutionContextId, ReleaseObjectGroupParams,
};
use futures::future::join_all;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;
use tabwright_registry::Code;

use super::call::{IMPATIENT, Remote, UNRESPONSIVE, start_call};
use super::resolve::Node;
use super::turn::Turn;
use crate::Result;
use crate::live::{Document, State};

/// A frame may embed itself without end.
pub(super) const DEEPEST_FRAME: usize = 10;
const MOST_SHADOW_ROOTS: i64 = 20_000;

/// Run in the page's own world, this hands the nodes' shadow roots over as the hook would have.
const REVEAL_ROOTS: &str = "(token, ...nodes) => {
    const around = (root) => new StaticRange({ startContainer: root, startOffset: 0, endContainer: root, endOffset: 0 });
    CSS.highlights.set(token, new Highlight(...nodes.map((node) => around(node.getRootNode()))));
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
        self.call_on_nodes(parent, vec![owner], "(frame, owner) => tabwright.link(owner, frame)", frame)
            .await?;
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
        let is_parsed = self.ask::<bool>(document, "isParsed");
        let (search, is_parsed) = tokio::try_join!(self.answer(search, Some(document), patience), is_parsed)?;
        sharing.iter().for_each(|each| each.searched.store(is_parsed, Ordering::Relaxed));
        let counts: Vec<_> = sharing
            .iter()
            .filter(|_| search.result_count > 0)
            .map(|each| self.ask::<i64>(each, "countRoots"))
            .collect();
        if search.result_count > join_all(counts).await.into_iter().flatten().sum() {
            let found = dom::GetSearchResultsParams::new(
                search.search_id,
                0,
                search.result_count.min(MOST_SHADOW_ROOTS),
            );
            let nodes = self.answer(channel.send(found), Some(document), patience).await?.node_ids;
            let nodes = nodes
                .into_iter()
                .map(|id| dom::ResolveNodeParams { node_id: Some(id), ..Default::default() });
            self.call_on_nodes(document, nodes.collect(), REVEAL_ROOTS, &self.live.scripts.token).await?;
        }
        channel.post(dom::DisableParams::default());
        Ok(())
    }

    /// A question of our own, whose answer no caller sees, so the scope need not cover the document.
    async fn ask<T: DeserializeOwned + Default>(&self, document: &Arc<Document>, name: &str) -> Result<T> {
        let returned = self
            .answer(start_call(document, name, json!({})), Some(document), patience_for(document))
            .await?;
        let answer =
            serde_json::from_str::<Result<T, IgnoredAny>>(returned.result.value.as_str().unwrap_or_default());
        Ok(answer.ok().and_then(Result::ok).unwrap_or_default())
    }

    /// Calls a function with a text and some nodes, once for each document that the nodes are in.
    async fn call_on_nodes(
        &self,
        document: &Arc<Document>,
        nodes: Vec<dom::ResolveNodeParams>,
        source: &str,
        text: &str,
    ) -> Result<()> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote,
        }
        let (channel, patience) = (document.channel(), patience_for(document));
        let group = uuid::Uuid::new_v4().to_string();
        let resolve = |node| {
            channel
                .send_for::<Resolved, _>(dom::ResolveNodeParams { object_group: Some(group.clone()), ..node })
        };
        let mut objects = Vec::new();
        for reply in nodes.into_iter().map(resolve).collect::<Vec<_>>() {
            match self.answer(reply, Some(document), patience).await {
                Err(failure) if failure.code == Code::Timeout => return Err(failure),
                resolved => objects.extend(resolved.ok().and_then(|resolved| resolved.object.object_id)),
            }
        }
        // An object's id is its context's, a dot and a number.
        let context = |object: &String| object.rsplit_once('.').map(|(context, _)| context.to_owned());
        for objects in objects.chunk_by(|one, other| context(one) == context(other)) {
            let node = |object: &String| CallArgument {
                object_id: Some(object.clone().into()),
                ..Default::default()
            };
            let text = CallArgument { value: Some(text.into()), ..Default::default() };
            let call = CallFunctionOnParams {
                object_id: objects.first().cloned().map(Into::into),
                arguments: Some(std::iter::once(text).chain(objects.iter().map(node)).collect()),
                ..CallFunctionOnParams::new(source)
            };
            self.answer(channel.send(call), Some(document), patience).await?;
        }
        channel.post(ReleaseObjectGroupParams::new(group));
        Ok(())
    }
}

/// One frozen frame must not hold up the whole page.
pub(super) fn patience_for(document: &Document) -> std::time::Duration {
    if document.is_top() { UNRESPONSIVE } else { IMPATIENT }
}
