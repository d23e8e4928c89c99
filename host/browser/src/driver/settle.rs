//! Waiting for the work that an action caused in one document.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tabwright_registry::{Code, Failure};
use tokio::time::Instant;

use super::turn::Turn;
use crate::Result;
use crate::live::{Document, EarlyLook, State};

/// On top of the page script's own cap, before the page counts as frozen.
const GRACE: Duration = Duration::from_secs(3);
pub(super) const STILL_BUSY: &str =
    "The page was still loading when the wait ended; use wait or snapshot to see more.";

/// Where a press landed.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Landed {
    Hit,
    Missed,
    Unseen,
}

#[derive(Deserialize)]
struct Settled<T> {
    settled: bool,
    landed: Option<Landed>,
    download: bool,
    withheld: Option<String>,
    read: Option<T>,
    look: Option<Box<RawValue>>,
}

/// Whether a wait ended because of something that the action itself may well have meant to do.
pub(super) fn is_outcome(failure: &Failure) -> bool {
    matches!(failure.code, Code::Dialog | Code::Stale | Code::NotFound)
}

pub(super) fn unless_outcome<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(failure) if is_outcome(&failure) => Ok(None),
        result => result.map(Some),
    }
}

impl Turn {
    /// Waits until the work that the last input caused in a document is done.
    pub async fn quiet(&self, document: &Arc<Document>) -> Result<Option<Landed>> {
        self.quiet_within(self.timeouts().settle, None, document).await
    }

    /// Like `quiet`, and then reads something in the same round trip, unless its element or its page is gone.
    pub async fn quiet_then<T: DeserializeOwned>(
        &self,
        document: &Arc<Document>,
        name: &str,
        request: Value,
    ) -> Result<Option<T>> {
        let next = json!({ "name": name, "request": request });
        let settled = self.settle(self.timeouts().settle, None, document, next).await?;
        Ok(settled.filter(|_| !self.live.state().is_leaving(&self.tab)).and_then(|settled| settled.read))
    }

    pub async fn quiet_within(
        &self,
        cap: Duration,
        load_cap: Option<Duration>,
        document: &Arc<Document>,
    ) -> Result<Option<Landed>> {
        Ok(self.settle::<()>(cap, load_cap, document, Value::Null).await?.and_then(|settled| settled.landed))
    }

    async fn settle<T: DeserializeOwned>(
        &self,
        cap: Duration,
        load_cap: Option<Duration>,
        document: &Arc<Document>,
        next: Value,
    ) -> Result<Option<Settled<T>>> {
        let left =
            |time| self.after(time).saturating_duration_since(Instant::now()).mul_f32(0.95).as_millis();
        let patience = cap + load_cap.unwrap_or_default() + GRACE;
        let look = self.early_look_request(document, load_cap.is_some());
        let request = json!({ "cap": left(cap), "load_cap": load_cap.map(left), "next": next, "look": look });
        let Some(call) = unless_outcome(self.begin_call(document, "settle", request))? else {
            return Ok(None);
        };
        let command = call.reply.id;
        let is_leaving = |state: &mut State| {
            (state.is_leaving(&document.frame) || state.is_leaving(&self.tab)).then_some(())
        };
        let settled: Option<Settled<T>> = tokio::select! {
            biased;
            settled = self.end_call(call, patience) => unless_outcome(settled)?,
            () = self.live.until(is_leaving) => None,
        };
        let Some(mut settled) = settled else { return Ok(None) };
        if let Some(outline) = settled.look.take() {
            let look = EarlyLook { document: document.clone(), command, at: Instant::now(), outline };
            self.live.state().early_look = Some(look);
        }
        if !settled.settled {
            self.note(STILL_BUSY);
        }
        if let Some(url) = settled.withheld.take() {
            self.note(format!(
                "The page asked to open {} in another program, which was not done.",
                self.redact(url)
            ));
        }
        if settled.download {
            unless_outcome(self.download_begins(cap).await)?;
        }
        Ok(Some(settled))
    }
}
