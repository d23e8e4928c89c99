//! One document of one frame, and the refs of its elements.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use parking_lot::Mutex;
use tokio::time::Instant;
use url::Url;

use super::state::World;
use crate::cdp::Channel;

/// Calls name it by its execution context, which no other document ever has. So a call that races a
/// navigation fails, and never runs in the document that came next.
pub(crate) struct Document {
    pub frame: String,
    pub tab: String,
    origin: Option<Url>,
    pub main_world: World,
    pub own_world: World,
    pub created: Instant,
    /// Whether a call has gone unanswered.
    pub stalled: AtomicBool,
    /// Whether we looked for shadow roots that no script made.
    pub searched: AtomicBool,
    /// The frames whose elements the page script knows.
    pub linked: Mutex<Vec<String>>,
    /// The ref for each of the page script's own numbers. It only grows, so it is sorted.
    refs: Mutex<Vec<u32>>,
}

impl Document {
    pub fn new(frame: String, tab: String, origin: Option<Url>, main_world: World, own_world: World) -> Self {
        let (stalled, searched, linked, refs) = Default::default();
        Self {
            frame,
            tab,
            origin,
            main_world,
            own_world,
            created: Instant::now(),
            stalled,
            searched,
            linked,
            refs,
        }
    }

    pub fn channel(&self) -> &Channel {
        &self.main_world.channel
    }

    /// `None` if it is opaque.
    pub fn origin(&self) -> Option<&Url> {
        self.origin.as_ref()
    }

    pub fn is_top(&self) -> bool {
        self.frame == self.tab
    }

    /// The ref of the element that the page script numbers `id`.
    pub fn reference(&self, id: u32, next_ref: &AtomicU32) -> u32 {
        let mut refs = self.refs.lock();
        while refs.len() <= id as usize {
            refs.push(next_ref.fetch_add(1, Ordering::Relaxed));
        }
        refs[id as usize]
    }

    pub fn id_of(&self, reference: u32) -> Option<u32> {
        self.refs.lock().binary_search(&reference).ok()?.try_into().ok()
    }
}
