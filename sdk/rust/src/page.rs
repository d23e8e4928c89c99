//! Reads the active tab, apart from frames outside the grant and fields that hold a secret.
//! Needs `read`.

use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use crate::Failure;
use crate::host::page as host;
use crate::internal::{options, owned};

/// Where the tab is.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Location {
    pub url: String,
    pub title: String,
}

/// A form in which to read a page.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// The outline that models see, with refs.
    Snapshot,
    /// The visible text.
    Text,
    /// The live DOM of one document or element: shadow roots are flattened, elements that are not
    /// displayed carry `hidden`, and frames are not inlined.
    Html,
    /// The visible content as Markdown.
    Markdown {
        /// Keep the addresses of links.
        links: bool,
        /// Keep images.
        images: bool,
    },
}

/// An element that [`find`] matched.
#[derive(Clone, Debug, Serialize)]
pub struct Element {
    /// A target that names this element for as long as it lives.
    pub target: String,
    /// The tag name, in lower case.
    pub tag: String,
    /// The ARIA role.
    pub role: String,
    /// The accessible name.
    pub name: String,
    /// Its text.
    pub text: String,
    /// What a form field holds.
    pub value: Option<String>,
    /// Names and values.
    pub attributes: Vec<(String, String)>,
    /// Such as `visible`, `checked` and `disabled`.
    pub states: Vec<String>,
    /// Where it lies in the viewport.
    pub bounds: Bounds,
}

impl Element {
    /// The value of an attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Whether it is in a state, such as `visible`.
    pub fn is(&self, state: &str) -> bool {
        self.states.iter().any(|held| held == state)
    }

    fn of(element: host::Element) -> Self {
        let host::Element { ref_, tag, role, name, text, value, attributes, states, bounds } = element;
        let bounds = Bounds { x: bounds.x, y: bounds.y, width: bounds.width, height: bounds.height };
        Self { target: ref_, tag, role, name, text, value, attributes, states, bounds }
    }
}

/// A box in CSS pixels.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// One value to read from every row. The selector `""` is the row itself.
#[derive(Clone, Copy, Debug)]
pub enum Column<'a> {
    /// The text of the first match of a CSS selector.
    Text(&'a str),
    /// An attribute of the first match, as in `Attribute("a", "href")`. URLs come back absolute.
    Attribute(&'a str, &'a str),
}

/// One row of a listing.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// A target that names the row's element.
    pub target: String,
    /// One for each column; `None` where the row has no such element or attribute.
    pub values: Vec<Option<String>>,
}

/// One option of a dropdown.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Choice {
    pub label: String,
    pub value: String,
    pub selected: bool,
    pub disabled: bool,
}

/// What [`screenshot`] shows. The default is a PNG of the viewport.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Screenshot<'a> {
    /// JPEG in place of PNG.
    #[serde(skip)]
    pub jpeg: bool,
    /// Only this element.
    pub target: Option<&'a str>,
    /// The page from top to bottom.
    pub full_page: bool,
}

/// How [`pdf`] prints. The default is upright Letter paper, with backgrounds.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Pdf {
    pub landscape: bool,
    pub print_background: bool,
    pub scale: f64,
    /// Width and height.
    pub paper_inches: (f64, f64),
}

impl Default for Pdf {
    fn default() -> Self {
        Self { landscape: false, print_background: true, scale: 1.0, paper_inches: (8.5, 11.0) }
    }
}

/// The address and the title.
pub fn current() -> Result<Location, Failure> {
    let host::Location { url, title } = host::current()?;
    Ok(Location { url, title })
}

/// The page, or the element at `within`.
pub fn content(format: Format, within: Option<&str>) -> Result<String, Failure> {
    let (format, how) = match format {
        Format::Snapshot => ("snapshot", None),
        Format::Text => ("text", None),
        Format::Html => ("html", None),
        Format::Markdown { links, images } => ("markdown", Some(json!({ "links": links, "images": images }))),
    };
    Ok(host::content(format, within, how.map(options).as_deref())?)
}

/// The first `limit` matches in every granted frame, hidden ones included. It does not wait.
pub fn find(target: &str, within: Option<&str>, limit: u32) -> Result<Vec<Element>, Failure> {
    Ok(host::find(target, within, limit)?.into_iter().map(Element::of).collect())
}

/// Like [`find`], but reads only `columns` from each match: a whole listing in one call.
pub fn rows(target: &str, within: Option<&str>, columns: &[Column], limit: u32) -> Result<Vec<Row>, Failure> {
    let columns = columns.iter().map(|column| match *column {
        Column::Text(selector) => host::Column { selector: selector.into(), attribute: None },
        Column::Attribute(selector, name) => {
            host::Column { selector: selector.into(), attribute: Some(name.into()) }
        }
    });
    let rows = host::rows(target, within, &columns.collect::<Vec<_>>(), limit)?;
    Ok(rows.into_iter().map(|row| Row { target: row.ref_, values: row.values }).collect())
}

/// The options of a native or ARIA dropdown.
pub fn choices(target: &str) -> Result<Vec<Choice>, Failure> {
    let choice =
        |host::Choice { label, value, selected, disabled }| Choice { label, value, selected, disabled };
    Ok(host::choices(target)?.into_iter().map(choice).collect())
}

/// Waits until one of `conditions` holds, and returns its index; or fails as `timeout`.
/// A condition is a target (it is visible), `gone:TARGET` or `url:GLOB`.
pub fn wait_for(conditions: &[impl AsRef<str>], timeout: Option<Duration>) -> Result<usize, Failure> {
    Ok(host::wait_for(&owned(conditions), timeout.map(crate::context::millis))? as usize)
}

/// An image of the page.
pub fn screenshot(how: Screenshot) -> Result<Vec<u8>, Failure> {
    Ok(host::capture(if how.jpeg { "jpeg" } else { "png" }, Some(&options(how)))?)
}

/// The page as a PDF.
pub fn pdf(how: Pdf) -> Result<Vec<u8>, Failure> {
    Ok(host::capture("pdf", Some(&options(how)))?)
}
