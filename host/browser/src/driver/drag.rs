//! Dragging, for pages that follow the pointer and for HTML drag and drop alike.

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchDragEventType, DispatchMouseEventParams, DispatchMouseEventType,
    DragData, MouseButton, SetInterceptDragsParams,
};
use serde_json::json;

use super::pointer::{Aim, Purpose, Shield, mouse};
use super::turn::Turn;
use super::{Driver, Effects};
use crate::target::Point;
use crate::{Ability, Result, Target};

/// Libraries wait for some movement before they begin, and reorder as the pointer passes.
const STEPS: u32 = 6;
/// Past the distance at which a press becomes a drag.
const FIRST_STEP: f64 = 12.0;

/// A drag that was made.
#[derive(Clone, Debug)]
pub struct Dragged {
    /// Where it began, in the viewport.
    pub from: (f64, f64),
    /// Where it ended.
    pub to: (f64, f64),
    /// What it led to.
    pub effects: Effects,
}

/// The left button, held down. Dropping it lets go, however the drag ends.
struct Grip<'a> {
    turn: &'a Turn,
    start: &'a Aim,
    at: Point,
    is_held: bool,
}

impl Driver {
    /// Presses on one element, moves to another, and lets go there.
    pub async fn drag(&self, from: &Target, to: &Target) -> Result<Dragged> {
        self.run(Ability::Input, |turn| async move {
            let aim = |target, purpose| {
                turn.retry(|code| Target::may_yet_work(target, code), {
                    let turn = &turn;
                    move |attempt| turn.aim(target, purpose, attempt)
                })
            };
            // Nothing is pressed until both ends are known to be there.
            let mut end = aim(to, Purpose::Hover).await?;
            let start = aim(from, Purpose::Hover).await?;
            let guard = Shield(vec![start.document.clone()]);
            turn.call::<()>(&start.document, "guardDrag", json!({})).await?;
            let shield = turn.shield(|_| false).await;

            let mut grip = Grip::take(&turn, &start).await?;
            let distance = (end.point.x - start.point.x).hypot(end.point.y - start.point.y).max(FIRST_STEP);
            grip.move_to(between(start.point, end.point, FIRST_STEP / distance)).await?;
            if start.scrolled {
                end = aim(to, Purpose::Drop).await?;
            }
            let first = grip.at;
            for step in 1..=STEPS {
                grip.move_to(between(first, end.point, f64::from(step) / f64::from(STEPS))).await?;
            }
            grip.let_go().await?;
            drop((grip, shield, guard));
            turn.quiet(&end.document).await?;
            let subject = format!("{} to {}", start.subject, end.subject);
            let (from, to) = ((start.point.x, start.point.y), (end.point.x, end.point.y));
            Ok(Dragged { from, to, effects: turn.finish(Some(subject)).await? })
        })
        .await
    }
}

impl<'a> Grip<'a> {
    async fn take(turn: &'a Turn, start: &'a Aim) -> Result<Self> {
        let grip = Self { turn, start, at: start.point, is_held: true };
        turn.live.state().tab_mut(&turn.tab).map(|tab| tab.dragged.take());
        // Left alone, a native drag would wait for a real mouse.
        turn.channel.post(SetInterceptDragsParams::new(true));
        let events = [
            mouse(DispatchMouseEventType::MouseMoved, grip.at),
            grip.event(DispatchMouseEventType::MousePressed),
        ];
        turn.deliver(events.into_iter().map(|event| turn.channel.send_for(event)).collect(), &start.document)
            .await?;
        // Some libraries begin only after a timer.
        turn.quiet(&start.document).await?;
        Ok(grip)
    }

    fn event(&self, kind: DispatchMouseEventType) -> DispatchMouseEventParams {
        let buttons = Some((kind != DispatchMouseEventType::MouseReleased).into());
        let click_count = Some((kind != DispatchMouseEventType::MouseMoved).into());
        DispatchMouseEventParams {
            button: Some(MouseButton::Left),
            buttons,
            click_count,
            ..mouse(kind, self.at)
        }
    }

    /// What the page put on an HTML drag, if it began one.
    fn payload(&self) -> Option<DragData> {
        serde_json::from_value(self.turn.live.state().tab(&self.turn.tab)?.dragged.clone()?).ok()
    }

    async fn native(&self, kinds: &[DispatchDragEventType], data: &DragData) -> Result<()> {
        for kind in kinds {
            let event = DispatchDragEventParams::new(kind.clone(), self.at.x, self.at.y, data.clone());
            self.turn.deliver(vec![self.turn.channel.send_for(event)], &self.start.document).await?;
            super::settle::unless_outcome(
                self.turn.call::<()>(&self.start.document, "nextFrame", json!({})).await,
            )?;
        }
        Ok(())
    }

    async fn move_to(&mut self, point: Point) -> Result<()> {
        self.at = point;
        if let Some(data) = self.payload() {
            return self.native(&[DispatchDragEventType::DragOver], &data).await;
        }
        let moved = self.turn.channel.send_for(self.event(DispatchMouseEventType::MouseMoved));
        self.turn.deliver(vec![moved], &self.start.document).await?;
        super::settle::unless_outcome(
            self.turn.call::<()>(&self.start.document, "nextFrame", json!({})).await,
        )?;
        match self.payload() {
            Some(data) => self.native(&[DispatchDragEventType::DragEnter], &data).await,
            None => Ok(()),
        }
    }

    async fn let_go(&mut self) -> Result<()> {
        // A list makes room for the item, and then expects it to hover there once more.
        self.turn.quiet(&self.start.document).await?;
        self.move_to(self.at).await?;
        self.is_held = false;
        if let Some(data) = self.payload() {
            return self.native(&[DispatchDragEventType::Drop], &data).await;
        }
        let released = self.turn.channel.send_for(self.event(DispatchMouseEventType::MouseReleased));
        self.turn.deliver(vec![released], &self.start.document).await
    }
}

impl Drop for Grip<'_> {
    fn drop(&mut self) {
        let channel = &self.turn.channel;
        self.at = self.start.point;
        match self.payload() {
            _ if !self.is_held => {}
            Some(data) => channel.post(DispatchDragEventParams::new(
                DispatchDragEventType::DragCancel,
                self.at.x,
                self.at.y,
                data,
            )),
            None => channel.post(self.event(DispatchMouseEventType::MouseReleased)),
        }
        channel.post(SetInterceptDragsParams::new(false));
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
