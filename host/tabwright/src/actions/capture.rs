//! Pictures and PDFs of the page, saved in the workspace.

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabwright_browser::{Capture, Captured, Pdf};
use tabwright_registry::{ActionResult, Failure, Image};

use super::{Element, Outcome, yes};
use crate::{Action, Context};

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::typed("screenshot", screenshot).read_only(),
        Action::typed("save_as_pdf", save_as_pdf).read_only(),
    ]
}

/// See the viewport, target or full page. With file_name, only save it.
#[derive(Deserialize, JsonSchema)]
struct Screenshot {
    file_name: Option<String>,
    target: Option<Element>,
    #[serde(default)]
    full_page: bool,
}

async fn screenshot(context: Context, Screenshot { file_name, target, full_page }: Screenshot) -> Outcome {
    let name = checked_name(&context, file_name, &["png", "jpg", "jpeg"])?;
    let jpeg = name.as_ref().is_some_and(|name| !name.to_lowercase().ends_with(".png"));
    let captured =
        context.browser.capture(Capture::Image { jpeg, target: target.map(|it| it.0), full_page }).await?;
    let shown = name.is_none().then(|| BASE64_STANDARD.encode(&captured.bytes));
    let image = |data| Image { name: "screenshot.png".into(), mime_type: "image/png".into(), data };
    let result = save(&context, name, ("screenshot", "png"), captured).await?;
    Ok(ActionResult { images: shown.map(image).into_iter().collect(), ..result })
}

/// Print the page to a PDF file.
#[derive(Deserialize, JsonSchema)]
struct SaveAsPdf {
    file_name: Option<String>,
    #[serde(default = "yes")]
    print_background: bool,
    #[serde(default)]
    landscape: bool,
    #[schemars(range(min = 0.1, max = 2))]
    scale: Option<f64>,
    #[serde(default)]
    paper_format: Paper,
    #[serde(default = "yes")]
    display_header_footer: bool,
    header_template: Option<String>,
    footer_template: Option<String>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
enum Paper {
    #[default]
    Letter,
    Legal,
    Tabloid,
    A3,
    A4,
}

async fn save_as_pdf(context: Context, params: SaveAsPdf) -> Outcome {
    let name = checked_name(&context, params.file_name, &["pdf"])?;
    let pdf = Pdf {
        print_background: params.print_background,
        landscape: params.landscape,
        scale: params.scale.unwrap_or(1.0),
        paper_inches: match params.paper_format {
            Paper::Letter => (8.5, 11.0),
            Paper::Legal => (8.5, 14.0),
            Paper::Tabloid => (11.0, 17.0),
            Paper::A3 => (11.69, 16.54),
            Paper::A4 => (8.27, 11.69),
        },
        display_header_footer: params.display_header_footer,
        header_template: params.header_template,
        footer_template: params.footer_template,
    };
    let captured = context.browser.capture(Capture::Pdf(pdf)).await?;
    let title = context.browser.location().await?.title;
    save(&context, name, (&context.secrets().redact(&title), "pdf"), captured).await
}

/// The caller's name for the file, with the first of `extensions` added if it has none of them.
fn checked_name(
    context: &Context,
    name: Option<String>,
    extensions: &[&str],
) -> Result<Option<String>, Failure> {
    let Some(mut name) = name.filter(|name| !name.is_empty()) else { return Ok(None) };
    if !name.rsplit_once('.').is_some_and(|(_, given)| extensions.contains(&given.to_lowercase().as_str())) {
        name = format!("{name}.{}", extensions[0]);
    }
    context.workspace().path(&name).map(|_| Some(name))
}

async fn save(
    context: &Context,
    name: Option<String>,
    fallback: (&str, &str),
    captured: Captured,
) -> Outcome {
    let workspace = context.workspace();
    let path = match name {
        Some(name) => workspace.save(&name, captured.bytes).await?,
        None => workspace.save_new(fallback.0, fallback.1, captured.bytes).await?,
    };
    let saved = format!("Saved {}", path.strip_prefix(workspace.root()).unwrap_or(&path).display());
    let lines: Vec<_> = [saved].into_iter().chain(captured.note).collect();
    Ok(ActionResult::text(lines.join("\n")).with_attachment(path))
}
