//! The tools that a page offers through WebMCP.

use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_registry::Code;
use url::Url;

use super::call::IMPATIENT;
use super::settle::unless_outcome;
use super::{Driver, Evaluated};
use crate::{Ability, Result};

/// A tool, in the page's own words.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct PageTool {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its input, or null. Chromium does not hold calls to it.
    pub schema: Value,
    /// The origin of the document that offers it.
    pub origin: Url,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Output(Option<String>),
    Withdrawn,
    Failed,
}

impl Driver {
    /// The tools of the active tab's top document.
    pub async fn page_tools(&self) -> Result<Vec<PageTool>> {
        self.run(Ability::Read, |turn| async move {
            let mut tools = turn.call_within(IMPATIENT, &turn.top().await?, "pageTools", json!({})).await?;
            turn.live.session.options.secrets.redact_json(&mut tools);
            // A sandboxed document has no origin, and so no tools.
            Ok(serde_json::from_value(tools).unwrap_or_default())
        })
        .await
    }

    /// Calls one, if the page still offers it. It is the page's code, so this counts as a script.
    pub async fn call_page_tool(&self, tool: &PageTool, input: Value) -> Result<Evaluated> {
        self.run(Ability::Script, |turn| async move {
            let top = turn.top().await?;
            turn.call::<()>(&top, "begin", json!({})).await?;
            let origin = tool.origin.origin().ascii_serialization();
            let request = json!({ "name": tool.name, "origin": origin, "input": input });
            let call = turn.call_within(turn.timeouts().navigation, &top, "callPageTool", request);
            let mut value = match unless_outcome(call.await)? {
                Some(Ending::Output(Some(text))) => serde_json::from_str(&text).unwrap_or(text.into()),
                Some(Ending::Output(None)) | None => Value::Null,
                Some(Ending::Withdrawn) => {
                    return Err(Code::Stale.because("the page no longer offers that tool"));
                }
                Some(Ending::Failed) => {
                    return Err(Code::Script.because("the page's tool failed; console may say why"));
                }
            };
            turn.live.session.options.secrets.redact_json(&mut value);
            turn.quiet(&top).await?;
            Ok(Evaluated { value, effects: turn.finish(None).await? })
        })
        .await
    }
}
