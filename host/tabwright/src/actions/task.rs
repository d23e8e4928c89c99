//! The task as a whole: finding the action for it, and ending it.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_registry::{ActionResult, ActionSpec, Failure, Schema};

use super::{Outcome, listing, yes};
use crate::{Action, Context, PageAction};

/// How many actions `find_actions` shows.
const SHOWN: usize = 20;

pub(super) fn actions(output_schema: Option<Value>) -> Result<[Action; 2], Failure> {
    let done = match output_schema {
        None => Action::typed("done", done),
        Some(mut data) => {
            Schema::compile(data.clone()).map_err(|failure| failure.about("the output schema"))?;
            let mut spec = ActionSpec::of::<DoneWithData>("done");
            if let Some(root) = data.as_object_mut() {
                root.retain(|key, _| key != "$schema" && key != "$id");
            }
            rebase(&mut data, "#/properties/data");
            spec.schema["properties"]["data"] = data;
            Action::dynamic(spec, done_with_data)
        }
    };
    Ok([Action::typed("find_actions", find_actions).read_only(), done.read_only().agent_only()])
}

/// Points the references of a schema at its new place within another.
fn rebase(schema: &mut Value, place: &str) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(|item| rebase(item, place)),
        Value::Object(members) => members.iter_mut().for_each(|(key, member)| match member {
            Value::String(reference) if key == "$ref" => *reference = reference.replacen('#', place, 1),
            _ => rebase(member, place),
        }),
        _ => {}
    }
}

/// Find actions, including those of other sites, by keywords.
#[derive(Deserialize, JsonSchema)]
struct FindActions {
    query: Option<String>,
}

async fn find_actions(context: Context, FindActions { query }: FindActions) -> Outcome {
    let registry = context.registry();
    let found = registry.find(&query.unwrap_or_default());
    let line = |spec: &&ActionSpec| match (spec.is_page_specific(), &spec.start_url) {
        (false, _) => spec.prompt_line(),
        (true, None) => format!("{} [only on {}]", spec.prompt_line(), spec.sites()),
        (true, Some(_)) => format!("{} [goes to {} by itself]", spec.prompt_line(), spec.sites()),
    };
    let shown = &found[..found.len().min(SHOWN)];
    let data: Vec<_> = shown.iter().map(|spec| PageAction::from(*spec)).collect();
    Ok(listing("Actions found", found.len(), shown.iter().map(line), "use rarer words")
        .with_data(json!(data)))
}

/// End the task with the answer for the user. success is false if it was not achieved.
#[derive(Deserialize, JsonSchema)]
struct Done {
    text: String,
    #[serde(default = "yes")]
    success: bool,
    /// Workspace files to hand over
    #[serde(default)]
    files_to_display: Vec<String>,
}

async fn done(context: Context, Done { text, success, files_to_display }: Done) -> Outcome {
    let attachments =
        files_to_display.iter().map(|name| context.workspace().existing(name)).collect::<Result<_, _>>()?;
    Ok(ActionResult { is_done: true, success: Some(success), attachments, ..ActionResult::text(text) })
}

/// End the task with its result as data. success is false if it was not achieved.
#[derive(Deserialize, JsonSchema)]
struct DoneWithData {
    data: Value,
    #[serde(default = "yes")]
    success: bool,
    /// Workspace files to hand over
    #[serde(default)]
    files_to_display: Vec<String>,
}

async fn done_with_data(
    context: Context,
    DoneWithData { data, success, files_to_display }: DoneWithData,
) -> Outcome {
    Ok(done(context, Done { text: data.to_string(), success, files_to_display }).await?.with_data(data))
}
