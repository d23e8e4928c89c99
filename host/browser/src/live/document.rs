//! One document of one frame, and the refs of its elements.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use parking_lot::Mutex;
use tokio::time::Instant;

use super::state::MainWorld;

/// Calls name it by its execution context, which no other document ever has. So a call that races a
/// navigation fails, and never runs in the document that came next.
pub(crate) struct Document {
    pub frame: String,
    pub tab: String,
    pub main_world: MainWorld,
    /// Our isolated world in it.
    pub context_id: i64,
    pub unique_id: String,
    pub created: Instant,
    /// Whether a call has gone unanswered.
    pub stalled: AtomicBool,
    /// Whether we looked for shadow roots that no script made.
    pub searched: AtomicBool,
    /// The frames whose elements the page script knows.
    pub linked: Mutex<Vec<String>>,
    /// The ref for each of the page script's own numbers. It only grows, so it is sorted.
    pub refs: Mutex<Vec<u32>>,
}

impl Document {
    pub fn channel(&self) -> &crate::cdp::Channel {
        &self.main_world.channel
    }

    pub fn origin(&self) -> Option<&url::Url> {
        self.main_world.origin.as_ref()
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
