//! The way of one step: look up, check the page, validate, run, observe, reply.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use serde_json::Value;
use tabwright_browser::{Event, Scope, View};
use tabwright_registry::{ActionResult, ActionSpec, Call, Code, Failure};
use tokio::sync::MutexGuard;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::TryRecvError;
use tokio::time::{Instant, timeout_at};

use super::{PageAction, Session, StepResult, reply};
use crate::mcp::page_tools;
use crate::steps::{Step, browser_use};
use crate::{Action, Context, OnProgress, Registry};

/// How long past its deadline an action may take to say what was in the way.
const GRACE: Duration = Duration::from_secs(2);
/// A time that can still be added to the clock, unlike `Duration::MAX`.
const FOREVER: Duration = Duration::from_secs(1 << 30);

/// What the caller has been told so far.
pub(super) struct Seen {
    events: Receiver<Event>,
    page_actions: Vec<String>,
}

impl Seen {
    pub fn new(events: Receiver<Event>) -> Self {
        Self { events, page_actions: Vec::new() }
    }

    pub fn new_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        loop {
            match self.events.try_recv() {
                Ok(event) => {
                    // The fence announces a denial, and the sandbox does again with its remedy.
                    events.pop_if(|last| is_same_denial(last, &event));
                    events.push(event);
                }
                Err(TryRecvError::Lagged(_)) => {}
                Err(TryRecvError::Empty | TryRecvError::Closed) => return events,
            }
        }
    }
}

/// A caller's sole use of a session, for one step or one list.
pub(crate) struct Turn<'a> {
    pub session: &'a Session,
    seen: MutexGuard<'a, Seen>,
    on_progress: Option<OnProgress>,
}

impl<'a> Turn<'a> {
    pub(super) fn new(
        session: &'a Session,
        seen: MutexGuard<'a, Seen>,
        on_progress: Option<OnProgress>,
    ) -> Self {
        Self { session, seen, on_progress }
    }

    pub(super) async fn run(&mut self, step: Step) -> StepResult {
        match step {
            Step::Action { name, params } => self.perform(name, params).await,
            Step::Camel(step) => step.run(self).await,
            Step::Malformed(ref failure) => step.refusal(failure.clone(), self.session),
        }
    }

    /// Runs one action, and tells what came of it.
    pub async fn perform(&mut self, name: String, params: Value) -> StepResult {
        if name.starts_with(page_tools::PREFIX) {
            self.session.ask_for_page_tools().await;
        }
        let registry = self.session.registry();
        let admitted = self
            .look_up(&registry, &name)
            .and_then(|action| Ok((action.spec(), self.admit(action, params)?)));
        let begun =
            self.session.audit().begin(&name, admitted.as_ref().ok().map(|(_, call)| call.arguments()));
        let mut step = StepResult { action: name, ..StepResult::default() };
        match admitted {
            Err(refusal) => step.result = refusal.into(),
            Ok((spec, call)) => {
                let moves = !spec.read_only || !spec.is_offered_at(self.session.browser().url().as_ref());
                step.result = self.execute(spec, call).await.unwrap_or_else(ActionResult::from);
                // A caller that goes somewhere may be a new one, or have forgotten what the site offers.
                if spec.terminates_sequence && !step.is_error() {
                    self.seen.page_actions.clear();
                }
                // A look at a dead tab would open a new one, while its fellow processes may still be dying.
                let crashed = step.result.code == Some(Code::Crashed);
                if moves && !crashed && self.session.browser().url().is_some() {
                    self.observe(&mut step).await;
                }
            }
        }
        self.session.ask_for_page_tools().await;
        self.add_news(&mut step);
        begun.end(&step);
        reply::finish(step, self.session).await
    }

    /// The action `name`. One that is missing may belong to something that failed to load.
    pub(super) fn look_up<'r>(&self, registry: &'r Registry, name: &str) -> Result<&'r Action, Failure> {
        registry.get(name).map(AsRef::as_ref).map_err(|mut failure| {
            if !registry.contains(name) {
                failure.message += &self.session.host().skipped_lines();
            }
            failure
        })
    }

    /// Everything that can refuse a call before it has any effect.
    pub(super) fn admit(&self, action: &Action, params: Value) -> Result<Call<Context>, Failure> {
        action.spec().detour(self.session.browser().url().as_ref())?;
        action.prepare(browser_use::params(action.spec(), params))
    }

    async fn execute(&self, spec: &ActionSpec, call: Call<Context>) -> Result<ActionResult, Failure> {
        let browser = self.session.browser();
        if let Some(start) = spec.detour(browser.url().as_ref())? {
            self.session.driver().open(start.as_str(), false).await?;
            // The start page may have sent the tab elsewhere.
            let arrived = browser.url();
            if !spec.is_offered_at(arrived.as_ref()) {
                return Err(spec.wrong_page(arrived.as_ref()));
            }
        }
        let limit = spec.timeout.unwrap_or_else(|| self.session.host().config().timeouts.step()).min(FOREVER);
        let deadline = Instant::now() + limit;
        let driver = browser.scoped(Scope::operator(limit));
        driver.expect_observation(!spec.read_only);
        let context = Context {
            browser: driver,
            deadline,
            session: self.session.clone(),
            on_progress: self.on_progress.clone(),
        };
        match timeout_at(deadline + GRACE, AssertUnwindSafe(call.run(context)).catch_unwind()).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => {
                Err(Code::Trap.because(format!("{} panicked, which is a fault in its code", spec.name)))
            }
            Err(_) => Err(Code::Timeout.because(format!(
                "{} was stopped at its deadline of {limit:?}; check how far it got before trying again",
                spec.name
            ))),
        }
    }

    async fn observe(&mut self, step: &mut StepResult) {
        let view = match self.session.driver().observe().await {
            Ok(observation) => {
                (step.url, step.title) = (Some(observation.url), Some(observation.title));
                step.tab = Some(observation.tab);
                observation.view
            }
            Err(failure) => View::Unavailable(failure.message),
        };
        match view {
            View::Full(snapshot) => step.snapshot = Some(snapshot),
            View::Diff(diff) => step.diff = Some(diff),
            View::Unchanged => step.unchanged = true,
            View::Unavailable(why) => step.unobserved = Some(why),
        }
    }

    /// Adds what has happened or come on offer since the last result.
    fn add_news(&mut self, step: &mut StepResult) {
        step.events = self.seen.new_events();
        for event in &step.events {
            if let Event::Download { path, .. } = event
                && !step.result.attachments.contains(path)
                && path.exists()
            {
                step.result.attachments.push(path.clone());
            }
        }
        let Some(url) = self.session.browser().url() else { return };
        let registry = self.session.registry();
        let names: Vec<_> = registry.page_actions(&url).map(|spec| spec.name.clone()).collect();
        if names != self.seen.page_actions {
            step.page_actions = registry.page_actions(&url).map(PageAction::from).collect();
            self.seen.page_actions = names;
        }
        if step.url.is_none() {
            (step.url, step.tab) = (Some(url.into()), self.session.browser().tab());
        }
    }
}

fn is_same_denial(earlier: &Event, later: &Event) -> bool {
    matches!((earlier, later), (Event::Denied { message: one, .. }, Event::Denied { message: other, .. }) if other.starts_with(one))
}
