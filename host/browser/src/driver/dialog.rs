//! Answering a dialog that blocks the page.

use chromiumoxide::cdp::browser_protocol::page;
use serde_json::json;
use tabwright_registry::Code;
use tokio::time::timeout;

use super::call::{IMPATIENT, start_call};
use super::{Driver, Effects};
use crate::live::State;
use crate::{Ability, Result};

impl Driver {
    /// Accepts or dismisses the dialog that waits, with `text` as a prompt's answer.
    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<Effects> {
        self.run(Ability::Input, |turn| async move {
            let waiting = turn.live.state().tab(&turn.tab).and_then(|tab| tab.dialog.clone());
            let (dialog, frame) = waiting.ok_or_else(|| {
                Code::NotFound.because("no dialog is waiting; an alert is dismissed at once")
            })?;
            turn.may_touch(&turn.live.state(), &frame)?;
            let prompt_text = Some(text.map_or(dialog.default_text.clone(), str::to_owned));
            turn.channel.send(page::HandleJavaScriptDialogParams { accept, prompt_text }).await?;
            // The event that says so may come after the answer, and the next dialog right behind it.
            let is_answered = |state: &mut State| {
                state.tab(&turn.tab).is_none_or(|tab| tab.dialog_closed.is_some_and(|at| at >= turn.started))
            };
            let _ = timeout(IMPATIENT, turn.live.until(|state| is_answered(state).then_some(()))).await;
            if let Some(document) = turn.frame(&frame).filter(|_| dialog.kind != "beforeunload") {
                drop(start_call(&document, "resume", json!({})));
                turn.quiet(&document).await?;
            }
            turn.finish(Some(format!("the {} dialog", dialog.kind))).await
        })
        .await
    }
}
