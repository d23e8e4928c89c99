//! Reading a page, and waiting for it to show something.

use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, FutureExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwright_registry::Code;
use tokio::time::Instant;

use super::frames::{Area, DEEPEST_FRAME, patience_for};
use super::turn::{Turn, back_off};
use super::{Driver, SnapshotRequest};
use crate::live::Document;
use crate::target::Form;
use crate::{Ability, Condition, Result, Target};

/// Where the active tab is.
#[derive(Clone, Debug, Default)]
pub struct Location {
    /// Its URL.
    pub url: String,
    /// Its document's title.
    pub title: String,
}

/// A form of a page's content. All but `Html` include the frames that the scope covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// The outline, within its budget.
    Snapshot,
    /// The visible text.
    Text,
    /// The document as it is now, with shadow roots flattened and without scripts or styles.
    Html,
    /// The visible content as Markdown.
    Markdown {
        /// Keep the addresses of links.
        links: bool,
        /// Keep images.
        images: bool,
    },
}

/// An element that `find` matched.
#[derive(Clone, Debug, Deserialize)]
pub struct Element {
    /// Its ref, a target for any later call.
    #[serde(skip)]
    pub reference: String,
    /// Its tag name.
    pub tag: String,
    /// Its ARIA role, or nothing.
    pub role: String,
    /// Its accessible name.
    pub name: String,
    /// Its text.
    pub text: String,
    /// What a field holds, unless that is a password or a secret.
    pub value: Option<String>,
    /// Its attributes, as written.
    pub attributes: Vec<(String, String)>,
    /// `visible` or `hidden`, then the states that a snapshot would show.
    pub states: Vec<String>,
    /// Left, top, width and height in its own frame's viewport.
    pub bounds: [f64; 4],
}

/// The matches of a target.
#[derive(Clone, Debug)]
pub struct Found {
    /// How many there are.
    pub total: usize,
    /// The first of them.
    pub elements: Vec<Element>,
}

/// One value to read from each row.
#[derive(Clone, Debug, Serialize)]
pub struct Column {
    /// A CSS selector inside the row. Empty means the row itself.
    pub selector: String,
    /// The attribute to read in place of the text. Addresses come back absolute.
    pub attribute: Option<String>,
}

/// One row of a listing.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its ref.
    pub reference: String,
    /// A value for each column that it has.
    pub values: Vec<Option<String>>,
}

#[derive(Deserialize)]
struct Matches<T> {
    total: usize,
    items: Vec<(u32, T)>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Part {
    Text(String),
    Frame { frame: String },
}

impl Driver {
    /// The active tab's URL and title.
    pub async fn location(&self) -> Result<Location> {
        self.run(Ability::Read, |turn| async move {
            let url = || {
                turn.redact(turn.live.state().tab(&turn.tab).map(|tab| tab.url.clone()).unwrap_or_default())
            };
            let read = || async {
                let title = turn.call(&turn.top().await?, "title", json!({})).await?;
                Ok(Location { url: url(), title: turn.redact(title) })
            };
            match turn.reread(None, read).await {
                Err(failure) if failure.code == Code::Denied && url() == "about:blank" => {
                    Ok(Location { url: url(), ..Location::default() })
                }
                location => location,
            }
        })
        .await
    }

    /// The content of the page, or of one element.
    pub async fn content(&self, format: Format, within: Option<&Target>) -> Result<String> {
        let request = match format {
            Format::Snapshot => {
                return self
                    .snapshot(SnapshotRequest { within: within.cloned(), ..Default::default() })
                    .await;
            }
            Format::Text => json!({ "format": "text" }),
            Format::Html => json!({ "format": "html" }),
            Format::Markdown { links, images } => {
                json!({ "format": "prose", "links": links, "images": images })
            }
        };
        self.run(Ability::Read, |turn| async move {
            let read = || async {
                let top = turn.surveyed().await?;
                let node = turn.resolve_optional(within).await?;
                let (document, id) = node.map_or((top, None), |node| (node.document, Some(node.id)));
                turn.content(&document, id, request.clone(), 0).await
            };
            // Markdown's escapes would hide a secret from a later redaction.
            let content = turn.redact(turn.reread(within, read).await?);
            match format {
                Format::Markdown { .. } => Ok(turn.redact(markdown(content).await?)),
                _ => Ok(content.trim().to_owned()),
            }
        })
        .await
    }

