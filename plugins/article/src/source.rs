//! Finds the article in the page or one of its frames.

use std::collections::HashSet;

use dom_smoothie::{Article, Config, Readability, ReadabilityError, TextMode};
use tabwright_plugin::{Failure, Result, page};

/// Less text than this is the shell around a frame, if a frame has more.
const SHELL_BYTES: usize = 500;
const MAX_FRAMES: u32 = 20;

pub fn find(url: &str, text_mode: TextMode) -> Result<Article> {
    let length = |article: &Option<Article>| article.as_ref().map_or(0, |it| it.text_content.trim().len());
    let mut best = parse(None, url, text_mode)?;
    if length(&best) < SHELL_BYTES {
        for root in page::rows("html >> visible", None, &[], MAX_FRAMES)?.iter().skip(1) {
            let framed = parse(Some(&root.target), url, text_mode)?;
            if length(&framed) > length(&best).max(SHELL_BYTES) {
                best = framed;
            }
        }
    }
    let found = best.filter(|article| !article.text_content.trim().is_empty());
    Ok(found.ok_or_else(|| Failure::new("not-found", "this page has no article; extract reads any page"))?)
}

fn parse(within: Option<&str>, url: &str, text_mode: TextMode) -> Result<Option<Article>> {
    let html = page::content(page::Format::Html, within)?;
    // Classes name the languages of code blocks.
    let config = Config { text_mode, keep_classes: true, ..Config::default() };
    let mut readability = Readability::new(html, Some(url), Some(config))?;
    prepare(&readability);
    match readability.parse() {
        Ok(article) => Ok(Some(article)),
        Err(ReadabilityError::GrabFailed) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Keeps what Readability would drop, and what its plain text would run together.
fn prepare(Readability { doc, .. }: &Readability) {
    // While a dialog is open, sites mark all the rest so.
    doc.select("[aria-hidden]:has(p)").remove_attr("aria-hidden");
    doc.select("[hidden=invisible]:has(p:not([hidden]))").remove_attr("hidden");
    doc.select("dt, dd, figcaption").rename("div");
    for raised in doc.select("sup:not(:has(a))").iter() {
        if raised.text().trim_start_matches(['-', '−', '+']).starts_with(|c: char| c.is_ascii_digit()) {
            raised.prepend_html("^");
        }
    }
    for formula in doc.select("math").iter() {
        formula.set_text(&formula.attr_or("alttext", ""));
    }
    for table in doc.select("table").iter() {
        // Only a table with as many cells in each row is written as one, and never its caption.
        let widths: HashSet<_> = table.select("tr").iter().map(|row| row.children().length()).collect();
        if widths.len() > 1 || table.select("table").exists() {
            table.select("td:not(:first-child), th:not(:first-child)").prepend_html(" | ");
        }
    }
    for caption in doc.select("caption").nodes() {
        caption.rename("p");
        caption.parent().inspect(|table| table.insert_before(caption));
    }
    let struck = doc.select("s, del, strike");
    struck.prepend_html("(struck out: ");
    struck.append_html(")");
}
