//! A DevTools protocol connection whose commands can address any session.

pub(crate) mod transport;

use std::collections::HashMap;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, ready};

use chromiumoxide::Command;
use parking_lot::Mutex;
use regex::Regex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tabwright_registry::{Code, Failure};
use tokio::sync::{mpsc, oneshot};

type Answer = Result<Box<RawValue>, Error>;

/// Why a command has no result.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("the browser died or disconnected; the next action starts it afresh, with no tabs")]
    Closed,
    #[error("the browser refused a command: {0}")]
    Refused(String),
    #[error("the browser's answer could not be read: {0}")]
    Malformed(#[from] serde_json::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = if matches!(error, Error::Closed) { Code::Crashed } else { Code::Browser };
        code.because(error.to_string())
    }
}

struct Connection {
    /// A secret crosses the protocol key by key, where no redaction finds it, so then nothing is traced.
    has_secrets: bool,
    outgoing: mpsc::UnboundedSender<String>,
    /// `None` once the connection is closed.
    waiting: Mutex<Option<HashMap<u64, oneshot::Sender<Answer>>>>,
    next_id: AtomicU64,
    /// The command whose awaited answer came last, or 0 if an event has come since.
    last_answered: AtomicU64,
}

/// The browser itself, or one of its tabs or out-of-process frames.
#[derive(Clone)]
pub(crate) struct Channel {
    connection: Arc<Connection>,
    pub session: Option<Arc<str>>,
}

/// A message that answers no command.
pub(crate) struct Notice<'a> {
    pub method: &'a str,
    pub params: &'a RawValue,
    pub channel: Channel,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a, C> {
    id: u64,
    method: &'a str,
    params: C,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(borrow, alias = "result")]
    params: Option<&'a RawValue>,
    error: Option<Complaint>,
}

#[derive(Deserialize)]
struct Complaint {
    message: String,
}

impl Channel {
    pub fn new(outgoing: mpsc::UnboundedSender<String>, has_secrets: bool) -> Self {
        let connection = Connection {
            outgoing,
            waiting: Mutex::new(Some(HashMap::new())),
            next_id: 1.into(),
            last_answered: 0.into(),
            has_secrets,
        };
        Self { connection: Arc::new(connection), session: None }
    }

    pub fn to(&self, session: Option<&str>) -> Self {
        Self { connection: self.connection.clone(), session: session.map(Into::into) }
    }

    /// Sends at once, so that several commands can be under way. Dropping the reply ignores it.
    pub fn send<C: Command>(&self, command: C) -> Reply<C::Response> {
        self.send_for(command)
    }

    /// Like `send`, where only a part of the response matters. The bindings are older than the browser.
    pub fn send_for<T, C: Command>(&self, command: C) -> Reply<T> {
        let Connection { outgoing, waiting, next_id, .. } = &*self.connection;
        let id = next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, answer) = oneshot::channel();
        let method = command.identifier();
        match serde_json::to_string(&Outgoing {
            id,
            method: &method,
            params: command,
            session_id: self.session.as_deref(),
        }) {
            Ok(message) => {
                self.trace('>', message.as_bytes());
                if let Some(waiting) = &mut *waiting.lock() {
                    waiting.insert(id, sender);
                }
                // If the writer is gone, the reader is about to close the connection.
                let _ = outgoing.send(message);
            }
            Err(error) => drop(sender.send(Err(error.into()))),
        }
        Reply { id, answer, connection: self.connection.clone(), response: PhantomData }
    }

    fn trace(&self, direction: char, message: &[u8]) {
        if !self.connection.has_secrets {
            tracing::trace!(target: "cdp", "{direction} {:.400}", String::from_utf8_lossy(message));
        }
    }

    /// Sends a command whose answer does not matter.
    pub fn post(&self, command: impl Command) {
        drop(self.send(command));
    }

    /// Hands an answer to its caller, or returns the message if it is an event.
    pub fn receive<'a>(&self, message: &'a [u8]) -> Option<Notice<'a>> {
        self.trace('<', message);
        let Incoming { id, method, session_id, params, error } = serde_json::from_slice(message).ok()?;
        let Some(id) = id else {
            self.connection.last_answered.store(0, Ordering::Relaxed);
            return Some(Notice { method: method?, params: params?, channel: self.to(session_id) });
        };
        let caller = self.connection.waiting.lock().as_mut()?.remove(&id)?;
        self.connection.last_answered.store(id, Ordering::Relaxed);
        let refusal = || Error::Refused(error.map(|error| error.message).unwrap_or_default());
        let _ = caller.send(params.map(ToOwned::to_owned).ok_or_else(refusal));
        None
    }

    /// Whether the browser has told us nothing since it answered this command.
    pub fn is_last_word(&self, command: u64) -> bool {
        self.connection.last_answered.load(Ordering::Relaxed) == command
    }

    /// Fails every command that waits, and every later one.
    pub fn close(&self) {
        self.connection.waiting.lock().take();
    }
}

/// The answer to a command that is on its way.
pub(crate) struct Reply<T> {
    pub id: u64,
    answer: oneshot::Receiver<Answer>,
    connection: Arc<Connection>,
    response: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Future for Reply<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let answer = ready!(Pin::new(&mut self.answer).poll(context)).unwrap_or(Err(Error::Closed));
        Poll::Ready(answer.and_then(|json| Ok(parse(json.get())?)))
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        if let Some(waiting) = &mut *self.connection.waiting.lock() {
            waiting.remove(&self.id);
        }
    }
}

/// Reads JSON from the browser. A JavaScript string may hold half a surrogate pair, which Rust's cannot.
pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    static ESCAPE: LazyLock<Result<Regex, regex::Error>> =
        LazyLock::new(|| Regex::new(r"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\."));
    serde_json::from_str(json).or_else(|error| {
        let Ok(escape) = &*ESCAPE else { return Err(error) };
        let mend = |found: &regex::Captures| {
            if found.get(1).is_some() { "\u{fffd}".into() } else { found[0].to_owned() }
        };
        serde_json::from_str(&escape.replace_all(json, mend))
    })
}
