//! Calls into a tab and its documents, none of which can hang.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::performance::GetMetricsParams;
use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use tabwright_registry::Code;
use tokio::time::{sleep, timeout};

use super::turn::{Brief, Turn};
use crate::Result;
use crate::cdp::{self, Reply};
use crate::live::{Document, State};

/// How long a page may keep us waiting before it counts as frozen.
pub(super) const UNRESPONSIVE: Duration = Duration::from_secs(8);

/// How much longer it gets if no script is to blame. Half a million elements take that long to lay out.
const LONGEST_LAYOUT: Duration = Duration::from_secs(20);
const PROBE_TIME: Duration = Duration::from_millis(300);
/// How long we wait for what a read can do without, such as a frame.
pub(super) const IMPATIENT: Duration = Duration::from_millis(1500);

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

/// A call of the page script that is under way.
pub(super) struct Call<'a> {
    document: &'a Arc<Document>,
    /// The element that it is about.
    id: Option<u32>,
    pub reply: Reply<Returned>,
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
        let outwait = async {
            let gone = self.until(end, |state| is_gone(state).then_some(())).await?;
            let may_be_large = gone.is_none() && !is_stalled && patience >= UNRESPONSIVE;
            match document.filter(|document| may_be_large && document.is_top()) {
                Some(document) => tokio::select! {
                    gone = self.until(self.after(LONGEST_LAYOUT), |state| is_gone(state).then_some(())) => gone,
                    () = self.script_is_to_blame(document) => Ok(None),
                },
                None => Ok(gone),
            }
        };
        tokio::select! {
            biased;
            answer = &mut reply => return match answer {
                Err(cdp::Error::Refused(reason)) if document.is_some() && means_gone(&reason) => Err(left()),
                answer => Ok(answer?),
            },
            gone = outwait => if gone?.is_some() {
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
                let _ = timeout(Duration::from_secs(600), reply).await;
                document.stalled.store(false, Ordering::Relaxed);
            });
        }
        Err(Code::Timeout.because(
            "the page does not respond, perhaps in an endless script; reload, navigate or close the tab",
        ))
    }

    /// Stays pending while the browser itself is busy: this command interrupts JavaScript, and nothing else.
    /// One prompt answer may have come in the gap between a layout and a paint, so it takes three.
    async fn script_is_to_blame(&self, document: &Document) {
        let mut prompt_answers = 0;
        while prompt_answers < 3 && !self.live.state().is_leaving(&self.tab) {
            let probe = document.channel().send_for::<IgnoredAny, _>(GetMetricsParams::default());
            let (answer, ()) = tokio::join!(timeout(PROBE_TIME, probe), sleep(PROBE_TIME));
            prompt_answers = if answer.is_ok() { prompt_answers + 1 } else { 0 };
        }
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
        self.end_call(self.begin_call(document, name, request)?, patience).await
    }

    /// Checks the document against the scope, and sends the call.
    pub fn begin_call<'a>(
        &self,
        document: &'a Arc<Document>,
        name: &str,
        request: Value,
    ) -> Result<Call<'a>> {
        {
            let state = self.live.state();
            self.obstacle(&state).map_or(Ok(()), Err)?;
            self.check_document(&state, document)?;
        }
        let id = request["id"].as_u64().or(request["within"].as_u64()).and_then(|id| u32::try_from(id).ok());
        Ok(Call { document, id, reply: start_call(document, name, request) })
    }

    pub async fn end_call<T: DeserializeOwned>(&self, call: Call<'_>, patience: Duration) -> Result<T> {
        let Call { document, id, reply } = call;
        let returned = self.answer(reply, Some(document), patience).await?;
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
}

/// Whether the browser refused because the command's context, node, frame or session is no more.
fn means_gone(reason: &str) -> bool {
    ["ontext", "navigated", "closed", "not found", "does not belong", "No node", "Not attached", "detached"]
        .iter()
        .any(|sign| reason.contains(sign))
}
