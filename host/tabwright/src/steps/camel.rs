//! CAMEL's steps, such as `{"type": "click", "ref": "e3"}`, and its `{success, message, details}` replies.

use serde_json::{Map, Value, json};
use tabwright_browser::is_chord;
use tabwright_registry::{Code, Failure, did_you_mean, quoted, shortened};

use super::numbered;
use crate::session::Turn;
use crate::{Config, StepResult};

const TYPES: [&str; 11] = [
    "click",
    "type",
    "select",
    "wait",
    "extract",
    "scroll",
    "enter",
    "mouse_control",
    "mouse_drag",
    "press_key",
    "navigate",
];
/// The keys by which a step without a type is still known to be CAMEL's.
pub(super) const FIELDS: [&str; 15] = [
    "type",
    "ref",
    "selector",
    "text",
    "value",
    "timeout",
    "direction",
    "amount",
    "control",
    "x",
    "y",
    "from_ref",
    "to_ref",
    "keys",
    "url",
];
const LONGEST_WAIT_MS: f64 = 30_000.0;
const SCROLL_PIXELS: f64 = 300.0;
/// How much of an extracted text the message shows.
const PREVIEW_CHARS: usize = 100;

/// A step with a string `type`.
pub(crate) struct Step(pub(super) Map<String, Value>);

/// The built-in that a step comes to, and the details that are known before it runs.
pub(super) struct Translation {
    pub action: &'static str,
    pub params: Value,
    details: Value,
}

impl Step {
    pub(super) fn translate(&self, config: &Config) -> Result<Translation, Failure> {
        let call = |action, params, details| Ok(Translation { action, params, details });
        match self.kind() {
            "click" => {
                let first = self
                    .strategies()
                    .into_iter()
                    .next()
                    .ok_or_else(|| self.needs("ref, selector or text"))?;
                call("click", json!({"target": first}), json!({}))
            }
            "type" => {
                let (target, text) = (self.target()?, self.text("text")?);
                // A misspelt key must not pass for the wish to clear the field.
                self.0.get("text").filter(|text| !text.is_null()).ok_or_else(|| self.needs("text"))?;
                let details = json!({"target": target, "text_length": text.chars().count()});
                call("input", json!({"target": target, "text": text}), details)
            }
            "select" => {
                let (target, value) =
                    (self.target()?, self.0.get("value").ok_or_else(|| self.needs("value"))?);
                call(
                    "select_dropdown",
                    json!({"target": target, "text": value}),
                    json!({"target": target, "value": value}),
                )
            }
            "wait" => match (self.number("timeout")?, self.given("selector")) {
                (Some(ms), _) if !(0.0..=LONGEST_WAIT_MS).contains(&ms) => {
                    Err(self.needs(&format!("a timeout of 0 to {LONGEST_WAIT_MS} ms")))
                }
                (Some(ms), _) => call(
                    "wait",
                    json!({"seconds": ms / 1e3}),
                    json!({"wait_type": "timeout", "timeout": ms as i64}),
                ),
                (None, Some(selector)) => {
                    let seconds = f64::from(config.timeouts.action_ms).min(LONGEST_WAIT_MS) / 1e3;
                    let details = json!({"wait_type": "selector", "selector": selector});
                    call("wait", json!({"target": selector, "seconds": seconds}), details)
                }
                (None, None) => Err(self.needs("timeout or selector")),
            },
            "extract" => {
                let target = self
                    .reference("ref")
                    .or_else(|| self.given("selector"))
                    .ok_or_else(|| self.needs("ref"))?;
                call("extract", json!({"target": target, "plain_text": true}), json!({"target": target}))
            }
            "scroll" => {
                let direction = self.choice("direction", &["down", "up"])?;
                let (requested, most) =
                    (self.number("amount")?.unwrap_or(SCROLL_PIXELS), f64::from(config.max_scroll));
                let actual = requested.clamp(-most, most) as i64;
                let details = json!({"direction": direction, "requested_amount": requested as i64, "actual_amount": actual});
                call("scroll", json!({"down": direction == "down", "pixels": actual}), details)
            }
            "enter" => call("send_keys", json!({"keys": "Enter"}), json!({})),
            "mouse_control" => {
                let control = self.choice("control", &["click", "right_click", "dblclick"])?;
                let (x, y) = self.number("x")?.zip(self.number("y")?).ok_or_else(|| self.needs("x and y"))?;
                let button = if control == "right_click" { "right" } else { "left" };
                let count = if control == "dblclick" { 2 } else { 1 };
                call(
                    "click",
                    json!({"coordinate_x": x, "coordinate_y": y, "button": button, "count": count}),
                    json!({}),
                )
            }
            "mouse_drag" => {
                let ends = self.reference("from_ref").zip(self.reference("to_ref"));
                let (from, to) = ends.ok_or_else(|| self.needs("from_ref and to_ref"))?;
                call("drag", json!({"from": from, "to": to}), json!({"from_ref": from, "to_ref": to}))
            }
            "press_key" => {
                let keys = self
                    .0
                    .get("keys")
                    .map(|keys| keys.as_array().map_or(std::slice::from_ref(keys), Vec::as_slice));
                let keys: Option<Vec<_>> = keys.unwrap_or_default().iter().map(Value::as_str).collect();
                let chord = keys
                    .filter(|keys| !keys.is_empty())
                    .ok_or_else(|| self.needs("keys, a list of key names"))?
                    .join("+");
                // `send_keys` would type any other word.
                if !is_chord(&chord) {
                    return Err(
                        self.needs(&format!("names such as Enter or Control, not {}", quoted(&chord)))
                    );
                }
                call("send_keys", json!({"keys": chord}), json!({"keys": chord}))
            }
            "navigate" => {
                let url = self.given("url").ok_or_else(|| self.needs("url"))?;
                call("navigate", json!({"url": url}), json!({"url": url}))
            }
            other => {
                let hint = did_you_mean(other, TYPES)
                    .unwrap_or_else(|| format!("the types are {}", TYPES.join(", ")));
                Err(Code::UnknownAction.because(format!("unknown type {}; {hint}", quoted(other))))
            }
        }
    }

