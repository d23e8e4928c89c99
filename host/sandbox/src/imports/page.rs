use std::time::Duration;

use serde::Deserialize;
use tabwright_browser::{self as browser, Capture, Format, Pdf};
use tabwright_registry::{Code, Failure};

use super::wit::page::{Bounds, Choice, Column, Element, Host, Location, Row};
use super::{Reply, State, check_list, parse_options, parse_target, parse_within};
use crate::limits;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ContentOptions {
    links: bool,
    images: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ImageOptions {
    target: Option<String>,
    full_page: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PdfOptions {
    landscape: Option<bool>,
    print_background: Option<bool>,
    scale: Option<f64>,
    paper_inches: Option<(f64, f64)>,
}

impl Host for State {
    async fn current(&mut self) -> Reply<Location> {
        self.attempt("page.current", "", async |access| {
            let location = access.driver.location().await?;
            Ok(Location { url: location.url, title: location.title })
        })
        .await
    }

    async fn content(
        &mut self,
        format: String,
        within: Option<String>,
        options: Option<String>,
    ) -> Reply<String> {
        self.attempt("page.content", &format, async |access| {
            let ContentOptions { links, images } = parse_options(options)?;
            let format = match format.as_str() {
                "snapshot" => Format::Snapshot,
                "markdown" => Format::Markdown { links, images },
                "text" => Format::Text,
                "html" => Format::Html,
                _ => return Err(Code::Invalid.because("the format must be snapshot, markdown, text or html")),
            };
            access.driver.content(format, parse_within(within)?.as_ref()).await
        })
        .await
    }

    async fn find(&mut self, target: String, within: Option<String>, limit: u32) -> Reply<Vec<Element>> {
        self.attempt("page.find", &target, async |access| {
            let (target, within) = (parse_target(&target)?, parse_within(within)?);
            let found = access.driver.find(&target, within.as_ref(), limit as usize).await?;
            Ok(found.elements.into_iter().map(element).collect())
        })
        .await
    }

    async fn rows(
        &mut self,
        target: String,
        within: Option<String>,
        columns: Vec<Column>,
        limit: u32,
    ) -> Reply<Vec<Row>> {
        self.attempt("page.rows", &target, async |access| {
            check_list("columns", columns.iter().map(|column| &column.selector))?;
            let column = |Column { selector, attribute }| browser::Column { selector, attribute };
            let columns: Vec<_> = columns.into_iter().map(column).collect();
            let (target, within) = (parse_target(&target)?, parse_within(within)?);
            let rows = access.driver.rows(&target, within.as_ref(), &columns, limit as usize).await?;
            Ok(rows.into_iter().map(|row| Row { ref_: row.reference, values: row.values }).collect())
        })
        .await
    }

    async fn choices(&mut self, target: String) -> Reply<Vec<Choice>> {
        self.attempt("page.choices", &target, async |access| {
            let choice = |browser::Choice { label, value, selected, disabled, .. }| Choice {
                label,
                value,
                selected,
                disabled,
            };
            Ok(access.driver.options(&parse_target(&target)?).await?.into_iter().map(choice).collect())
        })
        .await
    }

    async fn wait_for(&mut self, conditions: Vec<String>, timeout_ms: Option<u32>) -> Reply<u32> {
        self.attempt("page.wait-for", conditions.first().map_or("", String::as_str), async |access| {
            check_list("conditions", conditions.iter())?;
            let conditions =
                conditions.iter().map(|condition| condition.parse()).collect::<Result<Vec<_>, _>>()?;
            let timeout = timeout_ms.map(|time| Duration::from_millis(time.into()));
            Ok(access.driver.wait_for(&conditions, timeout).await? as u32)
        })
        .await
    }

    async fn capture(&mut self, format: String, options: Option<String>) -> Reply<Vec<u8>> {
        self.attempt("page.capture", &format, async |access| {
            let bytes = access.driver.capture(capture(&format, options)?).await?.bytes;
            limits::check_size("the capture", bytes.len(), limits::TRANSFER_BYTES)?;
            Ok(bytes)
        })
        .await
    }
}

fn element(found: browser::Element) -> Element {
    let browser::Element { reference, tag, role, name, text, value, attributes, states, bounds } = found;
    let [x, y, width, height] = bounds;
    Element {
        ref_: reference,
        tag,
        role,
        name,
        text,
        value,
        attributes,
        states,
        bounds: Bounds { x, y, width, height },
    }
}

fn capture(format: &str, options: Option<String>) -> Result<Capture, Failure> {
    match format {
        "png" | "jpeg" => {
            let ImageOptions { target, full_page } = parse_options(options)?;
            Ok(Capture::Image { jpeg: format == "jpeg", target: parse_within(target)?, full_page })
        }
        "pdf" => {
            let options: PdfOptions = parse_options(options)?;
            Ok(Capture::Pdf(Pdf {
                landscape: options.landscape.unwrap_or(false),
                print_background: options.print_background.unwrap_or(true),
                scale: options.scale.unwrap_or(1.0),
                paper_inches: options.paper_inches.unwrap_or((8.5, 11.0)),
                ..Pdf::default()
            }))
        }
        _ => Err(Code::Invalid.because("the format must be png, jpeg or pdf")),
    }
}
