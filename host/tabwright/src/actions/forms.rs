//! Entering things: text, keys, choices, files and answers to dialogs.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwright_browser::Fill;
use tabwright_registry::{ActionResult, Code, Failure, quoted, quoted_whole};

use super::{Element, OneOrMany, Outcome, listing, report, subject, yes};
use crate::{Action, Context};

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::typed("input", input),
        Action::typed("fill_form", fill_form),
        Action::typed("send_keys", send_keys),
        Action::typed("dropdown_options", dropdown_options).read_only(),
        Action::typed("select_dropdown", select_dropdown),
        Action::typed("upload_file", upload_file),
        Action::typed("dialog", dialog),
    ]
}

/// Type into a field. submit then presses Enter.
#[derive(Deserialize, JsonSchema)]
struct Input {
    target: Element,
    text: String,
    #[serde(default = "yes")]
    clear: bool,
    #[serde(default)]
    submit: bool,
}

async fn input(context: Context, Input { target, text, clear, submit }: Input) -> Outcome {
    let effects = context.browser.fill(&target, &text, Fill { clear, submit }).await?;
    let verb = if text.is_empty() && clear { "Cleared" } else { "Typed into" };
    let then = if submit { " and pressed Enter" } else { "" };
    report(format!("{verb} {}{then}", subject(&effects, &target)), effects)
}

/// Set several fields of any kind: text, dropdown, checkbox, radio.
#[derive(Deserialize, JsonSchema)]
struct FillForm {
    #[schemars(length(min = 1))]
    fields: Vec<Field>,
}

#[derive(Deserialize, JsonSchema)]
struct Field {
    target: Element,
    #[schemars(extend("type" = ["string", "boolean", "number", "array"], "items" = {"type": "string"}))]
    value: Value,
}

async fn fill_form(context: Context, FillForm { fields }: FillForm) -> Outcome {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut lines = vec![format!("Fields set: {}", fields.len())];
    for (index, Field { target, value }) in fields.iter().enumerate() {
        let values =
            value.as_array().map_or_else(|| vec![text(value)], |values| values.iter().map(text).collect());
        let place = format!("field {} of {} ({})", index + 1, fields.len(), **target);
        context.browser.expect_observation(index + 1 == fields.len());
        let effects = context.browser.set_value(target, &values).await.map_err(|failure| {
            failure.about(if index == 0 {
                place.clone()
            } else {
                format!("the fields before it were set, but not {place}")
            })
        })?;
        lines.extend(effects.notes.iter().map(|note| format!("{}: {note}", **target)));
        if effects.navigated && index + 1 < fields.len() {
            return Err(Code::Stale
                .because(format!("setting {place} left the page, so the fields after it were not set")));
        }
    }
    Ok(ActionResult::text(lines.join("\n")))
}

/// Press keys, such as Enter or Control+a.
#[derive(Deserialize, JsonSchema)]
struct SendKeys {
    keys: String,
}

async fn send_keys(context: Context, SendKeys { keys }: SendKeys) -> Outcome {
    report(format!("Pressed {}", quoted(&keys)), context.browser.press(&keys).await?)
}

/// List a dropdown's options.
#[derive(Deserialize, JsonSchema)]
struct DropdownOptions {
    target: Element,
}

async fn dropdown_options(context: Context, DropdownOptions { target }: DropdownOptions) -> Outcome {
    let choices = context.browser.options(&target).await?;
    let lines = choices.iter().map(|choice| {
        let value = if choice.value == choice.label {
            String::new()
        } else {
            format!(" value={}", quoted_whole(&choice.value))
        };
        let states = [(choice.selected, " [selected]"), (choice.disabled, " [disabled]")];
        let states: String = states.into_iter().filter_map(|(holds, state)| holds.then_some(state)).collect();
        format!("- {}{value}{states}", quoted_whole(&choice.label))
    });
    Ok(listing("Options", choices.len(), lines, "select_dropdown takes those too"))
}

/// Choose a dropdown's option by label or value.
#[derive(Deserialize, JsonSchema)]
struct SelectDropdown {
    target: Element,
    text: OneOrMany,
}

async fn select_dropdown(context: Context, SelectDropdown { target, text }: SelectDropdown) -> Outcome {
    let choices = text.into_vec();
    let effects = context.browser.select(&target, &choices).await?;
    report(format!("Selected {} in {}", quoted(&choices.join(", ")), subject(&effects, &target)), effects)
}

/// Give a workspace file to a file input or its button.
#[derive(Deserialize, JsonSchema)]
struct UploadFile {
    target: Element,
    path: OneOrMany,
}

async fn upload_file(context: Context, UploadFile { target, path }: UploadFile) -> Outcome {
    let names = path.into_vec();
    let files = names.iter().map(|name| uploadable(&context, name)).collect::<Result<Vec<_>, _>>()?;
    let effects = context.browser.upload(&target, &files).await?;
    report(format!("Gave {} to {}", quoted(&names.join(", ")), subject(&effects, &target)), effects)
}

/// A file of the workspace, or one that the operator listed.
fn uploadable(context: &Context, name: &str) -> Result<PathBuf, Failure> {
    context.workspace().existing(name).or_else(|mut failure| {
        // Links are resolved on both sides, so that none inside a listed folder leads out of it.
        let mut listed = context.config().uploads.iter().filter_map(|path| path.canonicalize().ok());
        let file = Path::new(name).canonicalize().ok().filter(|file| file.is_file());
        if failure.code == Code::Denied {
            failure.message += ", or an existing file that the operator listed with --allow-upload";
        }
        file.filter(|file| listed.any(|path| file.starts_with(path))).ok_or(failure)
    })
}

/// Answer the open dialog. text is for a prompt.
#[derive(Deserialize, JsonSchema)]
struct Dialog {
    accept: bool,
    text: Option<String>,
}

async fn dialog(context: Context, Dialog { accept, text }: Dialog) -> Outcome {
    let effects = context.browser.answer_dialog(accept, text.as_deref()).await?;
    report(if accept { "Accepted the dialog" } else { "Dismissed the dialog" }, effects)
}
