//! The tools that a page offers through WebMCP, as actions for that page.

use rmcp::model::CallToolResult;
use serde_json::Value;
use tabwright_browser::{Driver, PageTool};
use tabwright_registry::{ActionResult, Failure, OriginPattern};

use super::foreign;
use crate::{Action, Context};

/// Before each name, so that no page can pose as a built-in.
pub const PREFIX: &str = "page_";

/// The actions of the active page. One that cannot be read has none.
pub async fn actions(driver: &Driver) -> Vec<Action> {
    driver.page_tools().await.unwrap_or_default().into_iter().filter_map(action).collect()
}

fn action(tool: PageTool) -> Option<Action> {
    // Chromium validates no input, so the registry's check is the only one.
    let mut spec = foreign::spec(&format!("{PREFIX}{}", tool.name), &tool.description, tool.schema.clone());
    spec.domains = vec![OriginPattern::of(&tool.origin)?];
    Some(Action::dynamic(spec, move |context, input| call(context, tool.clone(), input)))
}

async fn call(context: Context, tool: PageTool, input: Value) -> Result<ActionResult, Failure> {
    let output = context.browser.call_page_tool(&tool, input).await?.value;
    let in_mcp_form =
        output["content"].is_array().then(|| serde_json::from_value::<CallToolResult>(output.clone()));
    match (in_mcp_form, output) {
        (Some(Ok(result)), _) => foreign::outcome(result),
        (_, Value::Null) => Ok(ActionResult::text(format!("Ran the page's tool {}", tool.name))),
        (_, Value::String(text)) => Ok(ActionResult::text(text)),
        (_, data) => Ok(ActionResult::text(data.to_string()).with_data(data)),
    }
}
