//! Clicking and hovering.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType, MouseButton,
};
use futures::future::join_all;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tabwright_registry::{Code, Failure};

use super::call::{IMPATIENT, UNRESPONSIVE, start_call};
use super::retry::Attempt;
use super::settle::{Landed, unless_outcome};
use super::turn::{Brief, Turn};
use super::{Driver, Effects};
use crate::cdp::Reply;
use crate::keys::modifier_mask;
use crate::live::Document;
use crate::target::Point;
use crate::{Ability, Result, Target};

/// A mouse button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    /// The main one.
    #[default]
    Left,
    /// The one for context menus.
    Right,
    /// The wheel.
    Middle,
}

/// How to click.
#[derive(Clone, Debug)]
pub struct Click {
    /// With which button.
    pub button: Button,
    /// How often: 2 is a double click.
    pub count: u8,
    /// Which of `Alt`, `Control`, `Meta` and `Shift` to hold.
    pub modifiers: Vec<String>,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Vec::new() }
    }
}

/// Why the pointer goes to an element.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Press,
    Hover,
    /// The end of a drag, which goes on from its start.
    Drop,
}

/// A place in the tab's viewport at which the pointer reaches an element.
pub(super) struct Aim {
    pub document: Arc<Document>,
    pub point: Point,
    pub subject: String,
    pub scrolled: bool,
    /// A place for the pointer to cross on its way.
    pub via: Option<Point>,
}

/// Documents that get no input for now. Dropping it lets them have input again.
pub(super) struct Shield(pub Vec<Arc<Document>>);

impl Drop for Shield {
    fn drop(&mut self) {
        self.0.iter().for_each(|document| drop(start_call(document, "release", json!({}))));
    }
}

impl Driver {
    /// Clicks an element, once it is visible, still, enabled and uncovered.
    pub async fn click(&self, target: &Target, click: Click) -> Result<Effects> {
        if click.button == Button::Middle {
            self.0.scope.require_operator("click the middle button, which pastes on some systems")?;
        }
        self.run(Ability::Input, |turn| async move { turn.click(target, &click).await?.finish(turn).await })
            .await
    }

    /// Moves the pointer onto an element, and leaves it there.
    pub async fn hover(&self, target: &Target) -> Result<Effects> {
        self.run(Ability::Input, |turn| async move {
            let aim = turn
                .retry(|code| target.may_yet_work(code), |attempt| turn.aim(target, Purpose::Hover, attempt))
                .await?;
            let shield = turn.shield(|_| false).await;
            turn.deliver(
                vec![turn.channel.send_for(mouse(DispatchMouseEventType::MouseMoved, aim.point))],
                &aim.document,
            )
            .await?;
            drop(shield);
            turn.quiet(&aim.document).await?;
            aim.finish(turn).await
        })
        .await
    }
}

impl Aim {
    pub async fn finish(self, turn: Turn) -> Result<Effects> {
        Ok(Effects { point: Some((self.point.x, self.point.y)), ..turn.finish(Some(self.subject)).await? })
    }
}

impl Turn {
    pub async fn click(&self, target: &Target, click: &Click) -> Result<Aim> {
        let modifiers = Some(modifier_mask(&click.modifiers)?);
        if !(1..=3).contains(&click.count) {
            return Err(Code::Invalid.because("a click's count is 1, 2 or 3"));
        }
        let (button, held) = match click.button {
            Button::Left => (MouseButton::Left, 1),
            Button::Right => (MouseButton::Right, 2),
            Button::Middle => (MouseButton::Middle, 4),
        };
        let attempt = |attempt| {
            let button = &button;
            async move {
                let aim = self.aim(target, Purpose::Press, attempt).await?;
                let guard = Shield(vec![aim.document.clone()]);
                // A press that arrives in a document above the target's has missed it.
                let above = self.documents_above(&aim.document);
                let shield =
                    self.shield(|document| above.iter().any(|each| Arc::ptr_eq(each, document))).await;
                if let Some(via) = aim.via {
                    let crossing = self.channel.send_for(mouse(DispatchMouseEventType::MouseMoved, via));
                    self.deliver(vec![crossing], &aim.document).await?;
                }
                // Chromium holds a move back until the next frame, unless a press is right behind it.
                let mut events = vec![mouse(DispatchMouseEventType::MouseMoved, aim.point)];
                for count in 1..=click.count {
                    for (kind, buttons) in [
                        (DispatchMouseEventType::MousePressed, held),
                        (DispatchMouseEventType::MouseReleased, 0),
                    ] {
                        let (button, click_count) = (Some(button.clone()), Some(count.into()));
                        events.push(DispatchMouseEventParams {
                            button,
                            buttons: Some(buttons),
                            click_count,
                            ..mouse(kind, aim.point)
                        });
                    }
                }
                let sent = events
                    .into_iter()
                    .map(|event| self.channel.send_for(DispatchMouseEventParams { modifiers, ..event }));
                self.deliver(sent.collect(), &aim.document).await?;
                drop(shield);
                match self.quiet(&aim.document).await? {
                    Some(Landed::Missed | Landed::Unseen) => Err(elusive(&aim.subject)),
                    // Telling where the press landed has ended the guard.
                    Some(Landed::Hit) => {
                        guard.keep();
                        for parent in &above {
                            self.quiet(parent).await?;
                        }
                        Ok(aim)
                    }
                    None => Ok(aim),
                }
            }
        };
        self.retry(|code| target.may_yet_work(code), attempt).await
    }

