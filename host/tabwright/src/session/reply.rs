//! The last stage of a step: its result loses every secret, and is held to its size.

use serde_json::Value;
use tabwright_registry::{Code, Secrets, quoted_whole, shortened};

use super::{Session, StepResult};
use crate::limits::{self, DATA_BYTES, EVENTS, NOTE_CHARS, RESULT_CHARS};
use crate::paging::Page;

/// A page chooses its own title and URL, at any length.
const LABEL_CHARS: usize = 2_000;

pub(super) async fn finish(mut step: StepResult, session: &Session) -> StepResult {
    // Before anything is cut or saved, since half a secret is no longer recognised.
    step.redact(session.host().secrets());
    let result = &mut step.result;

    let size = |value: &Option<Value>| value.as_ref().map_or(0, |value| value.to_string().len());
    if size(&result.data) + size(&result.metadata) > DATA_BYTES {
        let limit = limits::mebibytes(DATA_BYTES);
        let why = format!("{} ran, but its data is over the limit of {limit}; ask for less", step.action);
        (result.data, result.metadata, result.error, result.code) =
            (None, None, Some(why), Some(Code::Limit));
    }
    if let Some(content) = &mut result.extracted_content
        && content.len() > RESULT_CHARS
        && let Ok(page) = Page::of(content, 0)
        && page.total > RESULT_CHARS
    {
        let footer =
            match session.workspace().save_new(&step.action, "txt", content.clone().into_bytes()).await {
                Ok(path) => {
                    let footer = page.footer(&format!(
                        "read_file with file_name={}, start",
                        quoted_whole(&path.to_string_lossy())
                    ));
                    result.attachments.push(path);
                    footer
                }
                Err(failure) => format!("\n[cut at the limit of {RESULT_CHARS} characters, and {failure}]"),
            };
        *content = format!("{}{footer}", page.text);
    }
    let notes = [&mut result.error, &mut result.long_term_memory].map(|text| (text, NOTE_CHARS));
    let labels = [&mut step.title, &mut step.url].map(|text| (text, LABEL_CHARS));
    for (text, limit) in notes.into_iter().chain(labels) {
        if let Some(long) = text.as_mut().filter(|text| text.len() > limit) {
            *long = shortened(long, limit).into_owned();
        }
    }
    step.events.drain(..step.events.len().saturating_sub(EVENTS));
    step
}

impl StepResult {
    /// Turns secrets back into their placeholders. The browser layer has done so in snapshots and events.
    pub(crate) fn redact(&mut self, secrets: &Secrets) {
        let result = &mut self.result;
        let own = [&mut result.extracted_content, &mut result.long_term_memory, &mut result.error];
        let around = [&mut self.url, &mut self.title, &mut self.unobserved, &mut self.message];
        for text in own.into_iter().chain(around).flatten() {
            secrets.redact_in_place(text);
        }
        for value in [&mut result.data, &mut result.metadata, &mut self.details].into_iter().flatten() {
            secrets.redact_json(value);
        }
        // A page can write the declarations of its own tools.
        for action in &mut self.page_actions {
            secrets.redact_in_place(&mut action.description);
            secrets.redact_json(&mut action.schema);
        }
    }
}