    /// The elements that a target matches now, hidden ones too.
    pub async fn find(&self, target: &Target, within: Option<&Target>, limit: usize) -> Result<Found> {
        self.run(Ability::Read, |turn| async move {
            let (total, found) = turn.search::<Element>("find", target, within, json!({}), limit).await?;
            let redacted = |(reference, mut element): (String, Element)| {
                let attributes = element.attributes.iter_mut().map(|(_, value)| value);
                for text in [&mut element.name, &mut element.text]
                    .into_iter()
                    .chain(&mut element.value)
                    .chain(attributes)
                {
                    *text = turn.redact(std::mem::take(text));
                }
                Element { reference, ..element }
            };
            Ok(Found { total, elements: found.into_iter().map(redacted).collect() })
        })
        .await
    }

    /// The same values from every match of a target, in one round trip.
    pub async fn rows(
        &self,
        target: &Target,
        within: Option<&Target>,
        columns: &[Column],
        limit: usize,
    ) -> Result<Vec<Row>> {
        self.run(Ability::Read, |turn| async move {
            let (_, found) =
                turn.search("rows", target, within, json!({ "columns": columns }), limit).await?;
            let row = |(reference, mut values): (String, Vec<Option<String>>)| {
                for text in values.iter_mut().flatten() {
                    *text = turn.redact(std::mem::take(text));
                }
                Row { reference, values }
            };
            Ok(found.into_iter().map(row).collect())
        })
        .await
    }

    /// Waits for any of the conditions, and returns the index of the first that holds.
    pub async fn wait_for(&self, conditions: &[Condition], timeout: Option<Duration>) -> Result<usize> {
        self.run(Ability::Read, |turn| async move {
            let end = turn.after(timeout.unwrap_or(turn.timeouts().action));
            for attempt in 0.. {
                let is_last = Instant::now() >= end;
                for (index, condition) in conditions.iter().enumerate() {
                    match turn.holds(condition).await {
                        Ok(true) => return Ok(index),
                        Err(failure) if !matches!(failure.code, Code::Stale | Code::Timeout) => {
                            return Err(failure);
                        }
                        _ => {}
                    }
                }
                if is_last {
                    break;
                }
                back_off(attempt, end).await;
            }
            let awaited: Vec<String> = conditions.iter().map(ToString::to_string).collect();
            Err(Code::Timeout.because(format!(
                "waited {:.1?} in vain for {}",
                turn.started.elapsed(),
                awaited.join(" or ")
            )))
        })
        .await
    }

