//! Waiting for a page to show something.

use std::time::Duration;

use serde_json::json;
use tabwright_registry::Code;
use tokio::time::Instant;

use super::Driver;
use super::retry::back_off;
use super::turn::Turn;
use crate::target::Form;
use crate::{Ability, Condition, Result, Target};

impl Driver {
    /// Waits for any of the conditions, and returns the index of the first that holds.
    pub async fn wait_for(&self, conditions: &[Condition], timeout: Option<Duration>) -> Result<usize> {
        self.run(Ability::Read, |turn| async move {
            let end = turn.after(timeout.unwrap_or(turn.timeouts().action));
            for attempt in 0.. {
                let is_last = Instant::now() >= end;
                for (index, condition) in conditions.iter().enumerate() {
                    match turn.holds(condition).await {
                        Ok(true) => return Ok(index),
                        Err(failure) if !matches!(failure.code, Code::Stale | Code::Timeout) => {
                            return Err(failure);
                        }
                        _ => {}
                    }
                }
                if is_last {
                    break;
                }
                back_off(attempt, end).await;
            }
            let awaited: Vec<String> = conditions.iter().map(ToString::to_string).collect();
            Err(Code::Timeout.because(format!(
                "waited {:.1?} in vain for {}",
                turn.started.elapsed(),
                awaited.join(" or ")
            )))
        })
        .await
    }
}

impl Turn {
    async fn holds(&self, condition: &Condition) -> Result<bool> {
        match condition {
            Condition::Visible(target) => self.shows(target).await,
            Condition::Gone(target) => self.shows(target).await.map(|shows| !shows),
            Condition::Url(glob) => {
                self.top().await?;
                // Matching the real URL would let a caller guess a secret in it.
                let url = self
                    .redact(self.live.state().tab(&self.tab).map(|tab| tab.url.clone()).unwrap_or_default());
                Ok(glob_matches(glob, &url))
            }
        }
    }

    async fn shows(&self, target: &Target) -> Result<bool> {
        if let Form::Query { query, nth: None, .. } = &target.form {
            return Ok(self.locate(query, 0).await?.iter().any(|(_, located)| located.visible));
        }
        let shows = async { self.on(&self.resolve(target).await?, "isVisible", json!({})).await };
        match shows.await {
            Err(failure) if failure.code == Code::Stale || target.may_yet_resolve(&failure.code) => Ok(false),
            shows => shows,
        }
    }
}

fn glob_matches(glob: &str, text: &str) -> bool {
    let pattern = glob.split('*').map(regex::escape).collect::<Vec<_>>().join(".*");
    regex::Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(text))
}
