//! The main text of a page without its menus and adverts, by a port of Mozilla's Readability.

mod source;

use dom_smoothie::TextMode;
use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_plugin::{Failure, Outcome, Result, action, json, page, plugin};

plugin! { permissions: ["origin:current", "read"], actions: [read] }

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Markdown,
    Text,
}

/// Returns the main text of the current page, without menus, adverts or comments, and its title,
/// author and date.
#[action(read_only)]
fn read(
    /// By default, markdown.
    format: Option<Format>,
    /// The character at which to go on with a long article.
    #[default(0)]
    start: usize,
    #[default(30_000)]
    #[schemars(range(min = 1, max = 1_000_000))]
    max_chars: usize,
) -> Result<Outcome> {
    let page::Location { url, title } = page::current()?;
    let text_mode = match format.unwrap_or_default() {
        Format::Markdown => TextMode::Markdown,
        Format::Text => TextMode::Formatted,
    };
    let article = source::find(&url, text_mode)?;

    // Readability takes what comes before a colon for the site's name, but it is as often half of the title.
    let is_cut = title.strip_suffix(&article.title).is_some_and(|start| start.trim_end().ends_with(':'));
    let title = if is_cut { title } else { article.title };

    let whole = article.text_content.trim();
    let length = whole.chars().count();
    if start >= length {
        return Err(
            Failure::new("invalid", format!("start is past the article's {length} characters")).into()
        );
    }
    let text: String = whole.chars().skip(start).take(max_chars).collect();
    let next_start = Some(start + max_chars).filter(|&end| end < length);

    let credits = [&article.byline, &article.site_name, &article.published_time];
    let credits: Vec<_> = credits.into_iter().flatten().map(|credit| credit.trim()).collect();
    let rest = next_start.map(|end| format!("[{} more characters: go on with start={end}]", length - end));
    let parts = [&format!("# {title}"), &credits.join(" · "), &text, &rest.unwrap_or_default()];
    let parts: Vec<_> = parts.into_iter().map(String::as_str).filter(|part| !part.is_empty()).collect();
    Ok(Outcome {
        content: Some(parts.join("\n\n")),
        content_once: true,
        long_term_memory: Some(format!("Read the article \"{title}\" at {url}")),
        data: Some(json!({
            "url": url,
            "title": title,
            "author": article.byline,
            "site": article.site_name,
            "published": article.published_time,
            "modified": article.modified_time,
            "language": article.lang,
            "excerpt": article.excerpt,
            "image": article.image,
            "length": length,
            "text": text,
            "next_start": next_start,
        })),
        ..Outcome::default()
    })
}
