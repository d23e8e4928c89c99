//! Reading the page and the browser.

use std::collections::HashMap;
use std::time::Duration;

use fancy_regex::{Match, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_browser::{self as browser, Column, Extent, Format, Scope, SnapshotRequest};
use tabwright_registry::{ActionResult, Code, quoted, shortened};

use super::{Element, Outcome, listing, report, yes};
use crate::atomic::off_thread;
use crate::limits::PAGE_CHARS;
use crate::paging::Page;
use crate::{Action, Context};

/// Time for a model to read a page.
const EXTRACT_TIMEOUT: Duration = Duration::from_secs(180);
/// More results than this would not fit a reply.
const MOST_RESULTS: usize = 5_000;
/// How much of a long result an agent's history keeps.
const MEMORY_CHARS: usize = 1_000;

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::typed("snapshot", snapshot).read_only(),
        Action::typed("search_page", search_page).read_only(),
        Action::typed("find_elements", find_elements).read_only(),
        Action::typed("extract", extract).read_only().timeout(EXTRACT_TIMEOUT),
        Action::typed("tabs", tabs).read_only(),
        Action::typed("console", console).read_only(),
        // It can read back a secret that was typed.
        Action::typed("evaluate", evaluate).terminates_sequence().opt_in(),
    ]
}

