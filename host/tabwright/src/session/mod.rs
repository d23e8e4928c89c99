//! A session: one browser and one workspace, on which steps run in order.

mod list;
mod pipeline;
mod reply;
mod result;

use std::sync::{Arc, Weak};

use serde_json::Value;
use tabwright_browser::{Browser, Driver, Event, Options, Scope};
use tokio::sync::{Mutex, broadcast};

use self::pipeline::Seen;
pub(crate) use self::pipeline::Turn;
pub use self::result::{PageAction, StepResult};
use crate::audit::Audit;
use crate::mcp::page_tools;
use crate::steps::Step;
use crate::{Action, Host, OnProgress, Registry, Workspace};

/// One browser and one workspace. Calls run one at a time, in the order in which they were made.
/// Dropping a call's future cancels it. Cheap to clone.
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    host: Host,
    browser: Browser,
    workspace: Workspace,
    audit: Audit,
    seen: Mutex<Seen>,
    /// What the active page offered through WebMCP when it was last asked.
    page_tools: parking_lot::Mutex<Vec<Action>>,
}

impl Session {
    pub(crate) fn new(host: Host, options: Options, workspace: Workspace) -> Self {
        let browser = Browser::new(options);
        let seen = Mutex::new(Seen::new(browser.subscribe()));
        let audit = host.audit_log().for_session();
        Self(Arc::new(Shared { host, browser, workspace, audit, seen, page_tools: Vec::new().into() }))
    }

    /// Runs the action `name`. A failure is a result too, with `error` and `code`.
    pub async fn call(&self, name: &str, params: Value) -> StepResult {
        self.call_with_progress(name, params, None).await
    }

    /// Like [`call`](Self::call), with a listener for the action's progress.
    pub async fn call_with_progress(
        &self,
        name: &str,
        params: Value,
        listener: Option<OnProgress>,
    ) -> StepResult {
        self.turn(listener).await.run(Step::action(name, params)).await
    }

    /// Runs one step in any accepted spelling, such as `{"click": {"target": "e12"}}`.
    pub async fn step(&self, step: Value) -> StepResult {
        let mut turn = self.turn(None).await;
        turn.run(Step::read(step, &self.registry())).await
    }

    /// Runs a list of steps that were chosen for the current page, and gives one result for each.
    ///
    /// Nothing runs unless all are valid. The list stops after an error, `done`, an action that
    /// terminates a sequence, or a change of URL or tab; the steps left over get the code `skipped`.
    pub async fn steps(&self, steps: Vec<Value>) -> Vec<StepResult> {
        self.steps_with_progress(steps, None).await
    }

    /// Like [`steps`](Self::steps), with a listener for the actions' progress.
    pub async fn steps_with_progress(
        &self,
        steps: Vec<Value>,
        listener: Option<OnProgress>,
    ) -> Vec<StepResult> {
        self.turn(listener).await.run_list(steps).await
    }

    async fn turn(&self, on_progress: Option<OnProgress>) -> Turn<'_> {
        Turn::new(self, self.0.seen.lock().await, on_progress)
    }

    /// What happens in the browser from now on.
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.browser().subscribe()
    }

    /// The actions that this session can run.
    pub fn registry(&self) -> Registry {
        let mut registry = self.host().registry();
        // A page's tool whose name is taken is left out.
        self.0.page_tools.lock().iter().for_each(|tool| _ = registry.add(tool.clone()));
        registry
    }

    async fn ask_for_page_tools(&self) {
        if self.host().config().browser.page_tools && self.browser().url().is_some() {
            let offered = page_tools::actions(&self.driver()).await;
            *self.0.page_tools.lock() = offered;
        }
    }

    /// The primitives, for a look at the page outside any action.
    pub(crate) fn driver(&self) -> Driver {
        self.browser().scoped(Scope::operator(self.host().config().timeouts.step()))
    }

    /// The host that opened it.
    pub fn host(&self) -> &Host {
        &self.0.host
    }

    /// Its browser.
    pub fn browser(&self) -> &Browser {
        &self.0.browser
    }

    /// Its files.
    pub fn workspace(&self) -> &Workspace {
        &self.0.workspace
    }

    /// Closes its browser. Its files stay.
    pub async fn close(&self) {
        self.browser().close().await;
        // The fence can stop a page after the last step.
        if let Ok(mut seen) = self.0.seen.try_lock() {
            seen.new_events().iter().for_each(|event| self.audit().event(event));
        }
    }

    pub(crate) fn audit(&self) -> &Audit {
        &self.0.audit
    }

    pub(crate) fn downgrade(&self) -> WeakSession {
        WeakSession(Arc::downgrade(&self.0))
    }
}

/// Lets a host close a session without keeping it open.
pub(crate) struct WeakSession(Weak<Shared>);

impl WeakSession {
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn upgrade(&self) -> Option<Session> {
        self.0.upgrade().map(Session)
    }
}
