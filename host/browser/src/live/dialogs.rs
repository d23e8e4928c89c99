//! JavaScript dialogs. An alert is dismissed at once, and the others wait for an answer.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::page;
use serde::Deserialize;
use tokio::time::Instant;

use super::state::State;
use super::{Live, Navigation};
use crate::cdp::{Channel, Notice};
use crate::{Dialog, Event};

const LONGEST_MESSAGE: usize = 2_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DialogOpening {
    r#type: String,
    message: String,
    frame_id: Option<String>,
    #[serde(default)]
    default_prompt: String,
}

#[derive(Deserialize)]
struct DialogClosed {
    result: bool,
}

impl Live {
    pub(super) fn on_dialog_event(self: &Arc<Self>, state: &mut State, notice: &Notice) -> Option<()> {
        let channel = &notice.channel;
        match notice.method {
            "Page.javascriptDialogOpening" => self.on_dialog(state, channel, notice.read()?)?,
            "Page.javascriptDialogClosed" => {
                let tab = state.tab_on(channel)?;
                tab.dialog_closed = Some(Instant::now());
                let (dialog, frame) = tab.dialog.take()?;
                if dialog.kind == "beforeunload" {
                    let leaves = notice.read::<DialogClosed>()?.result;
                    let navigation = &mut state.frames.get_mut(&frame)?.navigation;
                    *navigation =
                        leaves.then(|| navigation.take().unwrap_or(Navigation::Requested(Instant::now())));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn on_dialog(&self, state: &mut State, channel: &Channel, opening: DialogOpening) -> Option<()> {
        let active = state.active.clone();
        let tab = state.tab_on(channel)?;
        let is_watched = tab.ours || active.as_ref() == Some(&tab.target) || !self.is_shared();
        let shown = |text: String| self.session.redact(text).chars().take(LONGEST_MESSAGE).collect();
        let dialog = Dialog {
            tab: tab.id.clone(),
            waiting: opening.r#type != "alert" || !is_watched,
            kind: opening.r#type,
            message: shown(opening.message),
            default_text: shown(opening.default_prompt),
        };
        if dialog.waiting {
            tab.dialog = Some((dialog.clone(), opening.frame_id.unwrap_or_else(|| tab.target.clone())));
        } else {
            channel.post(page::HandleJavaScriptDialogParams::new(true));
        }
        is_watched.then(|| self.session.publish(Event::Dialog(dialog)))
    }
}
