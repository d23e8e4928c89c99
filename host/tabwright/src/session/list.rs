//! A list of steps that were all chosen for one page, and the rules that stop it.

use serde_json::Value;
use tabwright_registry::{Code, Failure};

use super::{StepResult, Turn};
use crate::limits::LIST_STEPS;
use crate::steps::Step;

impl Turn<'_> {
    pub(super) async fn run_list(&mut self, steps: Vec<Value>) -> Vec<StepResult> {
        if steps.len() > LIST_STEPS {
            let why = format!("a list of {} steps is over the limit of {LIST_STEPS}; split it", steps.len());
            return vec![StepResult::failed("", Code::Limit.because(why))];
        }
        let (session, registry) = (self.session, self.session.registry());
        let steps: Vec<_> = steps.into_iter().map(|step| Step::read(step, &registry)).collect();
        let refusals: Vec<_> = steps.iter().map(|step| self.check(step).err()).collect();
        let mut stop =
            refusals.iter().position(Option::is_some).map(|index| format!("step {} is not valid", index + 1));

        let mut results = Vec::with_capacity(steps.len());
        for (step, refusal) in steps.into_iter().zip(refusals) {
            let result = match (refusal, &stop) {
                (Some(refusal), _) => step.refusal(refusal, session),
                (None, Some(why)) => step.skipped(why, session),
                (None, None) => {
                    let before = self.place();
                    let result = self.run(step).await;
                    let terminates =
                        registry.get(&result.action).is_ok_and(|action| action.spec().terminates_sequence);
                    let (url, tab) = self.place();
                    let moved = url != before.0 || (before.1.is_some() && tab != before.1);
                    let why = result
                        .ending()
                        .or((moved || terminates).then_some("may have changed the page; look at it first"));
                    stop = why.map(|why| format!("step {} ({}) {why}", results.len() + 1, result.action));
                    result
                }
            };
            results.push(result);
        }
        results
    }

    fn check(&self, step: &Step) -> Result<(), Failure> {
        let (name, params) = step.call(self.session.host().config())?;
        self.admit(self.look_up(&self.session.registry(), name)?, params).map(drop)
    }

    /// The URL and the tab. A browser that has yet to start will be on a blank page.
    fn place(&self) -> (String, Option<String>) {
        (
            self.session.browser().url().map_or_else(|| "about:blank".into(), String::from),
            self.session.browser().tab(),
        )
    }
}
