//! Sending keys to whatever has the focus.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::input::InsertTextParams;
use serde::Deserialize;
use serde_json::json;
use tabwright_registry::{Code, Secrets};

use super::frames::DEEPEST_FRAME;
use super::settle::unless_outcome;
use super::turn::{Brief, Turn};
use super::{Driver, Effects};
use crate::keys::{Chord, Keys};
use crate::live::Document;
use crate::{Ability, Result};

const MOST_KEYS: usize = 2_000;

/// One step of typing.
pub(super) enum Stroke {
    Key(Chord),
    /// Arrives as if from an input method, with no key events.
    Text(String),
}

impl Stroke {
    /// A key for each character. Enter would send a chat message and Tab would leave the field.
    pub fn each_of(text: &str) -> Vec<Self> {
        let stroke =
            |each: char| if each.is_control() { Self::Text(each.into()) } else { Self::Key(Chord::of(each)) };
        text.replace("\r\n", "\n").chars().map(stroke).collect()
    }

    pub fn key(name: &str) -> Self {
        Self::Key(Chord::of(name))
    }
}

#[derive(Deserialize)]
struct Focus {
    frame: Option<String>,
    subject: Option<Brief>,
    #[serde(default)]
    secret: bool,
}

impl Driver {
    /// Presses keys such as `Enter`, `Control+a` or `Tab Tab Enter`. Other words are typed as text.
    pub async fn press(&self, keys: &str) -> Result<Effects> {
        if keys.len() > MOST_KEYS || !Secrets::names_in(keys).is_empty() {
            return Err(Code::Invalid
                .because(format!("keys take no secrets and at most {MOST_KEYS} characters; use input")));
        }
        let parsed = Keys::parse(keys)?;
        if matches!(&parsed, Keys::Chords(chords) if chords.iter().any(Chord::uses_clipboard)) {
            self.0.scope.require_operator("use the clipboard")?;
        }
        self.run(Ability::Input, |turn| async move {
            // A chord may move the focus, so each gets its own look at where that is.
            let groups = match parsed {
                Keys::Chords(chords) => chords.into_iter().map(|chord| vec![Stroke::Key(chord)]).collect(),
                Keys::Text => {
                    turn.note("That names no key, so it was typed as text.");
                    vec![Stroke::each_of(keys)]
                }
            };
            let mut subject = None;
            for strokes in groups {
                let (document, focus) = turn.reread(None, || turn.focus()).await?;
                let is_harmless =
                    |stroke: &Stroke| matches!(stroke, Stroke::Key(chord) if chord.only_leaves_field());
                if focus.secret && !strokes.iter().all(is_harmless) {
                    turn.scope()
                        .require_operator("edit or select inside a password field, other than with fill")?;
                }
                subject = subject.or(focus.subject.map(|brief| turn.describe(&document, &brief)));
                turn.strike(&document, strokes, false).await?;
                turn.quiet(&document).await?;
            }
            turn.finish(subject).await
        })
        .await
    }
}

impl Turn {
    /// The document that keys go to, if the scope covers it.
    async fn focus(&self) -> Result<(Arc<Document>, Focus)> {
        let mut document = self.surveyed().await?;
        for _ in 0..DEEPEST_FRAME {
            let focus: Focus = self.call(&document, "focusInfo", json!({})).await?;
            match &focus.frame {
                Some(frame) => document = self.enter(frame)?,
                None => return Ok((document, focus)),
            }
        }
        Err(Code::Limit.because(format!("the focus lies more than {DEEPEST_FRAME} frames deep")))
    }

    /// Types into a document. A page can move the focus between two keys, so a plugin's keys and a
    /// secret are kept from every frame that they are not meant for.
    pub async fn strike(
        &self,
        document: &Arc<Document>,
        strokes: Vec<Stroke>,
        is_secret: bool,
    ) -> Result<()> {
        if strokes.is_empty() {
            return Ok(());
        }
        let _shield = self.shield(|each| is_secret && each.origin() != document.origin()).await;
        let is_watched = is_secret || self.scope().is_confined();
        let mut sent = Vec::new();
        for stroke in strokes {
            if is_watched
                && self
                    .live
                    .state()
                    .frames
                    .values()
                    .any(|frame| frame.tab == self.tab && frame.parent.is_some())
            {
                self.deliver(std::mem::take(&mut sent), document).await?;
                if unless_outcome(self.call(document, "hasFocus", json!({})).await)? != Some(true) {
                    return Err(
                        Code::Denied.because("the focus moved to another frame, so the rest was not typed")
                    );
                }
            }
            match stroke {
                Stroke::Key(chord) => {
                    sent.extend(chord.events().into_iter().map(|event| self.channel.send_for(event)))
                }
                Stroke::Text(text) => {
                    // Text takes another way through Chromium, and could overtake the keys before it.
                    self.deliver(std::mem::take(&mut sent), document).await?;
                    self.deliver(vec![self.channel.send_for(InsertTextParams::new(text))], document).await?;
                }
            }
        }
        self.deliver(sent, document).await
    }
}
