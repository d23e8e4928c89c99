//! What a mouse does: clicking, hovering, dragging and scrolling.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwright_browser::{self as browser, Distance, Target};
use tabwright_registry::{Code, quoted};

use super::{Element, Outcome, report, subject, yes};
use crate::{Action, Context};

/// Past the end of any page, in pixels or in pages, and still a number that a browser takes.
const FARTHEST: f64 = 1e8;

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::typed("click", click),
        Action::typed("hover", hover),
        Action::typed("drag", drag),
        Action::typed("scroll", scroll),
        Action::typed("find_text", find_text),
    ]
}

/// Click target, or a point of the viewport.
#[derive(Deserialize, JsonSchema)]
struct Click {
    /// A ref (e12), text=Sign in, label=Email, role=button[name="Save"] or a CSS selector
    target: Option<Element>,
    coordinate_x: Option<f64>,
    coordinate_y: Option<f64>,
    button: Option<Button>,
    #[schemars(range(min = 1, max = 3))]
    count: Option<u8>,
    /// Such as Shift
    #[serde(default)]
    modifiers: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Button {
    Left,
    Right,
    Middle,
}

async fn click(context: Context, params: Click) -> Outcome {
    let target = match (params.target, params.coordinate_x, params.coordinate_y) {
        (Some(Element(target)), ..) => target,
        (None, Some(x), Some(y)) => Target::point(x, y),
        _ => {
            return Err(
                Code::Invalid.because(r#"click: give "target", or both "coordinate_x" and "coordinate_y""#)
            );
        }
    };
    let button = match params.button {
        None | Some(Button::Left) => browser::Button::Left,
        Some(Button::Right) => browser::Button::Right,
        Some(Button::Middle) => browser::Button::Middle,
    };
    let click = browser::Click { button, count: params.count.unwrap_or(1), modifiers: params.modifiers };
    let effects = context.browser.click(&target, click).await?;
    report(format!("Clicked {}", subject(&effects, &target)), effects)
}

/// Move the pointer over an element.
#[derive(Deserialize, JsonSchema)]
struct Hover {
    target: Element,
}

async fn hover(context: Context, Hover { target }: Hover) -> Outcome {
    let effects = context.browser.hover(&target).await?;
    report(format!("Hovered over {}", subject(&effects, &target)), effects)
}

/// Drag one target onto another.
#[derive(Deserialize, JsonSchema)]
struct Drag {
    from: Element,
    to: Element,
}

async fn drag(context: Context, Drag { from, to }: Drag) -> Outcome {
    let dragged = context.browser.drag(&from, &to).await?;
    let point = |(x, y): (f64, f64)| json!({"x": x, "y": y});
    let path = json!({"from_coordinates": point(dragged.from), "to_coordinates": point(dragged.to)});
    let ends = dragged.effects.subject.clone().unwrap_or_default();
    Ok(report(format!("Dragged {ends}"), dragged.effects)?.with_metadata(path))
}

/// Scroll the page or target's pane, by pages (default 1) or pixels. With sideways, down is right.
#[derive(Deserialize, JsonSchema)]
struct Scroll {
    #[serde(default = "yes")]
    down: bool,
    #[serde(default)]
    sideways: bool,
    pages: Option<f64>,
    pixels: Option<f64>,
    target: Option<Element>,
}

async fn scroll(context: Context, Scroll { down, sideways, pages, pixels, target }: Scroll) -> Outcome {
    let amount = pixels.or(pages).unwrap_or(1.0).clamp(-FARTHEST, FARTHEST) * if down { 1.0 } else { -1.0 };
    let (x, y) = if sideways { (amount, 0.0) } else { (0.0, amount) };
    let distance = match pixels {
        Some(_) => Distance::Pixels { x: x.round() as i64, y: y.round() as i64 },
        None => Distance::Pages { x, y },
    };
    let browser::Scrolled { moved, pane, rest, effects } =
        context.browser.scroll(target.as_deref(), distance).await?;
    let browser::OutOfView { above, below, left, right } = rest;
    let (moved, (before, after), [back, forth], [start, end], [first, last]) = if sideways {
        (moved.0, (left, right), ["left", "right"], ["left", "right"], ["left end", "right end"])
    } else {
        (moved.1, (above, below), ["up", "down"], ["above", "below"], ["top", "bottom"])
    };
    let rest = format!("{before} px {start}, {after} px {end}");
    let done = match moved {
        0 if above + below + left + right == 0 => format!("Did not scroll: {pane} has nothing out of view"),
        0 if before + after == 0 => format!("Did not scroll: {pane} moves only with sideways={}", !sideways),
        0 if amount > 0.0 && after == 0 => format!("Did not scroll: {pane} is at the {last}"),
        0 if amount < 0.0 && before == 0 => format!("Did not scroll: {pane} is at the {first}"),
        0 => format!("Did not scroll {pane}; {rest}"),
        _ => format!("Scrolled {pane} {} {} px; {rest}", if moved > 0 { forth } else { back }, moved.abs()),
    };
    Ok(report(done, effects)?.with_metadata(json!({"moved": moved, start: before, end: after})))
}

/// Scroll to a text.
#[derive(Deserialize, JsonSchema)]
struct FindText {
    #[schemars(length(min = 1))]
    text: String,
}

async fn find_text(context: Context, FindText { text }: FindText) -> Outcome {
    // Quotes around it would ask for an element with that text and no more.
    let words = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\''));
    let absent =
        || Code::NotFound.because(format!("the page does not show {}; try fewer words", quoted(&text)));
    let target = format!("text={words} >> nth=0").parse().map_err(|_| absent())?;
    match context.browser.scroll_to(&target).await {
        Err(failure) if failure.code == Code::NotFound => Err(absent()),
        outcome => report(format!("Scrolled to {}", quoted(&text)), outcome?),
    }
}
