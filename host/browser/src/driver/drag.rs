//! Dragging, for pages that follow the pointer and for HTML drag and drop alike.

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchDragEventReturns, DispatchDragEventType, DispatchMouseEventParams,
    DispatchMouseEventType, MouseButton, SetInterceptDragsParams,
};
use chromiumoxide::types::{Command, Method, MethodId};
use serde::Serialize;
use serde_json::{Value, json};

use super::follow::REACTION_TIME;
use super::pointer::{Aim, Purpose, Shield, mouse};
use super::settle::unless_outcome;
use super::turn::Turn;
use super::{Driver, Effects};
use crate::live::State;
use crate::target::Point;
use crate::{Ability, Result, Target};

/// Libraries wait for some movement before they begin, and reorder as the pointer passes.
const STEPS: u32 = 6;
/// Past the distance at which a press becomes a drag.
const FIRST_STEP: f64 = 12.0;
/// Lists swap two items once the pointer is past the middle of the second, so it goes this far and returns.
const OVERSHOOT: f64 = 4.0;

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

/// The binding of this command leaves out an empty list of items, which the browser requires.
#[derive(Serialize)]
struct DragEvent {
    r#type: DispatchDragEventType,
    #[serde(flatten)]
    at: Point,
    data: Value,
}

impl Method for DragEvent {
    fn identifier(&self) -> MethodId {
        DispatchDragEventParams::IDENTIFIER.into()
    }
}

impl Command for DragEvent {
    type Response = DispatchDragEventReturns;
}

/// The left button, held down. Dropping it lets go, however the drag ends.
struct Grip<'a> {
    turn: &'a Turn,
    start: &'a Aim,
    at: Point,
    is_held: bool,
    /// Whether the page has been told of an HTML drag, which it ignores until then.
    has_entered: bool,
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
            turn.call::<()>(&start.document, "beginDrag", json!({})).await?;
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
            grip.move_to(between(start.point, end.point, 1.0 + OVERSHOOT / distance)).await?;
            grip.at = end.point;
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
        let grip = Self { turn, start, at: start.point, is_held: true, has_entered: false };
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
    fn payload(&self) -> Option<Value> {
        self.turn.live.state().tab(&self.turn.tab)?.dragged.clone()
    }

    async fn native(&self, r#type: DispatchDragEventType, data: Value) -> Result<()> {
        self.send(DragEvent { r#type, at: self.at, data }).await?;
        // Pages follow a drag a frame at a time, and Chromium paces only the mouse's moves so.
        unless_outcome(self.turn.call::<()>(&self.start.document, "nextFrame", json!({})).await).map(drop)
    }

    async fn send(&self, event: impl Command) -> Result<()> {
        self.turn.deliver(vec![self.turn.channel.send_for(event)], &self.start.document).await
    }

    async fn move_to(&mut self, point: Point) -> Result<()> {
        self.at = point;
        if self.payload().is_none() {
            self.send(self.event(DispatchMouseEventType::MouseMoved)).await?;
            self.await_payload().await?;
        }
        let Some(data) = self.payload() else { return Ok(()) };
        let kind = match std::mem::replace(&mut self.has_entered, true) {
            true => DispatchDragEventType::DragOver,
            false => DispatchDragEventType::DragEnter,
        };
        self.native(kind, data).await
    }

    /// The browser may report a drag only after it has answered the move that began it.
    async fn await_payload(&self) -> Result<()> {
        let Self { turn, start, .. } = self;
        if unless_outcome(turn.call(&start.document, "takeDragStart", json!({})).await)? == Some(true) {
            let has_come = |state: &mut State| state.tab(&turn.tab)?.dragged.as_ref().map(drop);
            unless_outcome(turn.until(turn.after(REACTION_TIME), has_come).await)?;
        }
        Ok(())
    }

    async fn let_go(&mut self) -> Result<()> {
        // A list makes room for the item, and then expects it to hover there once more.
        self.turn.quiet(&self.start.document).await?;
        self.move_to(self.at).await?;
        self.is_held = false;
        if let Some(data) = self.payload() {
            return self.native(DispatchDragEventType::Drop, data).await;
        }
        self.send(self.event(DispatchMouseEventType::MouseReleased)).await
    }
}

impl Drop for Grip<'_> {
    fn drop(&mut self) {
        let channel = &self.turn.channel;
        self.at = self.start.point;
        match self.payload() {
            _ if !self.is_held => {}
            Some(data) => {
                channel.post(DragEvent { r#type: DispatchDragEventType::DragCancel, at: self.at, data })
            }
            None => channel.post(self.event(DispatchMouseEventType::MouseReleased)),
        }
        channel.post(SetInterceptDragsParams::new(false));
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
