//! One primitive's access to one tab, and its calls into that tab's documents.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::target::CloseTargetParams;
use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tabwright_registry::{Code, Failure, OriginPattern, Secrets};
use tokio::time::Instant;

use super::Caller;
use crate::cdp::{self, Channel, Reply};
use crate::live::{Document, Live, State};
use crate::{Result, Scope, Timeouts};

/// How long a page may keep us waiting before it counts as frozen. Very large pages take seconds to lay out.
pub(super) const UNRESPONSIVE: Duration = Duration::from_secs(8);
/// The same for a frame whose content a read can do without, or a page that is known to be frozen.
pub(super) const IMPATIENT: Duration = Duration::from_millis(1500);
/// Kept back from the deadline, so that a wait which ends can still say what was in the way.
const MARGIN: Duration = Duration::from_millis(100);

/// Where the page script cut a text short.
const CUT: char = '\u{fdd0}';

pub(super) struct Turn {
    pub caller: Arc<Caller>,
    pub live: Arc<Live>,
    /// The tab's target id, which is also its main frame's id.
    pub tab: String,
    pub channel: Channel,
    pub started: Instant,
    /// What the result should mention.
    pub notes: Mutex<Vec<String>>,
    /// What to redact for this caller.
    pub secrets: Secrets,
}

/// Enough of an element to name it.
#[derive(Clone, Deserialize)]
pub(super) struct Brief {
    pub id: u32,
    role: String,
    name: String,
}

