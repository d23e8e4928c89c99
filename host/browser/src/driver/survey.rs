//! Telling the page script what only the protocol knows: which element shows a frame, and closed shadow roots.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use chromiumoxide::cdp::browser_protocol::dom;
use chromiumoxide::cdp::js_protocol::runtime::{
    CallArgument, CallFunctionOnParams, ExecutionContextId, ReleaseObjectGroupParams,
};
use futures::future::{FutureExt, join_all};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;
use tabwright_registry::Code;

use super::call::{Remote, start_call};
use super::frames::patience_for;
use super::turn::Turn;
use crate::Result;
use crate::live::{Document, called};

const MOST_SHADOW_ROOTS: i64 = 20_000;

impl Turn {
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
        let links: Vec<_> = unlinked.iter().map(|(parent, frame)| self.link(parent, frame)).collect();
        let searches: Vec<_> = unsearched
            .chunk_by(|one, other| one.channel().session == other.channel().session)
            .map(|unsearched| self.find_shadow_roots(unsearched, &documents))
            .collect();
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
    async fn find_shadow_roots(&self, unsearched: &[&Arc<Document>], all: &[Arc<Document>]) -> Result<()> {
        let Some(document) = unsearched.first() else { return Ok(()) };
        let (channel, patience) = (document.channel(), patience_for(document));
        // Asked before the search, or the parser could add a root and finish between the two.
        let parsed: Vec<_> = unsearched.iter().map(|each| self.ask::<bool>(each, "isParsed")).collect();
        channel.post(dom::GetDocumentParams { depth: Some(0), pierce: None });
        let search = channel.send(dom::PerformSearchParams::new(":host > :first-child"));
        let (search, parsed) = tokio::join!(self.answer(search, Some(document), patience), join_all(parsed));
        let search = search?;
        let counts: Vec<_> = all
            .iter()
            .filter(|each| search.result_count > 0 && each.channel().session == channel.session)
            .map(|each| self.ask::<i64>(each, "countRoots"))
            .collect();
        if search.result_count != join_all(counts).await.into_iter().sum::<i64>() {
            let found = dom::GetSearchResultsParams::new(
                search.search_id,
                0,
                search.result_count.min(MOST_SHADOW_ROOTS),
            );
            let nodes = self.answer(channel.send(found), Some(document), patience).await?.node_ids;
            let nodes = nodes
                .into_iter()
                .map(|id| dom::ResolveNodeParams { node_id: Some(id), ..Default::default() });
            self.call_on_nodes(document, nodes.collect(), &called!("roots"), &self.live.scripts.token)
                .await?;
        }
        channel.post(dom::DisableParams::default());
        for (each, is_parsed) in unsearched.iter().zip(parsed) {
            each.searched.store(is_parsed, Ordering::Relaxed);
        }
        Ok(())
    }

    /// A question of our own, sent at once. No caller sees the answer, so the scope need not cover the document.
    fn ask<T>(&self, document: &Arc<Document>, name: &str) -> impl Future<Output = T>
    where
        T: DeserializeOwned + Default,
    {
        let reply = start_call(document, name, json!({}));
        self.answer(reply, Some(document), patience_for(document)).map(|returned| {
            let read = |json: &str| serde_json::from_str::<Result<T, IgnoredAny>>(json).ok()?.ok();
            returned.ok().and_then(|returned| read(returned.result.value.as_str()?)).unwrap_or_default()
        })
    }

    /// Calls a function with a text and some nodes, once for each document that the nodes are in.
    /// It fails at the end if a node was missing: the browser forgets them all as a page finishes loading.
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
        let (mut objects, mut outcome) = (Vec::new(), Ok(()));
        for reply in nodes.into_iter().map(resolve).collect::<Vec<_>>() {
            match self.answer(reply, Some(document), patience).await {
                Err(failure) if failure.code == Code::Timeout => return Err(failure),
                Err(failure) => outcome = Err(failure),
                Ok(resolved) => objects.extend(resolved.object.object_id),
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
        outcome
    }
}
