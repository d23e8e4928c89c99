//! The outline of a page: its documents' lines joined, given refs, and kept within a budget.

use std::fmt::Write;
use std::sync::Arc;

use futures::future::{BoxFuture, FutureExt, join_all};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwright_registry::{Code, quoted_whole};

use super::Driver;
use super::call::start_call;
use super::frames::{DEEPEST_FRAME, patience_for};
use super::resolve::Node;
use super::scroll::OutOfView;
use super::turn::Turn;
use crate::live::Document;
use crate::{Ability, Result, Target, cdp};

/// Characters in a snapshot of the page or of its viewport, and in one reply of the whole page.
pub(super) const BUDGET: usize = 12_000;
const PAGE_BUDGET: usize = 60_000;
/// Left free for the line on what is left.
const TRAILER: usize = 300;
pub(super) const ROOM: usize = BUDGET - TRAILER;
/// Longer text goes on in the next line, so that a budget can cut it.
const LONGEST_LINE: usize = 2_000;

/// How much of a page a snapshot covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    /// The page if it fits 12,000 characters, and otherwise the viewport.
    #[default]
    Auto,
    /// What is in view.
    Viewport,
    /// All of it, 60,000 characters at a time.
    Page,
}

/// What to take a snapshot of.
#[derive(Clone, Debug, Default)]
pub struct SnapshotRequest {
    /// How much.
    pub scope: Extent,
    /// Only this element.
    pub within: Option<Target>,
    /// Where to go on, as the reply before said.
    pub start: usize,
}

/// Depth, role, name, states, the page script's number, text, and the id of the frame that it shows.
#[derive(Deserialize)]
struct Line(usize, String, String, Vec<String>, Option<u32>, String, Option<String>);

#[derive(Deserialize)]
struct Outlined {
    lines: Vec<Line>,
    #[serde(flatten)]
    facts: Facts,
}

#[derive(Deserialize)]
pub(super) struct Facts {
    /// Whether the walk stopped at its budget.
    cut: bool,
    /// Whether it covered only the viewport.
    pub partial: bool,
    pub title: String,
    pub scroll: OutOfView,
    /// Text that the last action changed out of view.
    #[serde(default)]
    pub elsewhere: Vec<String>,
}

pub(super) struct Outline {
    pub lines: Vec<String>,
    pub facts: Facts,
}

impl Driver {
    /// The page as an indented outline, with a last line on what it leaves out.
    pub async fn snapshot(&self, request: SnapshotRequest) -> Result<String> {
        self.run(Ability::Read, |turn| async move {
            turn.reread(request.within.as_ref(), || turn.snapshot(&request)).await
        })
        .await
    }
}

impl Turn {
    pub async fn snapshot(&self, request: &SnapshotRequest) -> Result<String> {
        let top = self.surveyed().await?;
        let within = self.resolve_optional(request.within.as_ref()).await?;
        if request.scope == Extent::Page || request.start > 0 {
            return self.whole_page(&top, within.as_ref(), request.start).await;
        }
        let outline = self.glance("outline", &top, within.as_ref(), request.scope).await?;
        let text = outline.lines.join("\n");
        if within.is_none() && request.scope == Extent::Auto && !self.scope().is_confined() {
            self.remember(&top, outline);
        }
        Ok(text)
    }

    /// The page or its viewport, within the budget.
    pub async fn glance(
        &self,
        call: &str,
        top: &Arc<Document>,
        within: Option<&Node>,
        extent: Extent,
    ) -> Result<Outline> {
        let (document, id) = within.map_or((top, None), |node| (&node.document, Some(node.id)));
        let mut outline = self.outline(call, document, id, extent, ROOM, 0).await?;
        // The page script counts too little, and knows nothing of other frames.
        if !outline.facts.partial && fitting(&outline.lines, ROOM) < outline.lines.len() {
            outline = self.outline(call, document, id, Extent::Viewport, ROOM, 0).await?;
        }
        let Outline { lines, facts } = &mut outline;
        let is_cut = facts.cut || fitting(lines, ROOM) < lines.len();
        lines.truncate(fitting(lines, ROOM));
        let OutOfView { above, below, .. } = facts.scroll;
        if facts.partial {
            let part = if is_cut { "the start of the viewport" } else { "the viewport" };
            let rest =
                "For more, scroll, use find_text or search_page, or take a snapshot with scope \"page\"";
            lines.push(format!("[Only {part}: {above} px above, {below} px below. {rest}.]"));
        } else if lines.is_empty() {
            lines.push("[Nothing is visible.]".into());
        }
        Ok(outline)
    }