/// Why the page script would not do something. Most messages continue a sentence about the subject.
#[derive(Deserialize)]
struct Refusal {
    code: Code,
    message: String,
    subject: Option<Brief>,
    culprit: Option<Brief>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Returned {
    pub result: Remote,
    pub exception_details: Option<Exception>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Remote {
    #[serde(default)]
    pub value: Value,
    pub object_id: Option<String>,
    pub description: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Exception {
    text: String,
    exception: Option<Remote>,
}

impl Exception {
    pub fn message(self) -> String {
        let thrown =
            self.exception.map(|thrown| thrown.description.unwrap_or_else(|| thrown.value.to_string()));
        thrown.unwrap_or(self.text).chars().take(1000).collect()
    }
}

/// A function of the page script, to run in one document.
pub(super) fn function(document: &Document, source: &str, arguments: Vec<Value>) -> CallFunctionOnParams {
    let argument = |value| CallArgument { value: Some(value), ..Default::default() };
    CallFunctionOnParams {
        unique_context_id: Some(document.own_world.unique_id.clone()),
        arguments: Some(arguments.into_iter().map(argument).collect()),
        await_promise: Some(true),
        ..CallFunctionOnParams::new(source)
    }
}

/// Starts a call of the page script. The request travels as data, never as source text.
pub(super) fn start_call(document: &Document, name: &str, request: Value) -> Reply<Returned> {
    let call =
        function(document, "(name, request) => tabwright.call(name, request)", vec![name.into(), request]);
    document.channel().send_for(call)
}

impl Turn {
    /// Takes the active tab, and opens one if it is gone or has crashed.
    pub async fn take(caller: Arc<Caller>, live: Arc<Live>) -> Result<Self> {
        let active = live.state().active_tab().map(|tab| (tab.target.clone(), tab.crashed));
        let tab = match active {
            Some((tab, false)) => tab,
            crashed => {
                let tab = live.open_tab().await?;
                crashed.inspect(|(crashed, _)| live.root.post(CloseTargetParams::new(crashed.clone())));
                tab
            }
        };
        let mut turn = Self {
            caller,
            channel: live.root.clone(),
            secrets: live.session.options.secrets.clone(),
            live,
            tab: String::new(),
            started: Instant::now(),
            notes: Mutex::default(),
        };
        turn.move_to(tab)?;
        turn.narrow_secrets();
        Ok(turn)
    }

    /// For a plugin, keeps the secrets of its origins and of the frames that it can reach now.
    fn narrow_secrets(&mut self) {
        let Some(grant) = self.scope().grant.as_ref().filter(|_| !self.secrets.is_empty()) else { return };
        let reached = self.all_documents().into_iter().filter(|each| self.frame(&each.frame).is_some());
        let frames = reached.filter_map(|document| OriginPattern::of(document.origin()?));
        let named = grant.origins.iter().chain(grant.embedded.iter().filter(|each| !each.is_broad()));
        self.secrets = self.secrets.known_to(&named.cloned().chain(frames).collect::<Vec<_>>());
    }

    pub fn move_to(&mut self, target: String) -> Result<()> {
        let mut state = self.live.state();
        self.channel = state.tab(&target).ok_or_else(tab_closed)?.channel.clone();
        state.active = Some(target.clone());
        self.tab = target;
        Ok(())
    }

    pub fn scope(&self) -> &Scope {
        &self.caller.scope
    }

    pub fn timeouts(&self) -> Timeouts {
        self.live.session.options.timeouts
    }

    /// The end of a wait that starts now.
    pub fn after(&self, time: Duration) -> Instant {
        let last = self.scope().deadline - MARGIN;
        Instant::now().checked_add(time).map_or(last, |end| end.min(last))
    }

    /// Text from the page, fit to be shown.
    pub fn redact(&self, mut text: String) -> String {
        if text.contains(CUT) {
            let parts = text.split_inclusive(CUT).map(|part| match part.strip_suffix(CUT) {
                Some(start) => self.secrets.redact_start(start) + "…",
                None => part.to_owned(),
            });
            text = parts.collect();
        }
        self.secrets.redact_in_place(&mut text);
        text
    }

    pub fn note(&self, note: impl Into<String>) {
        let (note, mut notes) = (note.into(), self.notes.lock());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn reference(&self, document: &Document, id: u32) -> u32 {
        document.reference(id, &self.live.session.next_ref)
    }

    /// An element as a snapshot would show it: `button "Save" [ref=e12]`.
    pub fn describe(&self, document: &Document, brief: &Brief) -> String {
        let name = Some(&brief.name).filter(|name| !name.is_empty());
        let name =
            name.map(|name| format!(" {}", Value::from(self.redact(name.clone())))).unwrap_or_default();
        format!("{}{name} [ref=e{}]", self.redact(brief.role.clone()), self.reference(document, brief.id))
    }

    /// What keeps the tab from answering, if anything does.
    pub fn obstacle(&self, state: &State) -> Option<Failure> {
        match state.tab(&self.tab) {
            _ if state.closed => Some(cdp::Error::Closed.into()),
            None => Some(tab_closed()),
            Some(tab) if tab.crashed => {
                Some(Code::Crashed.because("the tab crashed; the next action gets a new, empty one"))
            }
            Some(tab) => tab.dialog.as_ref().map(|(dialog, frame)| match self.may_touch(state, frame) {
                Ok(()) => Code::Dialog.because(format!("The page is blocked. {dialog}")),
                Err(_) => Code::Dialog.because("the page is blocked by a dialog from another origin"),
            }),
        }
    }

    /// Waits for the state to give an answer, unless the tab stops working or the time is up.
    pub async fn until<T>(
        &self,
        end: Instant,
        mut answer: impl FnMut(&mut State) -> Option<T>,
    ) -> Result<Option<T>> {
        let outcome =
            self.live.until(|state| answer(state).map(Ok).or_else(|| self.obstacle(state).map(Err)));
        tokio::time::timeout_at(end, outcome).await.ok().transpose()
    }

    /// Waits for the answer to a command that needs the tab, or that one document of it, to be running.
    pub async fn answer<T>(
        &self,
        mut reply: Reply<T>,
        document: Option<&Arc<Document>>,
        patience: Duration,
    ) -> Result<T>
    where
        T: DeserializeOwned + Send + 'static,
    {
        let is_stalled = document.is_some_and(|document| document.stalled.load(Ordering::Relaxed));
        let end = self.after(if is_stalled { IMPATIENT / 5 } else { patience });
        let is_gone = |state: &mut State| document.is_some_and(|document| !state.is_current(document));
        let left = || {
            self.obstacle(&self.live.state())
                .unwrap_or_else(|| Code::Stale.because("the page navigated meanwhile; take a snapshot"))
        };
        tokio::select! {
            biased;
            answer = &mut reply => return match answer {
                Err(cdp::Error::Refused(reason)) if document.is_some() && means_gone(&reason) => Err(left()),
                answer => Ok(answer?),
            },
            gone = self.until(end, |state| is_gone(state).then_some(())) => if gone?.is_some() {
                return Err(left());
            },
        }
        // Chromium holds calls back while a navigation waits for its server.
        if self.live.state().is_leaving(&self.tab) {
            return Err(Code::Timeout
                .because("the tab is still waiting for its next page; wait, or navigate elsewhere"));
        }
        if let Some(document) = document.filter(|_| !is_stalled).cloned() {
            document.stalled.store(true, Ordering::Relaxed);
            tokio::spawn(async move {
                let _ = tokio::time::timeout(Duration::from_secs(600), reply).await;
                document.stalled.store(false, Ordering::Relaxed);
            });
        }
        Err(Code::Timeout.because(
            "the page does not respond, perhaps in an endless script; reload, navigate or close the tab",
        ))
    }

    /// Sends a command to the tab.
    pub async fn command<C>(&self, command: C) -> Result<C::Response>
    where
        C: Command<Response: Send + 'static>,
    {
        self.answer(self.channel.send(command), None, UNRESPONSIVE).await
    }

    /// Calls the page script in a document that the scope covers.
    pub async fn call<T: DeserializeOwned>(
        &self,
        document: &Arc<Document>,
        name: &str,
        request: Value,
    ) -> Result<T> {
        self.call_within(UNRESPONSIVE, document, name, request).await
    }

    pub async fn call_within<T>(
        &self,
        patience: Duration,
        document: &Arc<Document>,
        name: &str,
        request: Value,
    ) -> Result<T>
    where
        T: DeserializeOwned,
    {
        {
            let state = self.live.state();
            self.obstacle(&state).map_or(Ok(()), Err)?;
            self.check_document(&state, document)?;
        }
        let id = request["id"].as_u64().or(request["within"].as_u64()).and_then(|id| u32::try_from(id).ok());
        let returned = self.answer(start_call(document, name, request), Some(document), patience).await?;
        if let Some(exception) = returned.exception_details {
            return Err(Code::Browser.because(format!("the page could not be read: {}", exception.message())));
        }
        let outcome: Result<T, Refusal> =
            cdp::parse(returned.result.value.as_str().unwrap_or_default()).map_err(cdp::Error::from)?;
        outcome.map_err(|Refusal { code, message, subject, culprit }| {
            let subject = match (subject, id) {
                _ if matches!(code, Code::Invalid | Code::Denied) => return code.because(message),
                (Some(subject), _) => self.describe(document, &subject),
                (None, Some(id)) => format!("e{}", self.reference(document, id)),
                (None, None) => "the element".into(),
            };
            let culprit = culprit
                .map(|culprit| format!(" {}; deal with that first", self.describe(document, &culprit)));
            code.because(format!("{subject} {message}{}", culprit.unwrap_or_default()))
        })
    }

    /// The one retry loop. It ends with the last reason not to act, so a timeout says what was in the way.
    pub async fn retry<T, F>(
        &self,
        again: impl Fn(&Code) -> bool,
        mut attempt: impl FnMut(Attempt) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let end = self.after(self.timeouts().action);
        let mut number = 0;
        loop {
            let is_last = Instant::now() >= end;
            match attempt(Attempt { number, is_last }).await {
                Err(failure) if again(&failure.code) && !is_last => back_off(number, end).await,
                outcome => return outcome,
            }
            number += 1;
        }
    }

    /// Repeats a read that a navigation cut short.
    pub async fn reread<T, F>(&self, within: Option<&crate::Target>, mut read: impl FnMut() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        self.retry(
            |code| within.map_or(*code == Code::Stale, |target| target.may_yet_resolve(code)),
            |_| read(),
        )
        .await
    }
}

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub number: usize,
    pub is_last: bool,
}

/// The pause before looking again at a page that gives no sign of when it has changed.
pub(super) async fn back_off(attempt: usize, end: Instant) {
    let pause = Duration::from_millis([0, 10, 20, 30].get(attempt).copied().unwrap_or(50));
    tokio::time::sleep_until(end.min(Instant::now() + pause)).await;
}

/// Whether the browser refused because the command's context, node, frame or session is no more.
fn means_gone(reason: &str) -> bool {
    ["ontext", "navigated", "closed", "not found", "does not belong", "No node", "Not attached", "detached"]
        .iter()
        .any(|sign| reason.contains(sign))
}

fn tab_closed() -> Failure {
    Code::NotFound.because("the tab was closed; see tabs for those that are left")
}