    pub(crate) async fn run(self, turn: &mut Turn<'_>) -> StepResult {
        let session = turn.session;
        let Translation { action, mut params, mut details } = match self.translate(session.host().config()) {
            Ok(translation) => translation,
            Err(failure) => return super::Step::Camel(self).refusal(failure, session),
        };
        let tried = if self.kind() == "click" { self.try_strategies(turn).await } else { Vec::new() };
        if let Some(chosen) = tried.last() {
            params["target"] = json!(chosen);
        }
        let mut step = turn.perform(action.into(), params).await;

        let facts = step.result.metadata.clone().unwrap_or_default();
        match (self.kind(), &step.result.extracted_content) {
            ("click", done) => {
                details = json!({
                    "strategies_tried": tried,
                    "successful_strategy": done.as_ref().and(tried.last()),
                    "click_method": done.as_ref().map(|_| "click"),
                    "new_tab_created": facts["opened_tab"].is_string(),
                });
            }
            ("extract", Some(text)) => {
                (details["extracted_text"], details["text_length"]) =
                    (json!(text), facts["total_chars"].clone());
                step.message = Some(format!("Extracted: {}", shortened(text, PREVIEW_CHARS)));
            }
            ("mouse_drag", Some(_)) => {
                for end in ["from_coordinates", "to_coordinates"] {
                    details[end] = facts[end].clone();
                }
            }
            _ => {}
        }
        session.host().secrets().redact_json(&mut details);
        reply(step, details)
    }

    /// A click's targets, up to the first that finds an element. The last needs no look: the click itself tells.
    async fn try_strategies(&self, turn: &Turn<'_>) -> Vec<String> {
        let mut strategies = self.strategies();
        for index in 0..strategies.len().saturating_sub(1) {
            if let Ok(target) = strategies[index].parse()
                && turn.session.driver().find(&target, None, 1).await.is_ok_and(|found| found.total > 0)
            {
                strategies.truncate(index + 1);
                break;
            }
        }
        strategies
    }

    fn strategies(&self) -> Vec<String> {
        let text = self.given("text").map(|text| format!("text={}", json!(text)));
        [self.reference("ref"), self.given("selector"), text].into_iter().flatten().collect()
    }

    fn kind(&self) -> &str {
        self.0.get("type").and_then(Value::as_str).unwrap_or_default()
    }

    fn needs(&self, what: &str) -> Failure {
        Code::Invalid.because(format!("{} needs {what}", self.kind()))
    }

    fn text(&self, field: &str) -> Result<String, Failure> {
        match self.0.get(field) {
            None | Some(Value::Null) => Ok(String::new()),
            Some(Value::String(text)) => Ok(text.clone()),
            Some(Value::Number(number)) => Ok(number.to_string()),
            Some(_) => Err(self.needs(&format!("a string as {field}"))),
        }
    }

    fn given(&self, field: &str) -> Option<String> {
        self.text(field).ok().filter(|text| !text.is_empty())
    }

    fn number(&self, field: &str) -> Result<Option<f64>, Failure> {
        let number = |text: String| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        match self.text(field) {
            Ok(text) if text.is_empty() => Ok(None),
            text => text
                .ok()
                .and_then(number)
                .map(Some)
                .ok_or_else(|| self.needs(&format!("a number as {field}"))),
        }
    }

    /// One of `choices`, by default the first.
    fn choice(&self, field: &str, choices: &[&'static str]) -> Result<&'static str, Failure> {
        let text = self.text(field)?;
        let chosen = choices.iter().find(|choice| text.is_empty() || **choice == text);
        chosen
            .copied()
            .ok_or_else(|| self.needs(&format!("{} as {field}, not {}", choices.join(" or "), quoted(&text))))
    }

    fn reference(&self, field: &str) -> Option<String> {
        numbered('e', self.0.get(field)?).or_else(|| self.given(field))
    }

    fn target(&self) -> Result<String, Failure> {
        self.given("selector").or_else(|| self.reference("ref")).ok_or_else(|| self.needs("selector or ref"))
    }
}

/// Adds CAMEL's three fields to a result.
pub(super) fn reply(mut step: StepResult, mut details: Value) -> StepResult {
    if let Some(error) = &step.result.error {
        details["error"] = json!(error);
    }
    step.result.success = Some(!step.is_error());
    let failed = step.result.error.as_ref().map(|error| format!("Error: {error}"));
    step.message = failed.or(step.message).or_else(|| step.result.extracted_content.clone());
    StepResult { details: Some(details), ..step }
}
