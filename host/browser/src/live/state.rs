//! The tabs and frames of a running browser.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde_json::value::RawValue;
use tabwright_registry::Failure;
use tokio::time::Instant;
use url::Url;

use super::Document;
use super::downloads::Download;
use super::fence::Fence;
use crate::Dialog;
use crate::cdp::Channel;

#[derive(Default)]
pub(crate) struct State {
    pub closed: bool,
    pub tabs: Vec<Tab>,
    /// The target id of the tab that primitives act on.
    pub active: Option<String>,
    /// By frame id. A tab's main frame has the tab's target id.
    pub frames: HashMap<String, Frame>,
    /// The frame at the root of each protocol session.
    pub sessions: HashMap<Arc<str>, String>,
    pub downloads: Vec<Download>,
    /// Whether requests pass through us.
    pub intercepting: bool,
    pub baseline: Option<Baseline>,
    pub early_look: Option<EarlyLook>,
}

pub(crate) struct Tab {
    /// What users call it: `t1`, `t2`.
    pub id: String,
    pub target: String,
    pub channel: Channel,
    pub opener: Option<String>,
    pub opened: Instant,
    /// Opened by us or by one of our tabs, not by the browser's user.
    pub ours: bool,
    /// Whether the caller knows of it.
    pub announced: bool,
    /// Whether it has left the empty document that a new tab starts with.
    pub committed: bool,
    pub crashed: bool,
    pub url: String,
    /// When its URL last changed.
    pub moved: Option<Instant>,
    /// When it last began to reload.
    pub reloaded: Option<Instant>,
    pub status: Option<u16>,
    /// Why its last navigation failed, and when.
    pub load_error: Option<(Instant, String)>,
    /// The dialog that waits, and the frame that opened it.
    pub dialog: Option<(Dialog, String)>,
    pub dialog_closed: Option<Instant>,
    /// When its page last asked for a new tab, and for which URL.
    pub window_request: Option<(Instant, String)>,
    /// Its page's request for files.
    pub chooser: Option<Chooser>,
    /// What a drag that has begun carries.
    pub dragged: Option<serde_json::Value>,
    /// Scripts, and the stylesheets that a lazy route waits for, that are loading, by request id, and when each began.
    pub scripts: HashMap<String, Instant>,
    /// When a script that the page's load did not wait for last began to load.
    pub last_script: Option<Instant>,
    pub fence: Option<Fence>,
    /// What the fence or the allowlist last kept it from, and when.
    pub refusal: Option<(Instant, Failure)>,
    pub console: VecDeque<(String, usize)>,
}

#[derive(Clone, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Chooser {
    pub frame_id: String,
    pub mode: String,
    pub backend_node_id: i64,
}

#[derive(Default)]
pub(crate) struct Frame {
    pub tab: String,
    pub parent: Option<String>,
    pub navigation: Option<Navigation>,
    /// When its last navigation brought a page. The document is reported a moment later.
    pub arrived: Option<Instant>,
    /// When its last navigation was called off, as one is that turns into a download.
    pub aborted: Option<Instant>,
    /// The page's own world, with its origin unless that is opaque.
    pub main_world: Option<(World, Option<Url>)>,
    /// The isolated world that the page script runs in.
    pub own_world: Option<World>,
    pub document: Option<Arc<Document>>,
}

/// A JavaScript execution context.
#[derive(Clone)]
pub(crate) struct World {
    pub channel: Channel,
    pub id: i64,
    pub unique_id: String,
}

#[derive(Clone)]
pub(crate) enum Navigation {
    /// The page asked for it. The browser may never start it.
    Requested(Instant),
    Started {
        at: Instant,
        loader: String,
        same_document: bool,
        on_network: bool,
    },
}

/// The last snapshot that the operator saw, against which the next one is a diff.
pub(crate) struct Baseline {
    pub document: String,
    pub lines: Vec<String>,
    /// Where the page was scrolled to, if the snapshot showed only the viewport.
    pub window: Option<i64>,
}

/// An observation that came with the end of a wait, and so cost no round trip of its own.
pub(crate) struct EarlyLook {
    pub document: Arc<Document>,
    /// The command that brought it, and when.
    pub command: u64,
    pub at: Instant,
    pub outline: Box<RawValue>,
}

impl State {
    pub fn tab(&self, target: &str) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.target == target)
    }

    pub fn tab_mut(&mut self, target: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.target == target)
    }

    pub fn active_tab(&self) -> Option<&Tab> {
        self.tab(self.active.as_ref()?)
    }

    /// The frame at the root of a channel.
    pub fn root_of(&self, channel: &Channel) -> Option<&String> {
        self.sessions.get(channel.session.as_ref()?)
    }

    /// The tab that a channel belongs to.
    pub fn tab_on(&mut self, channel: &Channel) -> Option<&mut Tab> {
        let target = self.frames.get(self.root_of(channel)?)?.tab.clone();
        self.tab_mut(&target)
    }

    pub fn document(&self, frame: &str) -> Option<&Arc<Document>> {
        self.frames.get(frame)?.document.as_ref()
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.frames.values().filter_map(|frame| frame.document.as_ref())
    }

    pub fn is_current(&self, document: &Document) -> bool {
        self.document(&document.frame)
            .is_some_and(|current| current.own_world.unique_id == document.own_world.unique_id)
    }

    /// The document that holds a frame.
    pub fn parent_of(&self, frame: &str) -> Option<&Arc<Document>> {
        self.document(self.frames.get(frame)?.parent.as_ref()?)
    }

    /// Whether a frame is on its way to another document.
    pub fn is_leaving(&self, frame: &str) -> bool {
        let navigation = self.frames.get(frame).and_then(|frame| frame.navigation.as_ref());
        matches!(navigation, Some(Navigation::Started { same_document: false, .. }))
    }

    pub fn remove_frames_under(&mut self, parent: &str) {
        let is_child = |frame: &Frame| frame.parent.as_deref() == Some(parent);
        let children: Vec<String> =
            self.frames.extract_if(|_, frame| is_child(frame)).map(|(id, _)| id).collect();
        for child in children {
            self.remove_frames_under(&child);
        }
    }
}