    async fn whole_page(&self, top: &Arc<Document>, within: Option<&Node>, start: usize) -> Result<String> {
        let room = PAGE_BUDGET - TRAILER;
        let (document, id) = within.map_or((top, None), |node| (&node.document, Some(node.id)));
        // The last lines of a walk that stopped early are not final, so it goes a little further.
        let budget = start.saturating_add(PAGE_BUDGET + BUDGET);
        let Outline { lines, facts } = self.outline("outline", document, id, Extent::Page, budget, 0).await?;
        let (before, rest) = lines.split_at(fitting(&lines, start));
        if rest.is_empty() && start > 0 {
            return Err(
                Code::Invalid.because(format!("start is {start}, but the snapshot ends at {}", size(before)))
            );
        }
        let shown = &rest[..fitting(rest, room)];
        let mut text = shown.join("\n");
        if facts.cut || shown.len() < rest.len() {
            let _ = write!(
                text,
                "\n[There is more. Go on with scope \"page\" and start={}.]",
                size(before) + size(shown)
            );
        }
        Ok(text)
    }

    fn outline<'a>(
        &'a self,
        call: &'a str,
        document: &'a Arc<Document>,
        within: Option<u32>,
        extent: Extent,
        budget: usize,
        nesting: usize,
    ) -> BoxFuture<'a, Result<Outline>> {
        async move {
            let Outlined { lines: own, mut facts } = match self.take_early_look(document) {
                Some(look) if call == "observe" => {
                    let look: Outlined = cdp::parse(look.get()).map_err(cdp::Error::from)?;
                    if look.facts.partial {
                        drop(start_call(document, "forgetChanges", json!({})));
                    }
                    look
                }
                _ => {
                    let request = outline_request(within, extent, budget);
                    self.call_within(patience_for(document), document, call, request).await?
                }
            };
            let extent = if facts.partial { Extent::Viewport } else { Extent::Page };
            let frames: Vec<_> = own
                .iter()
                .filter_map(|line| line.6.as_ref())
                .map(|frame| self.frame_outline(frame, extent, budget, nesting))
                .collect();
            // Refs are numbered here, before those of the frames, so that they read in order.
            let own: Vec<_> = own.iter().map(|line| (line, self.render(document, line))).collect();
            let mut frames = join_all(frames).await.into_iter();
            let mut lines = Vec::with_capacity(own.len());
            for (Line(depth, .., frame), rendered) in own {
                let indent = "  ".repeat(*depth);
                lines.extend(rendered.into_iter().map(|line| format!("{indent}{line}")));
                if let Some((inner, is_cut)) = frame.as_ref().and_then(|_| frames.next()) {
                    lines.extend(inner.into_iter().map(|line| format!("{indent}  {line}")));
                    facts.cut |= is_cut;
                }
            }
            Ok(Outline { lines, facts })
        }
        .boxed()
    }

    async fn frame_outline(
        &self,
        frame: &str,
        extent: Extent,
        budget: usize,
        nesting: usize,
    ) -> (Vec<String>, bool) {
        let outline = match self.enter(frame) {
            _ if nesting >= DEEPEST_FRAME => Err(Code::Limit.because("")),
            Ok(document) => self.outline("outline", &document, None, extent, budget, nesting + 1).await,
            Err(failure) => Err(failure),
        };
        let reason = match outline {
            Ok(Outline { lines, facts }) => return (lines, facts.cut),
            Err(failure) if failure.code == Code::Denied => "another origin",
            Err(failure) if failure.code == Code::Timeout => "not responding",
            Err(failure) if failure.code == Code::Limit => "nested too deep",
            Err(_) => "still loading",
        };
        (vec![format!("[Not shown: {reason}.]")], false)
    }

    fn render(&self, document: &Document, Line(_, role, name, states, id, text, _): &Line) -> Vec<String> {
        // A page's text must not pass for a ref.
        let shown = |text: &str| self.redact(text.to_owned()).replace("[ref=", "[ref ");
        let mut head = format!("- {}", shown(role));
        if !name.is_empty() {
            let _ = write!(head, " {}", quoted_whole(&shown(name)));
        }
        for state in states {
            let _ = write!(head, " [{}]", shown(state));
        }
        if let Some(id) = id {
            let _ = write!(head, " [ref=e{}]", self.reference(document, *id));
        }
        let text = shown(text);
        let (mut rest, mut lines) = (text.as_str(), Vec::new());
        while rest.len() > LONGEST_LINE {
            let limit = rest.floor_char_boundary(LONGEST_LINE);
            let (part, after) =
                rest.split_at(rest[..limit].rfind(' ').filter(|space| *space > 0).unwrap_or(limit));
            lines.push(format!("{}: {part}", std::mem::replace(&mut head, "- text".into())));
            rest = after.trim_start();
        }
        lines.push(if rest.is_empty() { head } else { format!("{head}: {rest}") });
        lines
    }
}

pub(super) fn outline_request(within: Option<u32>, extent: Extent, budget: usize) -> Value {
    json!({ "within": within, "extent": extent, "budget": budget })
}

pub(super) fn size(lines: &[String]) -> usize {
    lines.iter().map(|line| line.chars().count() + 1).sum()
}

/// How many of the lines fit in so many characters.
fn fitting(lines: &[String], room: usize) -> usize {
    let mut used = 0;
    let fits = |line: &&String| {
        used += line.chars().count() + 1;
        used <= room
    };
    lines.iter().take_while(fits).count()
}
