//! The built-in actions, one file a group. Each is a parameter struct and a function.
//!
//! A struct's doc comments are what models read at every turn, so they are as short as they can be.

mod capture;
mod files;
mod forms;
mod navigation;
mod pointer;
mod reading;
mod task;

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_browser::{Effects, Target};
use tabwright_registry::{ActionResult, Failure, shortened};

use crate::Action;
use crate::limits::PAGE_CHARS;

type Outcome = Result<ActionResult, Failure>;

/// All of them. With `output_schema`, `done` takes data of that schema.
pub(crate) fn built_in(output_schema: Option<Value>) -> Result<Vec<Action>, Failure> {
    let groups = [
        navigation::actions,
        pointer::actions,
        forms::actions,
        reading::actions,
        capture::actions,
        files::actions,
    ];
    Ok(groups.into_iter().flat_map(|group| group()).chain(task::actions(output_schema)?).collect())
}

/// A parameter that names an element: a ref, `text=`, `label=`, `role=` or a CSS selector.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(description = "")]
pub struct Element(#[schemars(with = "String")] Target);

impl TryFrom<String> for Element {
    type Error = Failure;

    fn try_from(text: String) -> Result<Self, Failure> {
        text.parse().map(Self)
    }
}

impl std::ops::Deref for Element {
    type Target = Target;

    fn deref(&self) -> &Target {
        &self.0
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    fn into_vec(self) -> Vec<String> {
        match self {
            Self::One(one) => vec![one],
            Self::Many(many) => many,
        }
    }
}

fn yes() -> bool {
    true
}

/// What was done, followed by all that the browser noticed about it.
fn report(done: impl fmt::Display, effects: Effects) -> Outcome {
    let refused =
        effects.status.filter(|status| *status >= 400).map(|status| format!("The server answered {status}"));
    let lines: Vec<_> = [done.to_string()].into_iter().chain(refused).chain(effects.notes).collect();
    let facts =
        [("status", effects.status.map(Value::from)), ("opened_tab", effects.opened_tab.map(Value::from))];
    let facts: serde_json::Map<_, _> =
        facts.into_iter().filter_map(|(key, fact)| Some((key.into(), fact?))).collect();
    Ok(ActionResult {
        attachments: effects.downloads,
        metadata: (!facts.is_empty()).then(|| json!(facts)),
        ..ActionResult::text(lines.join("\n"))
    })
}

/// The element that was acted on, as a snapshot names it.
fn subject(effects: &Effects, target: &Target) -> String {
    effects.subject.clone().unwrap_or_else(|| target.to_string())
}

/// A count, and as many of `lines` as one reply holds. `remedy` says how to see the others.
fn listing(what: &str, total: usize, lines: impl IntoIterator<Item = String>, remedy: &str) -> ActionResult {
    let count = format!("{what}: {total}");
    let (mut content, mut room, mut shown) = (count.clone(), PAGE_CHARS, 0);
    for line in lines {
        let line = shortened(&line, PAGE_CHARS / 2);
        let Some(left) = room.checked_sub(line.chars().count() + 1) else { break };
        content.extend(["\n", &line]);
        (room, shown) = (left, shown + 1);
    }
    if shown < total {
        content += &format!("\n[{} not shown; {remedy}]", total - shown);
    }
    ActionResult::once(content, count)
}
