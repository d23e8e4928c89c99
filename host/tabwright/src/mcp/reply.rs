//! Step results as the result of a tool.

use rmcp::model::{CallToolResult, ContentBlock};

use crate::StepResult;

/// Clients refuse a result of more than about 25,000 tokens. This is in thirds of a token.
const BUDGET: usize = 72_000;
/// The end of a text says how to get the rest, so a cut spares it.
const TAIL_BYTES: usize = 2_000;

pub fn one(mut step: StepResult, structured: bool) -> CallToolResult {
    let mut reply = reply(step.to_string(), std::slice::from_mut(&mut step));
    // Some clients show nothing else once this is present.
    reply.structured_content = step.result.data.take().filter(|_| structured && !step.is_error());
    reply
}

pub fn many(mut steps: Vec<StepResult>) -> CallToolResult {
    // A full outline makes the earlier views of the page useless.
    let outdated = steps.iter().rposition(|step| step.snapshot.is_some()).unwrap_or(0);
    for step in &mut steps[..outdated] {
        (step.snapshot, step.diff) = (None, None);
    }
    let texts: Vec<_> = steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}")).collect();
    reply(texts.join("\n"), &mut steps)
}

fn reply(text: String, steps: &mut [StepResult]) -> CallToolResult {
    let images = steps.iter_mut().flat_map(|step| std::mem::take(&mut step.result.images));
    let images = images.map(|image| ContentBlock::image(image.data, image.mime_type));
    let content = [ContentBlock::text(fitted(text))].into_iter().chain(images).collect();
    if steps.iter().any(StepResult::is_error) {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    }
}

/// Bytes stand in for tokens: three are about one, in English and in Chinese alike.
fn fitted(text: String) -> String {
    if text.len() <= BUDGET {
        return text;
    }
    let (head, rest) = text.split_at(text.floor_char_boundary(BUDGET - TAIL_BYTES));
    let (cut, tail) = rest.split_at(rest.floor_char_boundary(rest.len() - TAIL_BYTES));
    format!(
        "{head}\n[{} characters are left out here, after the first {}, to fit the client. Ask for that part alone.]\n{tail}",
        cut.chars().count(),
        head.chars().count(),
    )
}