/// Outline the page or target, with refs. scope=page reads all of a long one.
#[derive(Deserialize, JsonSchema)]
struct Snapshot {
    scope: Option<Reach>,
    target: Option<Element>,
    #[serde(default)]
    start: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Reach {
    Auto,
    Viewport,
    Page,
}

async fn snapshot(context: Context, Snapshot { scope, target, start }: Snapshot) -> Outcome {
    let scope = match scope {
        None | Some(Reach::Auto) if start == 0 => Extent::Auto,
        Some(Reach::Viewport) => Extent::Viewport,
        _ => Extent::Page,
    };
    let outline =
        context.browser.snapshot(SnapshotRequest { scope, within: target.map(|it| it.0), start }).await?;
    Ok(ActionResult::once(outline, "Took a snapshot"))
}

/// Search the page's text.
#[derive(Deserialize, JsonSchema)]
struct SearchPage {
    #[schemars(length(min = 1))]
    pattern: String,
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    case_sensitive: bool,
    #[serde(default = "number::<150>")]
    context_chars: usize,
    css_scope: Option<Element>,
    #[serde(default = "number::<25>")]
    max_results: usize,
}

fn number<const N: usize>() -> usize {
    N
}

async fn search_page(context: Context, params: SearchPage) -> Outcome {
    let text = context.browser.content(Format::Text, params.css_scope.as_deref()).await?;
    // Look-around needs backtracking, which can take a while.
    off_thread(move || search(&text, &params)).await
}

fn search(text: &str, params: &SearchPage) -> Outcome {
    let unusable =
        |error| Code::Invalid.because(format!(r#"search_page: "pattern" cannot be used: {error}"#));
    let pattern =
        RegexBuilder::new(&if params.regex { params.pattern.clone() } else { literal(&params.pattern) })
            .case_insensitive(!params.case_sensitive)
            .multi_line(true)
            // Each place where no match starts counts as a step back.
            .backtrack_limit(1_000_000 + 20 * text.len())
            .build()
            .map_err(unusable)?;
    let (mut shown, mut total) = (Vec::new(), 0);
    for found in pattern.find_iter(text) {
        let found = Some(found.map_err(unusable)?).filter(|found| !found.range().is_empty());
        total += usize::from(found.is_some());
        shown.extend(found.filter(|_| total <= params.max_results));
    }
    let lines = shown.into_iter().map(|found| format!("- {}", excerpt(text, found, params.context_chars)));
    let what = format!("Matches for {}", quoted(&params.pattern));
    Ok(listing(&what, total, lines, "raise max_results or narrow the search")
        .with_metadata(json!({"total": total})))
}

/// The caller cannot know where lines break, or how the page sets its quotes and dashes.
fn literal(words: &str) -> String {
    let pattern = |c: char| match c {
        ' ' => r"\s+".to_owned(),
        '\'' => "['‘’]".to_owned(),
        '"' => "[\"“”„]".to_owned(),
        '-' => r"[\-‐-—−]".to_owned(),
        _ => fancy_regex::escape(&c.to_string()).into_owned(),
    };
    words.chars().map(pattern).collect()
}

/// A match on one line, with `margin` characters on each side.
fn excerpt(text: &str, found: Match<'_>, margin: usize) -> String {
    let margin = margin.min(PAGE_CHARS / 8);
    let start =
        text[..found.start()].char_indices().rev().take(margin).last().map_or(found.start(), |(at, _)| at);
    let end = text[found.end()..].char_indices().nth(margin).map_or(text.len(), |(at, _)| found.end() + at);
    let dots = |cut| if cut { "…" } else { "" };
    let words: Vec<_> = text[start..end].split_whitespace().collect();
    format!("{}{}{}", dots(start > 0), words.join(" "), dots(end < text.len()))
}

/// List the elements that match, with refs and chosen attributes.
#[derive(Deserialize, JsonSchema)]
struct FindElements {
    selector: Element,
    #[serde(default)]
    attributes: Vec<String>,
    #[serde(default = "number::<50>")]
    max_results: usize,
    #[serde(default = "yes")]
    include_text: bool,
}

async fn find_elements(context: Context, params: FindElements) -> Outcome {
    let limit = params.max_results.min(MOST_RESULTS);
    let found = context.browser.find(&params.selector, None, limit).await?;
    // As rows, since those give addresses in full, ready for `navigate`.
    let column = |name: &String| Column { selector: String::new(), attribute: Some(name.to_lowercase()) };
    let columns: Vec<_> = params.attributes.iter().map(column).collect();
    let rows = if columns.is_empty() {
        Vec::new()
    } else {
        context.browser.rows(&params.selector, None, &columns, limit).await?
    };
    let values: HashMap<_, _> = rows.into_iter().map(|row| (row.reference, row.values)).collect();
    let line = |element: &browser::Element| {
        let asked = params.attributes.iter().zip(values.get(&element.reference).into_iter().flatten());
        let attributes: String = asked
            .filter_map(|(name, value)| Some(format!(" {name}={}", json!(shortened(value.as_ref()?, 2_000)))))
            .collect();
        let states = element.states.iter().filter(|state| *state != "visible");
        let states: String = states.map(|state| format!(" [{state}]")).collect();
        let text =
            [&element.text, &element.name].into_iter().find(|text| params.include_text && !text.is_empty());
        let text =
            text.map(|text| format!(": {}", shortened(text, 300).replace('\n', " "))).unwrap_or_default();
        format!("- <{}{attributes}>{states} [ref={}]{text}", element.tag, element.reference)
    };
    let what = format!("Elements for {}", quoted(&params.selector.to_string()));
    let result = listing(
        &what,
        found.total,
        found.elements.iter().map(line),
        "raise max_results or narrow the selector",
    );
    Ok(result.with_metadata(json!({"total": found.total})))
}

/// Read the page or target as Markdown. A configured model answers query from it.
#[derive(Deserialize, JsonSchema)]
struct Extract {
    target: Option<Element>,
    query: Option<String>,
    #[serde(default)]
    extract_links: bool,
    #[serde(default)]
    extract_images: bool,
    #[serde(default)]
    plain_text: bool,
    #[serde(default)]
    start_from_char: usize,
}

async fn extract(context: Context, params: Extract) -> Outcome {
    let markdown = Format::Markdown { links: params.extract_links, images: params.extract_images };
    // The long deadline is for the model, not for the page.
    let browser = context.unscoped().scoped(Scope::operator(context.config().timeouts.step()));
    let whole = browser
        .content(if params.plain_text { Format::Text } else { markdown }, params.target.as_deref())
        .await?;
    let page = Page::of(&whole, params.start_from_char)?;
    let footer = page.footer("extract with start_from_char");
    let result = match (params.query.filter(|query| !query.trim().is_empty()), context.host().model()) {
        (Some(query), Some(model)) => {
            let answer = model(context.secrets().redact(&query).into_owned(), page.text.to_owned()).await?;
            let memory = format!("Extracted for {}: {}", quoted(&query), shortened(&answer, MEMORY_CHARS));
            ActionResult::once(answer + &footer, memory)
        }
        _ => ActionResult::once(
            format!("{}{footer}", page.text),
            format!("Read a text of {} characters", page.total),
        ),
    };
    Ok(result.with_metadata(json!({"total_chars": page.total})))
}

/// List the open tabs.
#[derive(Deserialize, JsonSchema)]
struct Tabs {}

async fn tabs(context: Context, _: Tabs) -> Outcome {
    let tabs = context.browser.tabs().await?;
    let lines = tabs.iter().map(|tab| {
        let active = if tab.active { " [active]" } else { "" };
        format!("- {}{active} {} ({})", tab.id, json!(shortened(&tab.title, 200)), shortened(&tab.url, 500))
    });
    let data = tabs
        .iter()
        .map(|tab| json!({"id": tab.id, "url": tab.url, "title": tab.title, "active": tab.active}));
    Ok(listing("Tabs", tabs.len(), lines, "close some").with_data(data.collect()))
}

/// Show recent console messages and failed requests.
#[derive(Deserialize, JsonSchema)]
struct Console {}

async fn console(context: Context, _: Console) -> Outcome {
    let messages = context.browser.console().await?;
    let mut size = 0;
    let recent = messages.iter().rev().take_while(|message| {
        size += message.len().min(PAGE_CHARS / 2) + 2;
        size <= PAGE_CHARS
    });
    let first = messages.len() - recent.count();
    Ok(listing("Console messages", messages.len(), messages.into_iter().skip(first), "they are older"))
}

/// Run JavaScript in the page and return its value.
#[derive(Deserialize, JsonSchema)]
struct Evaluate {
    code: String,
}

async fn evaluate(context: Context, Evaluate { code }: Evaluate) -> Outcome {
    let browser::Evaluated { value, effects } = context.browser.evaluate(&code, None).await?;
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    // Notes go to the memory, so that the content is the value and nothing else.
    let result = report(format!("The script returned {}", shortened(&text, MEMORY_CHARS)), effects)?;
    Ok(ActionResult {
        long_term_memory: result.extracted_content,
        data: Some(value)
            .filter(|value| text.len() <= PAGE_CHARS && !matches!(value, Value::String(_) | Value::Null)),
        include_extracted_content_only_once: text.len() > MEMORY_CHARS,
        extracted_content: Some(text),
        ..result
    })
}