    /// One attempt at finding where to point.
    pub async fn aim(&self, target: &Target, purpose: Purpose, attempt: Attempt) -> Result<Aim> {
        #[derive(Deserialize)]
        struct Aimed {
            point: Point,
            scrolled: bool,
            #[serde(default)]
            approach: f64,
            subject: Option<Brief>,
            /// The frame that lies at the point.
            frame: Option<String>,
        }
        // What covers the target may be open only because the pointer still rests on it.
        if attempt.number == 2 && purpose != Purpose::Drop {
            self.channel.post(mouse(DispatchMouseEventType::MouseMoved, Point { x: -1.0, y: -1.0 }));
        }
        let node = self.resolve(target).await?;
        let above = self.documents_above(&node.document);
        if !above.is_empty() {
            self.surveyed().await?;
        }
        let request = json!({
            "at": node.at,
            "press": purpose == Purpose::Press,
            "fresh": purpose != Purpose::Drop,
            "still": !attempt.is_last,
        });
        let guard = Shield(vec![node.document.clone()]);
        let Aimed { mut point, mut scrolled, approach, subject, frame } =
            self.on(&node, "aim", request).await?;
        frame.map_or(Ok(()), |frame| self.may_touch(&self.live.state(), &frame))?;
        let mut frame = &node.document.frame;
        for parent in &above {
            let through: Aimed =
                self.call(parent, "aimThrough", json!({ "frame": frame, "point": point })).await?;
            (point, scrolled, frame) = (through.point, scrolled || through.scrolled, &parent.frame);
        }
        let is_other_process = node.document.channel().session != self.channel.session;
        if let Some(top) = above
            .last()
            .filter(|_| is_other_process && (scrolled || attempt.number > 0 || purpose != Purpose::Press))
        {
            let painted = |document| self.call::<()>(document, "painted", json!({}));
            tokio::try_join!(painted(top), painted(&node.document))?;
        }
        guard.keep();
        let subject = subject.map(|subject| self.describe(&node.document, &subject)).unwrap_or_default();
        let via =
            (approach != 0.0 && attempt.number == 0).then_some(Point { y: point.y + approach, ..point });
        Ok(Aim { document: node.document, point, subject, scrolled, via })
    }

    /// Shields the documents that the scope does not cover, and those that `also` picks.
    pub async fn shield(&self, also: impl Fn(&Arc<Document>) -> bool) -> Shield {
        let shielded =
            self.all_documents().into_iter().filter(|each| also(each) || self.frame(&each.frame).is_none());
        let shield = Shield(shielded.collect());
        let raising: Vec<_> = shield
            .0
            .iter()
            .map(|each| self.answer(start_call(each, "shield", json!({})), Some(each), IMPATIENT))
            .collect();
        join_all(raising).await;
        shield
    }

    /// Waits until input that is on its way has been handled, or has opened a dialog or ended the page.
    pub async fn deliver(&self, sent: Vec<Reply<IgnoredAny>>, document: &Arc<Document>) -> Result<()> {
        for reply in sent {
            if unless_outcome(self.answer(reply, Some(document), UNRESPONSIVE).await)?.is_none() {
                break;
            }
        }
        Ok(())
    }
}

impl Shield {
    /// Leaves the documents as they are.
    pub fn keep(mut self) {
        self.0.clear();
    }
}

pub(super) fn mouse(kind: DispatchMouseEventType, point: Point) -> DispatchMouseEventParams {
    DispatchMouseEventParams::new(kind, point.x, point.y)
}

fn elusive(subject: &str) -> Failure {
    Code::Covered.because(format!(
        "{subject} moves or is covered whenever the pointer reaches it, so no click was let through"
    ))
}
