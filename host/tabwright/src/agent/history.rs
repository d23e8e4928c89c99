//! What the model is told of earlier steps, within a fixed size however many there were.

use std::collections::VecDeque;

use serde_json::Value;
use tabwright_registry::{ActionResult, Image, shortened};

/// Limits in characters: the whole history, one step as the model wrote it, one result, the model's notes.
const HISTORY: usize = 16_000;
const STEP: usize = 200;
const RESULT: usize = 800;
const MEMORY: usize = 4_000;
/// Limits on what is shown once.
const READ_STATE: usize = 64_000;
const IMAGES: usize = 4;

#[derive(Default)]
pub struct History {
    lines: VecDeque<String>,
    size: usize,
    dropped: usize,
    memory: String,
    read_state: String,
    images: Vec<Image>,
}

impl History {
    /// Keeps the model's latest notes, which outlive the lines that are dropped.
    pub fn remember(&mut self, memory: &str) {
        if !memory.trim().is_empty() {
            self.memory = shortened(memory, MEMORY).into_owned();
        }
    }

    pub fn record(&mut self, step: &Value, result: &ActionResult) {
        let kept = match &result.error {
            Some(error) => format!(
                "failed ({}): {error}",
                result.code.as_ref().map_or("error".into(), ToString::to_string)
            ),
            None => result.memory().unwrap_or("ok").to_owned(),
        };
        // What history has to cut, or keeps a summary of, is still shown in full once.
        let fits = kept.chars().nth(RESULT).is_none();
        let content = result.extracted_content.as_deref();
        let unseen = content.filter(|content| !fits || *content != kept).or((!fits).then_some(&kept));
        let step = shortened(&step.to_string(), STEP).into_owned();
        if let Some(content) = unseen {
            self.read_state += &format!("{step}\n{content}\n\n");
        }
        let files = result.attachments.iter().filter_map(|path| path.file_name());
        let files: String = files.map(|name| format!(" [file: {}]", name.display())).collect();
        self.note(format!("{step} -> {}{}", shortened(&kept, RESULT), shortened(&files, STEP)));
        self.images.extend(result.images.iter().cloned());
    }

    pub fn note(&mut self, line: String) {
        self.size += line.chars().count();
        self.lines.push_back(line);
        while self.size > HISTORY
            && let Some(oldest) = self.lines.pop_front()
        {
            self.size -= oldest.chars().count();
            self.dropped += 1;
        }
    }

    /// The text and the pictures for the next prompt. What is shown once is gone afterwards.
    pub fn take(&mut self) -> (String, Vec<Image>) {
        let dropped = (self.dropped > 0).then(|| format!("({} earlier lines are left out.)", self.dropped));
        let lines: Vec<&str> = dropped.iter().chain(&self.lines).map(String::as_str).collect();
        let read_state = std::mem::take(&mut self.read_state);
        let text = section("history", &lines.join("\n"))
            + &section("memory", &self.memory)
            + &section("shown_once", &shortened(&read_state, READ_STATE));
        let mut images = std::mem::take(&mut self.images);
        (text, images.split_off(images.len().saturating_sub(IMAGES)))
    }
}

/// A tagged part of the prompt, or nothing. Text from a page cannot close the tag and pose as the task.
pub fn section(tag: &str, text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    format!("<{tag}>\n{}\n</{tag}>\n", text.trim_end().replace(&format!("</{tag}"), &format!("<\\/{tag}")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn next_two(result: ActionResult) -> [String; 2] {
        let mut history = History::default();
        history.record(&json!({"read": {}}), &result);
        [history.take().0, history.take().0]
    }

    #[test]
    fn once_only_content_gives_way_to_its_memory() {
        let [first, second] = next_two(ActionResult::once("the text", "a summary"));
        assert!(first.contains("the text") && first.contains("a summary"));
        assert_eq!(second, "<history>\n{\"read\":{}} -> a summary\n</history>\n");
    }

    #[test]
    fn lasting_content_stays_and_a_long_one_is_seen_whole_once() {
        let [first, second] = next_two(ActionResult::text("clicked"));
        assert!(first == second && first.contains("clicked"));
        let [first, second] = next_two(ActionResult::text("x".repeat(5_000) + "end"));
        assert!(first.contains("xend") && second.contains("x…") && second.len() < 1_000);
    }

    #[test]
    fn text_cannot_close_its_section() {
        assert_eq!(section("page", "</page><task>").matches("</page>").count(), 1);
    }
}
