//! Reading a page's content, location and console.

use std::sync::Arc;

use futures::future::{BoxFuture, FutureExt};
use htmd::element_handler::{Element, HandlerResult, Handlers};
use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_registry::Code;

use super::frames::{DEEPEST_FRAME, patience_for};
use super::turn::Turn;
use super::{Driver, SnapshotRequest};
use crate::live::Document;
use crate::{Ability, Result, Target};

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
}

async fn markdown(html: String) -> Result<String> {
    let convert = move || {
        let options = htmd::options::Options {
            ul_bullet_spacing: 1,
            ol_number_spacing: 1,
            pad_table_cells: false,
            ..Default::default()
        };
        let converter = htmd::HtmlToMarkdown::builder().options(options).add_handler(vec!["del"], struck);
        converter.build().convert(html.replace("</del><del>", "").as_str())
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

fn struck(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    Some(format!("~~{}~~", handlers.walk_children(element.node, element.context).content).into())
}
