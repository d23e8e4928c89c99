//! Text files in the workspace.

use std::borrow::Cow;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_registry::{ActionResult, Code, Failure, Image, quoted};

use super::{Outcome, yes};
use crate::atomic::{self, off_thread};
use crate::limits::{self, STEP_BYTES};
use crate::paging::Page;
use crate::workspace::disarm_formulas;
use crate::{Action, Context, text};

/// Documents and data, and no scripts or settings: the workspace may be a folder of the operator's own.
const WRITABLE: [&str; 9] = ["txt", "md", "json", "jsonl", "csv", "tsv", "log", "html", "xml"];

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::typed("write_file", write_file).read_only().writes_elsewhere().agent_only(),
        Action::typed("read_file", read_file).read_only().agent_only(),
        Action::typed("replace_file", replace_file).read_only().writes_elsewhere().agent_only(),
    ]
}

/// Write a text file in the workspace: .txt, .md, .json, .jsonl or .csv.
#[derive(Deserialize, JsonSchema)]
struct WriteFile {
    file_name: String,
    content: String,
    #[serde(default)]
    append: bool,
    #[serde(default = "yes")]
    trailing_newline: bool,
    #[serde(default)]
    leading_newline: bool,
}

async fn write_file(context: Context, params: WriteFile) -> Outcome {
    let WriteFile { file_name, mut content, append, trailing_newline, leading_newline } = params;
    context.secrets().redact_in_place(&mut content);
    let before = if leading_newline { "\n" } else { "" };
    let after = if trailing_newline && !content.ends_with('\n') { "\n" } else { "" };
    let done = format!("{} {file_name}", if append { "Appended to" } else { "Wrote" });
    rewrite(&context, file_name, append, move |old| Ok(([old, before, &content, after].concat(), done))).await
}

/// Read a file in the workspace, such as a download.
#[derive(Deserialize, JsonSchema)]
struct ReadFile {
    file_name: String,
    /// The character to start from
    #[serde(default)]
    start: usize,
}

async fn read_file(context: Context, ReadFile { file_name, start }: ReadFile) -> Outcome {
    let bytes = context.workspace().read(&file_name).await?;
    let memory = format!("Read {file_name}");
    let extension = extension(&file_name).replace("jpg", "jpeg");
    if ["png", "jpeg", "gif", "webp"].contains(&extension.as_str()) && bytes.len() <= STEP_BYTES {
        let image = Image {
            name: file_name,
            mime_type: format!("image/{extension}"),
            data: BASE64_STANDARD.encode(bytes),
        };
        return Ok(ActionResult { images: vec![image], ..ActionResult::text(memory) });
    }
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') || text.starts_with("%PDF-") {
        let why = format!(
            "{} is not text ({} bytes); it can be uploaded or handed over with done",
            quoted(&file_name),
            bytes.len()
        );
        return Err(Code::Invalid.because(why));
    }
    // Before it is cut into pages, since half a secret is no longer recognised.
    let text = context.secrets().redact(&text);
    let page = Page::of(&text, start)?;
    let warning =
        if damaged { "\n[this file is not UTF-8, so some characters show as \u{fffd}]" } else { "" };
    Ok(ActionResult::once(format!("{}{warning}{}", page.text, page.footer("read_file with start")), memory))
}

/// Replace every occurrence of old_str in a workspace file.
#[derive(Deserialize, JsonSchema)]
struct ReplaceFile {
    file_name: String,
    #[schemars(length(min = 1))]
    old_str: String,
    new_str: String,
}

async fn replace_file(
    context: Context,
    ReplaceFile { file_name, old_str, mut new_str }: ReplaceFile,
) -> Outcome {
    context.workspace().existing(&file_name)?;
    context.secrets().redact_in_place(&mut new_str);
    rewrite(&context, file_name.clone(), true, move |old| {
        let count = old.matches(&old_str).count();
        if count == 0 {
            let why =
                format!("{file_name} does not hold {}; read_file shows what it holds", quoted(&old_str));
            return Err(Code::NotFound.because(why));
        }
        within_limit(&file_name, count.saturating_mul(new_str.len()))?;
        Ok((old.replace(&old_str, &new_str), format!("Replacements made in {file_name}: {count}")))
    })
    .await
}

/// Gives a file the text that `change` makes, from its present text if `keeps`. `change` also says what it did.
async fn rewrite(
    context: &Context,
    name: String,
    keeps: bool,
    change: impl FnOnce(&str) -> Result<(String, String), Failure> + Send + 'static,
) -> Outcome {
    let (path, extension) = (context.workspace().path(&name)?, extension(&name));
    if !WRITABLE.contains(&extension.as_str()) {
        let why = format!("{} cannot be written; end its name with .{}", quoted(&name), WRITABLE.join(", ."));
        return Err(Code::Invalid.because(why));
    }
    off_thread(move || {
        // Two hosts can share a workspace, and neither may lose what the other adds.
        let _lock = atomic::lock_beside(&path)?;
        let bytes = if keeps && path.is_file() { text::read_bytes(&path)? } else { Vec::new() };
        // A file keeps its byte-order mark, by which a spreadsheet knows its encoding.
        let marked = |_| text::decode(&bytes).map(|text| format!("\u{feff}{text}").into());
        let old = str::from_utf8(&bytes).map(Cow::from).or_else(marked);
        let old = old.map_err(|failure| failure.about(&name))?;
        let (mut new, mut done) = change(&old)?;
        within_limit(&name, new.len())?;
        if matches!(extension.as_str(), "csv" | "tsv")
            && let count @ 1.. = disarm_formulas(&mut new, &old)
        {
            done +=
                &format!("\nCells that start like a formula, now led by ' so that they stay text: {count}");
        }
        atomic::write(&path, new.as_bytes())?;
        Ok(ActionResult::text(done).with_attachment(path))
    })
    .await
}

fn within_limit(name: &str, bytes: usize) -> Result<(), Failure> {
    limits::check_file(format_args!("with this change, {name}"), bytes)
}

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
