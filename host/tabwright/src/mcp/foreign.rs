//! Tools that others declare in MCP's terms, a toolset's or a page's, in ours.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tabwright_registry::{ActionResult, ActionSpec, Code, Failure, Image, shortened, visible};

const LONGEST_DESCRIPTION: usize = 2_000;

pub fn spec(name: &str, description: &str, mut schema: Value) -> ActionSpec {
    if !schema.is_object() {
        schema = json!({});
    }
    schema["type"] = "object".into();
    ActionSpec::new(action_name(name), visible(&shortened(description, LONGEST_DESCRIPTION)), schema)
}

/// `getIssue` and `get-issue` become `get_issue`. A long name is cut, and ends in a hash to stay unique.
fn action_name(given: &str) -> String {
    let mut name = String::new();
    let mut after_lowercase = false;
    for c in given.chars() {
        if c.is_ascii_uppercase() && after_lowercase {
            name.push('_');
        }
        name.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' });
        after_lowercase = c.is_ascii_lowercase();
    }
    if name.len() > ActionSpec::LONGEST_NAME || !given.is_ascii() {
        let hash = Sha256::digest(given);
        name.truncate(ActionSpec::LONGEST_NAME - 5);
        name += &format!("_{:02x}{:02x}", hash[0], hash[1]);
    }
    name
}

pub fn outcome(result: CallToolResult) -> Result<ActionResult, Failure> {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    for block in result.content {
        match block {
            ContentBlock::Text(block) => texts.push(block.text),
            ContentBlock::Image(image) => {
                let name = format!("image-{}", images.len() + 1);
                images.push(Image { name, mime_type: image.mime_type, data: image.data });
            }
            ContentBlock::Resource(resource) => texts.push(resource.get_text()),
            ContentBlock::ResourceLink(link) => texts.push(format!("{}: {}", link.name, link.uri)),
            _ => texts.push("(The tool also sent content that cannot be shown.)".to_owned()),
        }
    }
    let data = result.structured_content;
    let text = match &data {
        Some(data) if texts.is_empty() => data.to_string(),
        _ if texts.is_empty() => "The tool returned no text.".to_owned(),
        _ => texts.join("\n"),
    };
    if result.is_error == Some(true) {
        return Err(Code::from("failed").because(text));
    }
    Ok(ActionResult { images, data, ..ActionResult::text(text) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_tool_name_becomes_an_action_name_of_its_own() {
        assert_eq!(action_name("git-hub_getIssueURL.v2"), "git_hub_get_issue_url_v2");
        for [a, b] in [["a".repeat(50) + "1", "a".repeat(50) + "2"], ["page_検索".into(), "page_削除".into()]]
        {
            assert_ne!(action_name(&a), action_name(&b));
            assert_eq!(spec(&a, "", Value::Null).check(), Ok(()));
        }
    }
}
