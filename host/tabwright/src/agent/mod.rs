//! A small reference agent: show a model the page, run the actions that it chooses, and repeat.

mod history;
mod model;
mod prompt;
mod recording;

use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_registry::{ActionResult, ActionSpec, Code, Failure, quoted, shortened};

use self::history::History;
pub use self::model::{Model, ModelConfig};
pub use self::recording::Recording;
use crate::{Session, StepResult};

/// A model that has got nothing right in this many steps in a row is not going to.
const PATIENCE: u32 = 5;

/// A model's whole output.
#[derive(Deserialize)]
struct Choice {
    memory: Option<String>,
    #[serde(alias = "action")]
    actions: Value,
}

pub struct Agent {
    session: Session,
    model: Model,
    history: History,
    recording: Option<Recording>,
    /// Tells the operator what is going on.
    log: fn(&str),
}

impl Agent {
    pub fn new(session: Session, model: Model, recording: Option<Recording>, log: fn(&str)) -> Self {
        Self { session, model, history: History::default(), recording, log }
    }

    /// Goes to the page on which the task starts.
    pub async fn open(&mut self, url: &str) -> Result<(), Failure> {
        let results = self.act(vec![json!({"navigate": {"url": url}})]).await?;
        results.into_iter().try_for_each(|step| step.into_result().map(drop))
    }

    /// Works until the model calls `done`, and returns that result.
    pub async fn run(&mut self, task: &str, max_steps: u32) -> Result<ActionResult, Failure> {
        let mut failures = 0;
        for number in 1..=max_steps {
            self.tell(&format!("Step {number}"));
            let results = match read(&self.ask(task, number, max_steps).await?) {
                Ok((memory, steps)) => {
                    self.history.remember(&memory);
                    self.act(steps).await?
                }
                Err(why) => {
                    self.tell(&format!("  {why}"));
                    self.history.note(why);
                    Vec::new()
                }
            };
            if let Some(done) = results.iter().find(|step| step.result.is_done) {
                return Ok(done.result.clone());
            }
            failures = if results.iter().all(StepResult::is_error) { failures + 1 } else { 0 };
            if failures == PATIENCE {
                return Err(unfinished(format!(
                    "{PATIENCE} steps in a row failed; try a clearer task or another model"
                )));
            }
        }
        Err(unfinished(format!("the task was not done in {max_steps} steps; raise --max-steps")))
    }

    async fn ask(&mut self, task: &str, number: u32, max_steps: u32) -> Result<String, Failure> {
        let state = prompt::state(&self.session, &mut self.history, task, number, max_steps).await;
        let registry = self.session.registry();
        let url = self.session.browser().url();
        // One with a start_url can run from any page, but is on offer only once find_actions has shown it.
        let found = |spec: &ActionSpec| spec.start_url.is_some() && state.text.contains(&spec.name);
        let runnable = registry.specs().filter(|spec| spec.is_offered_at(url.as_ref()) || found(spec));
        let actions: Vec<&ActionSpec> =
            runnable.filter(|spec| number < max_steps || spec.name == "done").collect();
        self.model.choose(&prompt::system(&self.session), state, &actions).await
    }

    async fn act(&mut self, steps: Vec<Value>) -> Result<Vec<StepResult>, Failure> {
        // Refs have to be looked up now, while their elements are still there.
        let mut lasting = Vec::new();
        for step in steps.iter().filter(|_| self.recording.is_some()) {
            lasting.push(recording::lasting(&self.session, step).await);
        }
        let results = self.session.steps(steps.clone()).await;
        for (step, result) in steps.iter().zip(&results) {
            let step = brief(step);
            let said = result.result.error.as_deref().or(result.result.memory()).unwrap_or("ok");
            self.tell(&format!(
                "  {} -> {}",
                shortened(&step.to_string(), 160),
                shortened(said, 160).replace('\n', " ")
            ));
            self.history.record(&step, &result.result);
            let news = result.events.iter().filter(|event| !matches!(event, crate::Event::Navigated { .. }));
            news.for_each(|event| self.history.note(shortened(&event.to_string(), 400).into_owned()));
        }
        if let Some(recording) = &mut self.recording {
            let mut worked = lasting.iter().zip(&results).filter(|(_, result)| result.ending().is_none());
            worked.try_for_each(|(step, _)| recording.add(step))?;
        }
        Ok(results)
    }

    fn tell(&self, line: &str) {
        (self.log)(&self.session.host().secrets().redact(line));
    }
}

/// The notes and the steps in a model's reply. A model with no schema to hold it may put words around the JSON.
fn read(reply: &str) -> Result<(String, Vec<Value>), String> {
    let from = |(at, _)| serde_json::Deserializer::from_str(&reply[at..]).into_iter::<Choice>().next()?.ok();
    let found = reply.match_indices('{').take(20).find_map(from).map(|Choice { memory, actions }| {
        let actions = actions.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(actions);
        let steps = if let Value::Array(steps) = actions { steps } else { vec![actions] };
        (memory.unwrap_or_default(), steps)
    });
    found.filter(|(_, steps)| !steps.is_empty()).ok_or_else(|| {
        if reply.contains('{') && serde_json::from_str::<Value>(reply).is_err_and(|error| error.is_eof()) {
            return "The reply was cut off, so nothing ran. Keep it shorter.".to_owned();
        }
        let reply = quoted(reply);
        format!(r#"The reply {reply} was not JSON like {{"memory": "…", "actions": [one or more]}}, so nothing ran."#)
    })
}

/// A step without the `null` that strict mode makes a model write for each parameter that it does not use.
fn brief(step: &Value) -> Value {
    let mut step = step.clone();
    let params = step.as_object_mut().into_iter().flat_map(|step| step.values_mut());
    params.filter_map(Value::as_object_mut).for_each(|params| params.retain(|_, value| !value.is_null()));
    step
}

fn unfinished(why: String) -> Failure {
    Code::from("unfinished").because(why)
}
