//! A plugin with one action of each kind that a client has to handle.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabwright_plugin::{Json, Result, action, context, page, plugin};

#[cfg(not(feature = "second"))]
plugin! { permissions: ["origin:current", "read"], actions: [title, total, ticket] }
#[cfg(feature = "second")]
plugin! { permissions: ["origin:current", "read", "input"], actions: [title, total, ticket, press] }

/// Returns the title of the current page.
#[action(read_only)]
fn title() -> Result<String> {
    let edition = if cfg!(feature = "second") { 2 } else { 1 };
    Ok(format!("Edition {edition} reads {}", page::current()?.title))
}

#[derive(Deserialize, JsonSchema)]
struct Branch {
    amount: i64,
    #[serde(default)]
    branches: Vec<Branch>,
}

impl Branch {
    fn sum(&self) -> i64 {
        self.amount + self.branches.iter().map(Self::sum).sum::<i64>()
    }
}

#[derive(Serialize, JsonSchema)]
struct Total {
    total: i64,
}

/// Adds up a map and a tree.
#[action(read_only)]
fn total(prices: BTreeMap<String, i64>, tree: Option<Branch>) -> Result<Json<Total>> {
    context::progress("adding", Some(0.5));
    context::progress("still adding", None);
    Ok(Json(Total { total: prices.values().sum::<i64>() + tree.map_or(0, |tree| tree.sum()) }))
}

/// Looks up a support ticket.
#[action(read_only, domains = ["http://localhost:*"])]
fn ticket(number: u32) -> Result<String> {
    Ok(format!("Ticket {number} is open"))
}

/// Presses the page's button.
#[cfg(feature = "second")]
#[action]
fn press() -> Result<()> {
    tabwright_plugin::input::click("button")?;
    Ok(())
}
