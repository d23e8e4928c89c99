//! Trying again while a page is not ready.

use std::time::Duration;

use tabwright_registry::Code;
use tokio::time::Instant;

use super::turn::Turn;
use crate::Result;

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub number: usize,
    pub is_last: bool,
}

impl Turn {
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

/// The pause before looking again at a page that gives no sign of when it has changed.
pub(super) async fn back_off(attempt: usize, end: Instant) {
    let pause = Duration::from_millis([0, 10, 20, 30].get(attempt).copied().unwrap_or(50));
    tokio::time::sleep_until(end.min(Instant::now() + pause)).await;
}
