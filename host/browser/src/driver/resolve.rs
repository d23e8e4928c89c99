//! From a target to the one element that it means.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabwright_registry::Code;

use super::frames::{Area, DEEPEST_FRAME, patience_for};
use super::turn::{Brief, Turn};
use crate::live::Document;
use crate::target::{Form, Point, Query};
use crate::{Result, Target};

const LISTED_MATCHES: usize = 8;

/// An element, by the page script's number for it.
#[derive(Clone)]
pub(super) struct Node {
    pub document: Arc<Document>,
    pub id: u32,
    /// The place on it that a point target named, in its document's viewport.
    pub at: Option<Point>,
}

/// The closest matches in one document.
#[derive(Deserialize)]
pub(super) struct Located {
    pub visible: bool,
    rank: u8,
    count: usize,
    first: Vec<Brief>,
}

impl Target {
    /// Whether looking again could help. A ref that is unknown or stale stays so.
    pub(super) fn may_yet_resolve(&self, code: &Code) -> bool {
        matches!(code, Code::NotFound | Code::Stale | Code::Hidden) && !matches!(self.form, Form::Ref(_))
    }

    /// Whether an element that could not be used may become usable.
    pub(super) fn may_yet_work(&self, code: &Code) -> bool {
        self.may_yet_resolve(code) || matches!(code, Code::Hidden | Code::Covered | Code::Disabled)
    }
}

impl Node {
    pub fn other(&self, id: u32) -> Self {
        Self { document: self.document.clone(), id, at: None }
    }
}

impl Turn {
    /// Calls the page script about an element.
    pub async fn on<T: DeserializeOwned>(&self, node: &Node, name: &str, mut request: Value) -> Result<T> {
        request["id"] = node.id.into();
        self.call(&node.document, name, request).await
    }

    pub fn target_of(&self, node: &Node) -> Target {
        Target::reference(self.reference(&node.document, node.id))
    }

    pub async fn resolve_optional(&self, target: Option<&Target>) -> Result<Option<Node>> {
        futures::future::OptionFuture::from(target.map(|target| self.resolve(target))).await.transpose()
    }

    /// One look for the element. It is a hidden one only if nothing visible matches.
    pub async fn resolve(&self, target: &Target) -> Result<Node> {
        match &target.form {
            Form::Ref(number) => self.by_ref(*number),
            Form::Point(point) => self.by_point(*point).await,
            Form::Query { query, nth, .. } => self.by_query(target, query, *nth).await,
        }
    }

    fn by_ref(&self, number: u32) -> Result<Node> {
        let state = self.live.state();
        self.obstacle(&state).map_or(Ok(()), Err)?;
        let Some((document, id)) = state.documents().find_map(|each| Some((each, each.id_of(number)?)))
        else {
            return Err(if (1..self.live.session.next_ref.load(Ordering::Relaxed)).contains(&number) {
                Code::Stale.because(format!(
                    "e{number} was on a page that is gone; take a snapshot for current refs"
                ))
            } else {
                Code::NotFound
                    .because(format!("no element has the ref e{number}; take a snapshot for current refs"))
            });
        };
        if let Some(tab) = state.tab(&document.tab).filter(|tab| tab.target != self.tab) {
            self.scope().require_operator("reach into another tab")?;
            return Err(
                Code::Stale.because(format!("e{number} is in tab {}; switch to that tab first", tab.id))
            );
        }
        self.check_document(&state, document)?;
        Ok(Node { document: document.clone(), id, at: None })
    }

    async fn by_point(&self, mut point: Point) -> Result<Node> {
        #[derive(Deserialize)]
        struct Picked {
            id: u32,
            frame: Option<String>,
            point: Point,
        }
        let mut document = self.surveyed().await?;
        for _ in 0..DEEPEST_FRAME {
            let picked: Picked = self.call(&document, "pick", json!({ "point": point })).await?;
            let Some(frame) = picked.frame else {
                return Ok(Node { document, id: picked.id, at: Some(point) });
            };
            (document, point) = (self.enter(&frame)?, picked.point);
        }
        Err(Code::Limit.because(format!("the point lies more than {DEEPEST_FRAME} frames deep")))
    }

    /// Makes the same call in each area. A frame that is frozen or gone has no answer.
    pub async fn in_areas<T: DeserializeOwned>(
        &self,
        areas: Vec<Area>,
        name: &str,
        request: Value,
    ) -> Result<Vec<(Area, T)>> {
        let mut calls = Vec::new();
        for Area { document, within, .. } in &areas {
            let mut request = request.clone();
            request["within"] = json!(within);
            request["confined"] = self.scope().is_confined().into();
            calls.push(self.call_within(patience_for(document), document, name, request));
        }
        let answers = join_all(calls).await;
        let mut answered = Vec::new();
        for (index, (area, answer)) in areas.into_iter().zip(answers).enumerate() {
            match answer {
                Ok(answer) => answered.push((area, answer)),
                Err(failure) if index > 0 && matches!(failure.code, Code::Stale | Code::Timeout) => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(answered)
    }

    /// The closest matches in the whole tab.
    pub async fn locate(&self, query: &Query, limit: usize) -> Result<Vec<(Area, Located)>> {
        let request = json!({ "query": query, "limit": limit });
        let mut found: Vec<(Area, Located)> =
            self.in_areas(self.areas(None).await?, "locate", request).await?;
        found.retain_mut(|(area, located)| {
            located.visible &= area.is_shown;
            located.count > 0
        });
        let closeness = |(_, located): &(Area, Located)| (!located.visible, located.rank);
        let best = found.iter().map(closeness).min();
        found.retain(|each| Some(closeness(each)) == best);
        Ok(found)
    }

    async fn by_query(&self, target: &Target, query: &Query, nth: Option<usize>) -> Result<Node> {
        let found = self.locate(query, nth.map_or(LISTED_MATCHES, |nth| nth + 1)).await?;
        let count: usize = found.iter().map(|(_, located)| located.count).sum();
        let mut matches = found
            .iter()
            .flat_map(|(area, located)| located.first.iter().map(move |brief| (&area.document, brief)));
        if count > 1 && nth.is_none() {
            if !found.iter().any(|(_, located)| located.visible) {
                return Err(
                    Code::Hidden.because(format!("{target} matches {count} elements, and none is visible"))
                );
            }
            let listed: Vec<String> = matches
                .take(LISTED_MATCHES)
                .map(|(document, brief)| self.describe(document, brief))
                .collect();
            let more = if count > listed.len() { ", …" } else { "" };
            return Err(Code::Ambiguous.because(format!(
                "{target} matches several elements; use one's ref: {}{more}",
                listed.join(", ")
            )));
        }
        let missing = || {
            Code::NotFound.because(format!("nothing matches {target}; take a snapshot to see what is there"))
        };
        let (document, brief) = matches.nth(nth.unwrap_or(0)).ok_or_else(missing)?;
        Ok(Node { document: document.clone(), id: brief.id, at: None })
    }
}