    /// The active tab's recent console messages, uncaught errors and failed requests, oldest first.
    pub async fn console(&self) -> Result<Vec<String>> {
        self.0.scope.require_operator("read the console")?;
        self.run(Ability::Read, |turn| async move {
            let state = turn.live.state();
            let line = |(line, count): &(String, usize)| {
                if *count > 1 { format!("{line} ({count} times)") } else { line.clone() }
            };
            Ok(state.tab(&turn.tab).into_iter().flat_map(|tab| &tab.console).map(line).collect())
        })
        .await
    }
}

impl Turn {
    fn content<'a>(
        &'a self,
        document: &'a Arc<Document>,
        within: Option<u32>,
        mut request: Value,
        nesting: usize,
    ) -> BoxFuture<'a, Result<String>> {
        async move {
            request["within"] = json!(within);
            let parts: Vec<Part> =
                self.call_within(patience_for(document), document, "content", request.clone()).await?;
            let mut content = String::new();
            for part in parts {
                match part {
                    Part::Text(text) => content += &text,
                    Part::Frame { frame } => {
                        let Some(inner) = self.frame(&frame).filter(|_| nesting < DEEPEST_FRAME) else {
                            continue;
                        };
                        let inner = self
                            .content(&inner, None, request.clone(), nesting + 1)
                            .await
                            .unwrap_or_default();
                        content.extend(["\n", inner.trim(), "\n"]);
                    }
                }
            }
            Ok(content)
        }
        .boxed()
    }

    /// How many elements match, and the first of them with their refs.
    async fn search<T>(
        &self,
        call: &str,
        target: &Target,
        within: Option<&Target>,
        mut request: Value,
        limit: usize,
    ) -> Result<(usize, Vec<(String, T)>)>
    where
        T: DeserializeOwned,
    {
        let (query, nth, visible) = match &target.form {
            Form::Query { query, nth, visible } => (Some(query), *nth, *visible || nth.is_some()),
            _ => (None, None, false),
        };
        request["visible"] = visible.into();
        request["query"] = json!(query);
        request["limit"] = nth.map_or(limit, |nth| nth + 1).into();
        let read = || async {
            let areas = match query {
                Some(_) => self.areas(self.resolve_optional(within).await?.as_ref()).await?,
                None => {
                    let node = self.resolve(target).await?;
                    vec![Area { document: node.document, within: Some(node.id), is_shown: true }]
                }
            };
            self.in_areas::<Matches<T>>(areas, call, request.clone()).await
        };
        let answers = self.reread(if query.is_some() { within } else { Some(target) }, read).await?;
        let mut total = 0;
        let mut found = Vec::new();
        for (area, matches) in answers {
            total += matches.total;
            found.extend(
                matches
                    .items
                    .into_iter()
                    .map(|(id, item)| (format!("e{}", self.reference(&area.document, id)), item)),
            );
        }
        if let Some(nth) = nth {
            found = found.into_iter().skip(nth).take(1).collect();
            total = found.len();
        }
        found.truncate(limit);
        Ok((total, found))
    }

    async fn holds(&self, condition: &Condition) -> Result<bool> {
        match condition {
            Condition::Visible(target) => self.shows(target).await,
            Condition::Gone(target) => self.shows(target).await.map(|shows| !shows),
            Condition::Url(glob) => {
                self.top().await?;
                // Matching the real URL would let a caller guess a secret in it.
                let url = self
                    .redact(self.live.state().tab(&self.tab).map(|tab| tab.url.clone()).unwrap_or_default());
                Ok(glob_matches(glob, &url))
            }
        }
    }

    async fn shows(&self, target: &Target) -> Result<bool> {
        if let Form::Query { query, nth: None, .. } = &target.form {
            return Ok(self.locate(query, 0).await?.iter().any(|(_, located)| located.visible));
        }
        let shows = async { self.on(&self.resolve(target).await?, "isVisible", json!({})).await };
        match shows.await {
            Err(failure) if failure.code == Code::Stale || target.may_yet_resolve(&failure.code) => Ok(false),
            shows => shows,
        }
    }
}

fn glob_matches(glob: &str, text: &str) -> bool {
    let pattern = glob.split('*').map(regex::escape).collect::<Vec<_>>().join(".*");
    regex::Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(text))
}

async fn markdown(html: String) -> Result<String> {
    let convert = move || {
        let options =
            htmd::options::Options { ul_bullet_spacing: 1, ol_number_spacing: 1, ..Default::default() };
        htmd::HtmlToMarkdown::builder().options(options).build().convert(html.as_str())
    };
    // The converter recurses as deep as the page nests, which a page can make very deep.
    let worker = move || {
        std::thread::Builder::new()
            .stack_size(256 << 20)
            .spawn(convert)?
            .join()
            .unwrap_or_else(|_| Err(std::io::ErrorKind::InvalidData.into()))
    };
    let converted = tokio::task::spawn_blocking(worker).await.unwrap_or_else(|error| Err(error.into()));
    converted.map_err(|error| {
        Code::Browser.because(format!("the page could not be turned into Markdown: {error}"))
    })
}
