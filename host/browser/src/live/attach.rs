//! Tabs and out-of-process frames as they come and go.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use chromiumoxide::cdp::browser_protocol::{emulation, log, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use serde::Deserialize;
use tabwright_registry::{Code, Failure};
use tokio::time::Instant;

use super::Live;
use super::state::{Frame, State, Tab};
use crate::cdp::{self, Channel, Notice};
use crate::{Event, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: String,
    target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: String,
    r#type: String,
    url: String,
    opener_id: Option<String>,
    parent_frame_id: Option<String>,
    browser_context_id: Option<String>,
    subtype: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Detached {
    session_id: String,
}

#[derive(Deserialize)]
struct WindowOpen {
    url: String,
}

#[derive(Deserialize)]
struct DragIntercepted {
    data: serde_json::Value,
}

/// New targets wait until we have set them up, so that nothing in them runs unwatched.
fn auto_attach(kinds: &[&str]) -> target::SetAutoAttachParams {
    let entry = |kind: &&str| target::FilterEntry { exclude: None, r#type: Some((*kind).to_owned()) };
    target::SetAutoAttachParams {
        flatten: Some(true),
        filter: Some(target::TargetFilter::new(kinds.iter().map(entry).collect::<Vec<_>>())),
        ..target::SetAutoAttachParams::new(true, true)
    }
}

impl Live {
    pub(super) async fn attach_to_tabs(&self) -> Result<()> {
        self.root.send(auto_attach(&["page"])).await?;
        // The tabs that were there first are no news.
        self.state().tabs.iter_mut().for_each(|tab| tab.announced = true);
        Ok(())
    }

    /// Opens an empty tab and makes it the active one.
    pub async fn open_tab(&self) -> Result<String> {
        let blank = target::CreateTargetParams {
            browser_context_id: self.context.get().cloned(),
            ..target::CreateTargetParams::new("about:blank")
        };
        let target: String = self.root.send(blank).await?.target_id.into();
        let mut was_seen = self.state().tab(&target).is_some();
        self.until(|state| {
            if state.closed {
                return Some(Err(Failure::from(cdp::Error::Closed)));
            }
            if was_seen && state.tab(&target).is_none_or(|tab| tab.crashed) {
                return Some(Err(Code::Crashed.because("the new tab died as it opened; try again")));
            }
            was_seen = state.tab(&target).is_some();
            // A navigation sent before the set-up has taken effect would go unreported.
            state.document(&target)?;
            let tab = state.tab_mut(&target)?;
            (tab.ours, tab.announced, tab.fence) = (true, true, None);
            tab.opener = None;
            state.active = Some(target.clone());
            Some(Ok(()))
        })
        .await?;
        Ok(target)
    }

    pub(super) fn on_target_event(self: &Arc<Self>, state: &mut State, notice: &Notice) -> Option<()> {
        let channel = &notice.channel;
        match notice.method {
            "Target.attachedToTarget" => self.on_attached(state, channel, notice.read()?),
            "Target.detachedFromTarget" => {
                let session = notice.read::<Detached>()?.session_id;
                let root = state.sessions.remove(session.as_str())?;
                state.forget_worlds(&channel.to(Some(&session)));
                self.remove_tab(state, &root)?;
            }
            "Inspector.targetCrashed" => {
                let root = state.root_of(channel)?.clone();
                state.forget_worlds(channel);
                let tab = state.tab_mut(&root)?;
                tab.crashed = true;
                let lost = vec![self.session.redact(tab.url.clone())];
                self.session.publish(Event::Crashed { lost, whole_browser: false });
            }
            "Page.windowOpen" => {
                state.tab_on(channel)?.window_request =
                    Some((Instant::now(), notice.read::<WindowOpen>()?.url))
            }
            "Page.fileChooserOpened" => state.tab_on(channel)?.chooser = notice.read(),
            "Input.dragIntercepted" => {
                state.tab_on(channel)?.dragged = Some(notice.read::<DragIntercepted>()?.data)
            }
            _ => {}
        }
        Some(())
    }

    fn on_attached(self: &Arc<Self>, state: &mut State, parent: &Channel, attached: Attached) {
        let Attached { session_id, target_info: info } = attached;
        let channel = parent.to(Some(&session_id));
        let in_context =
            self.context.get().is_none_or(|ours| info.browser_context_id.as_ref() == Some(ours.inner()));
        let is_tab = info.r#type == "page"
            && info.subtype.is_none()
            && !info.url.starts_with("devtools:")
            && in_context;
        let tab = if is_tab {
            Some(info.target_id.clone())
        } else {
            state.tab_on(parent).filter(|_| info.r#type == "iframe").map(|tab| tab.target.clone())
        };
        let Some(tab) = tab else {
            channel.post(runtime::RunIfWaitingForDebuggerParams::default());
            return parent.post(target::DetachFromTargetParams { session_id: Some(session_id.into()) });
        };
        state.sessions.insert(session_id.into(), info.target_id.clone());
        let frame = state
            .frames
            .entry(info.target_id.clone())
            .or_insert_with(|| Frame { tab: tab.clone(), ..Frame::default() });
        frame.parent = frame.parent.take().or_else(|| info.parent_frame_id.clone().filter(|_| !is_tab));
        if is_tab {
            self.add_tab(state, &channel, info);
        }
        self.set_up(&channel, is_tab, state.tab(&tab).is_some_and(|tab| tab.fence.is_some()));
    }

    fn add_tab(&self, state: &mut State, channel: &Channel, info: TargetInfo) {
        // A Control-click or a middle click opens a tab that names no opener.
        let just_asked =
            |tab: &&Tab| tab.window_request.as_ref().is_some_and(|(at, _)| at.elapsed().as_secs() < 1);
        let opener = match &info.opener_id {
            Some(opener) => state.tab(opener),
            None => state.active_tab().filter(just_asked),
        };
        let fenced_by = opener.or(state.active_tab().filter(|_| !self.is_shared()));
        let tab = Tab {
            id: format!("t{}", self.session.next_tab.fetch_add(1, Ordering::Relaxed)),
            channel: channel.clone(),
            opener: opener.map(|tab| tab.target.clone()),
            ours: opener.is_some_and(|tab| tab.ours),
            fence: fenced_by.and_then(|tab| tab.fence.clone()),
            opened: Instant::now(),
            url: if info.url.is_empty() { "about:blank".into() } else { info.url },
            target: info.target_id,
            announced: false,
            committed: false,
            crashed: false,
            moved: None,
            reloaded: None,
            status: None,
            load_error: None,
            dialog: None,
            dialog_closed: None,
            window_request: None,
            chooser: None,
            dragged: None,
            scripts: Default::default(),
            last_script: None,
            refusal: None,
            console: Default::default(),
        };
        let is_blank =
            |tab: &Tab| tab.window_request.as_ref().is_some_and(|(_, url)| url.starts_with("about:"));
        let stays_blank = opener.is_some_and(is_blank);
        state.tabs.push(tab);
        if let Some(tab) = state.tabs.last_mut().filter(|_| stays_blank) {
            self.announce(tab);
        }
    }

    /// Tells the caller of a tab that it did not open itself.
    pub(super) fn announce(&self, tab: &mut Tab) {
        tab.announced = true;
        self.session
            .publish(Event::TabOpened { tab: tab.id.clone(), url: self.session.redact(tab.url.clone()) });
    }

    fn set_up(self: &Arc<Self>, channel: &Channel, is_tab: bool, is_fenced: bool) {
        channel.post(page::EnableParams::default());
        self.learn_frames(channel);
        channel.post(runtime::EnableParams::default());
        channel.post(log::EnableParams::default());
        // We never read a response's body, so Chromium need not keep them.
        let unbuffered = network::EnableParams {
            max_total_buffer_size: Some(0),
            max_post_data_size: Some(1),
            ..Default::default()
        };
        channel.post(unbuffered);
        self.cut_off_sockets(channel);
        for (source, world_name) in
            [(&self.scripts.hook, None), (&self.scripts.isolated, Some(self.scripts.token.clone()))]
        {
            let script = page::AddScriptToEvaluateOnNewDocumentParams::new(source);
            channel.post(page::AddScriptToEvaluateOnNewDocumentParams {
                world_name,
                run_immediately: Some(true),
                ..script
            });
        }
        // Chromium pauses a worker whatever the filter says, so we must attach to let it run.
        channel.post(auto_attach(&["iframe", "worker", "worklet"]));
        if is_fenced {
            channel.post(network::SetBypassServiceWorkerParams::new(true));
        }
        if !self.is_shared() {
            channel.post(page::SetInterceptFileChooserDialogParams::new(true));
        }
        if is_tab {
            channel.post(emulation::SetFocusEmulationEnabledParams::new(true));
        }
        if is_tab && !self.is_shared() {
            let crate::Viewport { width, height } = self.session.options.viewport;
            // A headless screen is 800 by 600, which pages that measure it would take for a tablet's.
            channel.post(emulation::SetDeviceMetricsOverrideParams {
                screen_width: Some(width.into()),
                screen_height: Some(height.into()),
                ..emulation::SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)
            });
        }
        channel.post(runtime::RunIfWaitingForDebuggerParams::default());
    }

    fn remove_tab(&self, state: &mut State, target: &str) -> Option<()> {
        let tab = state.tabs.remove(state.tabs.iter().position(|tab| tab.target == target)?);
        state.frames.retain(|_, frame| frame.tab != target);
        state.sessions.retain(|_, root| state.frames.contains_key(root));
        if state.active.as_deref() == Some(target) {
            // The user's own tabs become ours to act on only by `switch`.
            let opener = tab.opener.as_ref().and_then(|opener| state.tab(opener));
            let next = opener.or_else(|| state.tabs.iter().rfind(|tab| tab.ours || !self.is_shared()));
            next.inspect(|tab| tab.channel.post(page::BringToFrontParams::default()));
            state.active = next.map(|tab| tab.target.clone());
        }
        if tab.announced && !tab.crashed && !state.closed {
            self.session.publish(Event::TabClosed { tab: tab.id });
        }
        Some(())
    }
}
