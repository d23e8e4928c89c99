//! Going somewhere: pages, history, tabs, and waiting.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::Condition;
use tabwright_registry::{ActionResult, Code, quoted, shortened};

use super::{Element, Outcome, report};
use crate::{Action, Context};

/// How long `wait` pauses when it is given nothing, as in browser-use.
const PAUSE_SECONDS: f64 = 3.0;
/// How long `wait` waits for an element when it is given no time.
const PATIENCE_SECONDS: f64 = 10.0;

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::typed("navigate", navigate).terminates_sequence(),
        Action::typed("search", search).terminates_sequence(),
        Action::typed("go_back", go_back).terminates_sequence(),
        Action::typed("go_forward", go_forward).terminates_sequence(),
        Action::typed("reload", reload).terminates_sequence(),
        Action::typed("switch", switch).terminates_sequence(),
        Action::typed("close", close),
        Action::typed("wait", wait).timeout(Duration::from_secs(45)),
    ]
}

/// Open a URL.
#[derive(Deserialize, JsonSchema)]
struct Navigate {
    url: String,
    #[serde(default)]
    new_tab: bool,
}

async fn navigate(context: Context, Navigate { url, new_tab }: Navigate) -> Outcome {
    let effects = context.browser.open(&url, new_tab).await?;
    let verb = if effects.downloads.is_empty() { "Opened" } else { "Downloaded" };
    report(format!("{verb} {}", shortened(&url, 200)), effects)
}

/// Search the web.
#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    #[serde(default)]
    engine: Engine,
}

#[derive(Clone, Copy, Default, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Engine {
    #[default]
    DuckDuckGo,
    Google,
    Bing,
}

impl Engine {
    fn url(self, query: &str) -> String {
        let page = match self {
            Self::DuckDuckGo => "https://duckduckgo.com/",
            Self::Google => "https://www.google.com/search",
            Self::Bing => "https://www.bing.com/search",
        };
        format!("{page}?q={}", url::form_urlencoded::byte_serialize(query.as_bytes()).collect::<String>())
    }
}

async fn search(context: Context, Search { query, engine }: Search) -> Outcome {
    let effects = context.browser.open(&engine.url(&query), false).await?;
    report(format!("Searched for {}", quoted(&query)), effects)
}

/// Go back one page.
#[derive(Deserialize, JsonSchema)]
struct GoBack {}

async fn go_back(context: Context, _: GoBack) -> Outcome {
    report("Went back", context.browser.back().await?)
}

/// Go forward one page.
#[derive(Deserialize, JsonSchema)]
struct GoForward {}

async fn go_forward(context: Context, _: GoForward) -> Outcome {
    report("Went forward", context.browser.forward().await?)
}

/// Reload the page.
#[derive(Deserialize, JsonSchema)]
struct Reload {}

async fn reload(context: Context, _: Reload) -> Outcome {
    report("Reloaded", context.browser.reload().await?)
}

/// Switch to a tab, such as t2.
#[derive(Deserialize, JsonSchema)]
struct Switch {
    tab_id: String,
}

async fn switch(context: Context, Switch { tab_id }: Switch) -> Outcome {
    report(format!("Switched to tab {tab_id}"), context.browser.switch_tab(&tab_id).await?)
}

/// Close a tab, by default the active one.
#[derive(Deserialize, JsonSchema)]
struct Close {
    tab_id: Option<String>,
}

async fn close(context: Context, Close { tab_id }: Close) -> Outcome {
    let effects = context.browser.close_tab(tab_id.as_deref()).await?;
    report(tab_id.map_or("Closed the tab".into(), |id| format!("Closed tab {id}")), effects)
}

/// Wait some seconds, or until target is visible or gone.
#[derive(Deserialize, JsonSchema)]
struct Wait {
    #[schemars(range(min = 0, max = 30))]
    seconds: Option<f64>,
    target: Option<Element>,
    #[serde(default)]
    gone: bool,
}

async fn wait(context: Context, Wait { seconds, target, gone }: Wait) -> Outcome {
    let Some(Element(target)) = target else {
        if gone {
            return Err(Code::Invalid.because(r#"wait: "gone" needs a "target""#));
        }
        let seconds = seconds.unwrap_or(PAUSE_SECONDS);
        tokio::time::sleep(Duration::from_secs_f64(seconds)).await;
        return Ok(ActionResult::text(format!("Waited {seconds} s")));
    };
    let done = format!("{target} is {}", if gone { "gone" } else { "visible" });
    let condition = if gone { Condition::Gone(target) } else { Condition::Visible(target) };
    context
        .browser
        .wait_for(&[condition], Some(Duration::from_secs_f64(seconds.unwrap_or(PATIENCE_SECONDS))))
        .await?;
    Ok(ActionResult::text(done))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_stays_one_parameter() {
        assert_eq!(Engine::default().url("a&b=c #é"), "https://duckduckgo.com/?q=a%26b%3Dc+%23%C3%A9");
        assert_eq!(Engine::Google.url("c++"), "https://www.google.com/search?q=c%2B%2B");
        assert_eq!(Engine::Bing.url("x"), "https://www.bing.com/search?q=x");
    }
}
