//! Frames, their documents and their navigations.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::page::GetFrameTreeParams;
use chromiumoxide::cdp::js_protocol::runtime;
use serde::Deserialize;
use tokio::time::Instant;

use super::state::{Frame, Navigation, State, World};
use super::{Document, Live};
use crate::Event;
use crate::cdp::{Channel, Notice};

/// A page can put megabytes into its URL, which every result repeats.
const LONGEST_URL: usize = 4_000;

/// The fields of the `Page` and `Network` events that are followed here.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Fields {
    frame_id: String,
    parent_frame_id: Option<String>,
    loader_id: String,
    request_id: String,
    url: String,
    reason: String,
    disposition: String,
    navigation_type: String,
    r#type: String,
    error_text: String,
    response: Status,
    frame: FrameInfo,
}

#[derive(Default, Deserialize)]
struct Status {
    status: u16,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct FrameInfo {
    id: String,
    parent_id: Option<String>,
    url: String,
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameTree {
    frame: FrameInfo,
    #[serde(default)]
    child_frames: Vec<FrameTree>,
}

#[derive(Deserialize)]
struct ContextCreated {
    context: Context,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    id: i64,
    unique_id: String,
    origin: String,
    name: String,
    aux_data: ContextOwner,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextOwner {
    frame_id: String,
    is_default: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextDestroyed {
    execution_context_unique_id: String,
}

impl State {
    fn frame_on(&mut self, channel: &Channel, id: &str) -> Option<&mut Frame> {
        let tab = self.tab_on(channel)?.target.clone();
        Some(self.frames.entry(id.to_owned()).or_insert_with(|| Frame { tab, ..Frame::default() }))
    }

    fn forget_worlds_if(&mut self, is_gone: impl Fn(&World) -> bool) {
        for frame in self.frames.values_mut() {
            let main = frame.main_world.take_if(|(world, _)| is_gone(world));
            let own = frame.own_world.take_if(|world| is_gone(world));
            if main.is_some() || own.is_some() {
                frame.document = None;
            }
        }
    }

    pub(super) fn forget_worlds(&mut self, channel: &Channel) {
        self.forget_worlds_if(|world| world.channel.session == channel.session);
    }

    fn learn_tree(&mut self, channel: &Channel, tree: FrameTree) {
        if let Some(frame) = self.frame_on(channel, &tree.frame.id) {
            frame.parent = frame.parent.take().or(tree.frame.parent_id);
        }
        for child in tree.child_frames {
            self.learn_tree(channel, child);
        }
    }

    /// Ends the navigation of a frame if it is the one meant.
    fn end_navigation(&mut self, frame: &str, is_meant: impl Fn(&Navigation) -> bool) -> Option<Navigation> {
        self.frames.get_mut(frame)?.navigation.take_if(|navigation| is_meant(navigation))
    }
}

impl Live {
    /// No event tells of the frames that a page had before we attached.
    pub(super) fn learn_frames(self: &Arc<Self>, channel: &Channel) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Answer {
            frame_tree: FrameTree,
        }
        if self.session.options.attach.is_none() {
            return;
        }
        let (live, channel, reply) =
            (Arc::downgrade(self), channel.clone(), channel.send_for(GetFrameTreeParams::default()));
        tokio::spawn(async move {
            if let (Ok(Answer { frame_tree }), Some(live)) = (reply.await, live.upgrade()) {
                live.state().learn_tree(&channel, frame_tree);
            }
        });
    }

    pub(super) fn on_frame_event(self: &Arc<Self>, state: &mut State, notice: &Notice) -> Option<()> {
        let channel = &notice.channel;
        let fields = || notice.read::<Fields>();
        match notice.method {
            "Runtime.executionContextCreated" => {
                self.on_context(state, channel, notice.read::<ContextCreated>()?.context)?
            }
            "Runtime.executionContextDestroyed" => {
                let gone = notice.read::<ContextDestroyed>()?.execution_context_unique_id;
                state.forget_worlds_if(|world| world.unique_id == gone);
            }
            "Runtime.executionContextsCleared" => state.forget_worlds(channel),
            "Page.frameAttached" => {
                let event = fields()?;
                state.frame_on(channel, &event.frame_id)?.parent = event.parent_frame_id;
            }
            "Page.frameDetached" => {
                // A frame that is swapped lives on in another process.
                let event = fields().filter(|event| event.reason != "swap")?;
                state.remove_frames_under(&event.frame_id);
                state.frames.remove(&event.frame_id);
            }
            "Page.frameRequestedNavigation" => match fields()? {
                event if event.disposition == "currentTab" => {
                    state
                        .frames
                        .get_mut(&event.frame_id)?
                        .navigation
                        .get_or_insert(Navigation::Requested(Instant::now()));
                }
                event if event.disposition == "download" => {}
                event => state.tab_on(channel)?.window_request = Some((Instant::now(), event.url)),
            },
            "Page.frameStartedNavigating" => {
                let Fields { frame_id, loader_id: loader, navigation_type, .. } = fields()?;
                let same_document = navigation_type.to_lowercase().ends_with("samedocument");
                let started =
                    Navigation::Started { at: Instant::now(), loader, same_document, on_network: false };
                state.frame_on(channel, &frame_id)?.navigation = Some(started);
                state.tab_mut(&frame_id).filter(|_| navigation_type.starts_with("reload"))?.reloaded =
                    Some(Instant::now());
            }
            "Page.frameNavigated" => {
                let event = fields()?;
                match event.r#type.as_str() {
                    "BackForwardCacheRestore" => self.on_restore(state, channel, &event.frame.id),
                    _ => state.remove_frames_under(&event.frame.id),
                }
                self.on_commit(state, channel, event.frame)?;
            }
            "Page.navigatedWithinDocument" => {
                let event = fields()?;
                state.end_navigation(&event.frame_id, |each| {
                    !matches!(each, Navigation::Started { same_document: false, .. })
                });
                self.on_url(state, &event.frame_id, event.url)?;
            }
            // This may also be the end of the load before, so it says nothing of a request that is under way.
            "Page.frameStoppedLoading" => {
                state.end_navigation(&fields()?.frame_id, |each| {
                    matches!(each, Navigation::Started { on_network: false, .. })
                });
            }
            // The load has waited for the scripts so far, but not for what they import.
            "Page.loadEventFired" => {
                state.tab_on(channel).filter(|tab| tab.scripts.is_empty())?.last_script = None
            }
            "Network.requestWillBeSent" => {
                let event = fields()?;
                // A worker's script has no loader, and its end is told only to the worker.
                if matches!(event.r#type.as_str(), "Script" | "Stylesheet") && !event.loader_id.is_empty() {
                    let tab = state.tab_on(channel)?;
                    tab.scripts.insert(event.request_id, *tab.last_script.insert(Instant::now()));
                } else if let Some(Navigation::Started { loader, on_network, .. }) =
                    &mut state.frames.get_mut(&event.frame_id)?.navigation
                {
                    *on_network |= *loader == event.request_id;
                }
            }
            "Network.responseReceived" => {
                let event = fields().filter(|event| event.r#type == "Document")?;
                state.tab_mut(&event.frame_id)?.status = Some(event.response.status);
            }
            "Network.loadingFinished" | "Network.loadingFailed" => on_request_end(state, channel, fields()?)?,
            _ => {}
        }
        Some(())
    }

    fn on_context(&self, state: &mut State, channel: &Channel, context: Context) -> Option<()> {
        let Context { id, unique_id, origin, name, aux_data: owner } = context;
        let frame = state.frame_on(channel, &owner.frame_id)?;
        let world = World { channel: channel.clone(), id, unique_id };
        match owner.is_default {
            true => frame.main_world = Some((world, origin.parse().ok())),
            false if name == self.scripts.token => frame.own_world = Some(world),
            false => return None,
        }
        // The two come in either order, and the other may still be that of the process before.
        let worlds = frame.main_world.clone().zip(frame.own_world.clone());
        let worlds = worlds.filter(|((main, _), own)| main.channel.session == own.channel.session);
        frame.document = worlds.map(|((main_world, origin), own_world)| {
            Arc::new(Document::new(owner.frame_id, frame.tab.clone(), origin, main_world, own_world))
        });
        Some(())
    }

    /// Only a browser that we attached to has a back-forward cache. A page from it does not report its worlds
    /// again, and its frames in other processes have attached by now.
    fn on_restore(self: &Arc<Self>, state: &mut State, channel: &Channel, tab: &str) {
        state.forget_worlds(channel);
        let is_attached = |id: &String| state.sessions.values().any(|root| root == id);
        state.frames.retain(|id, frame| frame.tab != tab || frame.main_world.is_some() || is_attached(id));
        channel.post(runtime::DisableParams::default());
        channel.post(runtime::EnableParams::default());
        self.learn_frames(channel);
    }

    fn on_commit(&self, state: &mut State, channel: &Channel, info: FrameInfo) -> Option<()> {
        let frame = state.frame_on(channel, &info.id)?;
        (frame.navigation, frame.arrived) = (None, Some(Instant::now()));
        frame.parent = info.parent_id.or(frame.parent.take());
        let tab = state.tab_mut(&info.id)?;
        tab.committed = true;
        tab.scripts.clear();
        if !info.url.starts_with("http") && info.unreachable_url.is_none() {
            tab.status = None;
        }
        self.on_url(state, &info.id, info.unreachable_url.unwrap_or(info.url + &info.url_fragment))
    }

    fn on_url(&self, state: &mut State, frame: &str, mut url: String) -> Option<()> {
        if url.len() > LONGEST_URL {
            url.replace_range(url.floor_char_boundary(LONGEST_URL).., "…");
        }
        let tab = state.tab_mut(frame)?;
        if tab.url == url && (tab.announced || url == "about:blank") {
            return None;
        }
        (tab.url, tab.moved) = (url, Some(Instant::now()));
        if tab.announced {
            self.session
                .publish(Event::Navigated { tab: tab.id.clone(), url: self.session.redact(tab.url.clone()) });
        } else {
            self.announce(tab);
        }
        Some(())
    }
}

fn on_request_end(state: &mut State, channel: &Channel, event: Fields) -> Option<()> {
    state.tab_on(channel)?.scripts.remove(&event.request_id);
    if event.r#type != "Document" {
        return Some(());
    }
    let is_it = |navigation: &Navigation| matches!(navigation, Navigation::Started { loader, .. } if *loader == event.request_id);
    let found = state.frames.iter().find(|(_, frame)| frame.navigation.as_ref().is_some_and(is_it));
    // A new tab's first navigation may have begun before we were told of navigations.
    let unseen = || state.root_of(channel).filter(|root| state.tab(root).is_some_and(|tab| !tab.committed));
    let frame = found.map(|(id, _)| id).or_else(unseen)?.clone();
    // Any other error goes on to commit an error page.
    if event.error_text == "net::ERR_ABORTED" {
        state.end_navigation(&frame, |_| true);
        state.frames.get_mut(&frame)?.aborted = Some(Instant::now());
    } else {
        state.tab_mut(&frame)?.load_error = Some((Instant::now(), event.error_text));
    }
    Some(())
}
