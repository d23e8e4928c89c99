//! Prints the headings of a page through a native action: `cargo run --example headings URL`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwright::{Action, ActionResult, Context, Failure, Host};

/// List the page's headings.
#[derive(Deserialize, JsonSchema)]
struct Headings {
    /// At most this many.
    limit: Option<usize>,
}

async fn headings(context: Context, params: Headings) -> Result<ActionResult, Failure> {
    let found = context.browser.find(&"h1, h2, h3".parse()?, None, params.limit.unwrap_or(100)).await?;
    let lines: Vec<_> = found.elements.into_iter().map(|heading| heading.text).collect();
    Ok(ActionResult::text(lines.join("\n")))
}

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let host = Host::builder().action(Action::typed("headings", headings).read_only()).build().await?;
    let session = host.session();
    session.call("navigate", json!({"url": std::env::args().nth(1)})).await.into_result()?;
    println!("{}", session.call("headings", json!({"limit": 10})).await.into_result()?);
    host.close().await;
    Ok(())
}
