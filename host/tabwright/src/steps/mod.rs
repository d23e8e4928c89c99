//! Steps as people and models write them. Every spelling becomes a call of a registered action.

pub(crate) mod browser_use;
mod camel;
pub(crate) mod input;
pub(crate) mod script;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value};
use tabwright_registry::{Code, Failure, quoted, shortened};

use crate::limits::{self, NESTING, STEP_BYTES};
use crate::{Config, Registry, Session, StepResult};

const FORM: &str = r#"a step is an object with one action, such as {"click": {"target": "e12"}}"#;

/// One step, with its spelling recognised.
pub(crate) enum Step {
    /// `{"click": {"target": "e12"}}`
    Action { name: String, params: Value },
    /// `{"type": "click", "ref": "e12"}`
    Camel(camel::Step),
    /// Neither, so it is answered in a way that both kinds of caller can read.
    Malformed(Failure),
}

impl Step {
    pub fn action(name: &str, params: Value) -> Self {
        past_limit(&params).unwrap_or_else(|| Self::Action { name: shortened(name, 80).into(), params })
    }

    pub fn read(step: Value, registry: &Registry) -> Self {
        let malformed = |why: String| Self::Malformed(Code::Invalid.because(why));
        let Value::Object(mut members) = step else { return malformed(FORM.into()) };
        if members.get("type").is_some_and(Value::is_string) {
            return members
                .values()
                .find_map(past_limit)
                .unwrap_or_else(|| Self::Camel(camel::Step(members)));
        }
        browser_use::drop_unchosen(&mut members);
        let known = members.keys().any(|name| registry.contains(name));
        let (count, keys) = (members.len(), keys(&members));
        if !known && members.keys().any(|name| camel::FIELDS.contains(&name.as_str())) {
            return malformed(format!(
                r#"this step has no "type" that is a string, and names no action; {FORM}"#
            ));
        }
        match members.into_iter().next() {
            Some((name, params)) if count == 1 => Self::action(&name, params),
            Some(_) => malformed(format!("this step has {count} keys ({keys}); {FORM}")),
            None => malformed(format!("this step is empty; {FORM}")),
        }
    }

    /// The action that it comes to, and its parameters.
    pub fn call(&self, config: &Config) -> Result<(&str, Value), Failure> {
        match self {
            Self::Action { name, params } => Ok((name, params.clone())),
            Self::Camel(step) => step.translate(config).map(|call| (call.action, call.params)),
            Self::Malformed(failure) => Err(failure.clone()),
        }
    }

    /// The reply to this step if it does not run.
    pub fn refusal(&self, failure: Failure, session: &Session) -> StepResult {
        let action = self.call(session.host().config()).map_or("", |(name, _)| name);
        let mut result = StepResult::failed(action, failure);
        if !matches!(self, Self::Action { .. }) {
            result = camel::reply(result, Value::Object(Map::new()));
        }
        result.redact(session.host().secrets());
        result
    }

    /// The reply to this step if an earlier one keeps it from running.
    pub fn skipped(&self, why: &str, session: &Session) -> StepResult {
        self.refusal(Code::Skipped.because(format!("skipped, because {why}")), session)
    }
}

fn keys(members: &Map<String, Value>) -> String {
    members.keys().take(5).map(|key| quoted(key)).collect::<Vec<_>>().join(", ")
}

/// The refusal of parameters past a limit, whichever front end parsed them.
fn past_limit(params: &Value) -> Option<Step> {
    /// No more than its bytes as JSON, or `None` if it nests deeper than `levels`.
    fn size(value: &Value, levels: usize) -> Option<usize> {
        match value {
            Value::Array(_) | Value::Object(_) if levels == 0 => None,
            Value::Array(items) => items.iter().map(|item| Some(1 + size(item, levels - 1)?)).sum(),
            Value::Object(members) => {
                members.iter().map(|(key, it)| Some(key.len() + size(it, levels - 1)?)).sum()
            }
            Value::String(text) => Some(text.len()),
            _ => Some(1),
        }
    }
    match size(params, NESTING) {
        None => Some(Step::Malformed(nesting_limit())),
        Some(bytes) => (bytes > STEP_BYTES).then(|| Step::Malformed(size_limit())),
    }
}

fn size_limit() -> Failure {
    Code::Limit.because(format!("this step is over the limit of {}", limits::mebibytes(STEP_BYTES)))
}

fn nesting_limit() -> Failure {
    Code::Limit.because(format!("this step nests deeper than the limit of {NESTING} levels"))
}

/// `12` as `e12`, where `letter` is `e`. Any other value is `None`.
fn numbered(letter: char, value: &Value) -> Option<String> {
    let whole =
        value.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0).map(|number| number as u64);
    whole.or_else(|| value.as_str()?.trim().parse().ok()).map(|number| format!("{letter}{number}"))
}
