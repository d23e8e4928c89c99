//! Scrolling.

use chromiumoxide::cdp::browser_protocol::input::{DispatchMouseEventParams, DispatchMouseEventType};
use serde::Deserialize;
use serde_json::json;
use tabwright_registry::Code;

use super::frames::DEEPEST_FRAME;
use super::pointer::mouse;
use super::turn::{Brief, Turn};
use super::{Driver, Effects};
use crate::target::Point;
use crate::{Ability, Result, Target};

/// How far to scroll. Positive is down or right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distance {
    /// In CSS pixels.
    Pixels {
        /// Across.
        x: i64,
        /// Down.
        y: i64,
    },
    /// In widths and heights of the pane that scrolls.
    Pages {
        /// Across.
        x: f64,
        /// Down.
        y: f64,
    },
}

/// How far a pane moved.
#[derive(Clone, Debug)]
pub struct Scrolled {
    /// Pixels across and down. Both are 0 if it was at its end.
    pub moved: (i64, i64),
    /// Which pane: "the page", or as a snapshot names it.
    pub pane: String,
    /// What it does not show now, with what the scrolling made the page load.
    pub rest: OutOfView,
    /// What it led to.
    pub effects: Effects,
}

/// How many pixels of a pane are out of view on each side.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct OutOfView {
    /// Above.
    pub above: i64,
    /// Below.
    pub below: i64,
    /// To the left.
    pub left: i64,
    /// To the right.
    pub right: i64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Outcome {
    InFrame { frame: String },
    Moved { moved: (i64, i64), pane: Option<Brief>, wheel: Option<(Point, Point)> },
}

impl Driver {
    /// Scrolls the pane at a target, or else the one that holds the page's content.
    pub async fn scroll(&self, within: Option<&Target>, distance: Distance) -> Result<Scrolled> {
        self.run(Ability::Input, |turn| async move {
            let scrolled = turn.reread(within, || turn.scroll(within, distance)).await?;
            Ok(Scrolled { effects: turn.finish(None).await?, ..scrolled })
        })
        .await
    }

    /// Brings an element to the middle of the viewport.
    pub async fn scroll_to(&self, target: &Target) -> Result<Effects> {
        self.run(Ability::Input, |turn| async move {
            let reveal = || async {
                let node = turn.resolve(target).await?;
                Ok((turn.on::<Brief>(&node, "reveal", json!({})).await?, node.document))
            };
            let (brief, document) = turn.reread(Some(target), reveal).await?;
            turn.quiet(&document).await?;
            let subject = turn.describe(&document, &brief);
            turn.finish(Some(subject)).await
        })
        .await
    }
}

impl Turn {
    async fn scroll(&self, within: Option<&Target>, distance: Distance) -> Result<Scrolled> {
        let (x, y, in_pages) = match distance {
            Distance::Pixels { x, y } => (x as f64, y as f64, false),
            Distance::Pages { x, y } => (x, y, true),
        };
        let top = self.surveyed().await?;
        let node = self.resolve_optional(within).await?;
        let (mut document, mut id) = node.map_or((top, None), |node| (node.document, Some(node.id)));
        for _ in 0..DEEPEST_FRAME {
            let (mut moved, pane, wheel) = match self
                .call(&document, "scroll", json!({ "id": id, "x": x, "y": y, "in_pages": in_pages }))
                .await?
            {
                Outcome::Moved { moved, pane, wheel } => (moved, pane, wheel),
                Outcome::InFrame { frame } => {
                    (document, id) = (self.enter(&frame)?, None);
                    continue;
                }
            };
            if let Some((point, delta)) = wheel {
                let _shield = self.shield(|_| false).await;
                let turned = DispatchMouseEventParams {
                    delta_x: Some(delta.x),
                    delta_y: Some(delta.y),
                    ..mouse(DispatchMouseEventType::MouseWheel, point)
                };
                self.deliver(vec![self.channel.send_for(turned)], &document).await?;
                self.note("Nothing there has a scroll bar, so the wheel was turned by that much.");
                moved = (delta.x as i64, delta.y as i64);
            }
            let extent =
                self.quiet_then(&document, "extent", json!({ "id": pane.as_ref().map(|pane| pane.id) }));
            let rest = extent.await?.unwrap_or_default();
            let whole = if document.is_top() { "the page" } else { "the frame" };
            let pane = pane.map_or_else(|| whole.to_owned(), |pane| self.describe(&document, &pane));
            return Ok(Scrolled { moved, pane, rest, effects: Effects::default() });
        }
        Err(Code::Limit.because(format!("what scrolls lies more than {DEEPEST_FRAME} frames deep")))
    }
}
