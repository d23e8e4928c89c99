//! Every bound on a plugin, in one place.

use std::time::Duration;

use tabwright_registry::{Code, Failure};

const MB: usize = 1 << 20;

/// The size of a plugin's file.
pub const FILE_BYTES: usize = 64 * MB;
/// The memory of one call, unless the operator sets another.
pub const MEMORY_BYTES: usize = 256 * MB;
/// The time of an action that asks for none.
pub const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// The most time that an action can ask for, unless the operator sets another.
pub const MAX_TIME: Duration = Duration::from_secs(300);

pub(crate) const DESCRIBE_TIME: Duration = Duration::from_secs(5);
pub(crate) const STACK_BYTES: usize = MB;
pub(crate) const TABLE_ELEMENTS: usize = 200_000;
pub(crate) const HANDLES: usize = 10_000;
pub(crate) const RANDOM_BYTES: u64 = MB as u64;
/// Calls that run at once in one process. Further ones wait their turn.
pub(crate) const CONCURRENT_CALLS: u32 = 32;

pub(crate) const HOST_CALLS: u32 = 100_000;
pub(crate) const DENIALS: u32 = 100;
/// What one host call, or the final return, can copy out of the guest.
pub(crate) const TRANSFER_BYTES: usize = 64 * MB;
/// A target, URL, key or `options` object.
pub(crate) const ARGUMENT_BYTES: usize = 64 << 10;
/// Typed text, or a script and its argument.
pub(crate) const TEXT_BYTES: usize = MB;
pub(crate) const LIST_ITEMS: usize = 1_000;
pub(crate) const BODY_BYTES: usize = 32 * MB;
pub(crate) const REDIRECTS: usize = 10;

pub(crate) const OUTPUT_BYTES: usize = 8 * MB;
pub(crate) const MESSAGE_CHARS: usize = 4_000;
pub(crate) const LOG_BYTES: usize = 16 << 10;

pub(crate) const MANIFEST_BYTES: usize = MB;
pub(crate) const ACTIONS: usize = 100;
pub(crate) const PERMISSIONS: usize = 64;
pub(crate) const DESCRIPTION_CHARS: usize = 2_000;
pub(crate) const SCHEMA_BYTES: usize = 64 << 10;

pub(crate) const STORAGE_BYTES: usize = 16 * MB;
pub(crate) const FILES_BYTES: usize = 256 * MB;
pub(crate) const FOLDER_ENTRIES: usize = 10_000;
pub(crate) const KEY_BYTES: usize = 2_048;
pub(crate) const CACHE_BYTES: u64 = 2 << 30;

/// Refuses `size` bytes of `what` past `limit`.
pub fn check_size(what: &str, size: usize, limit: usize) -> Result<(), Failure> {
    if size > limit { Err(too_large(what, limit)) } else { Ok(()) }
}

pub(crate) fn too_large(what: &str, limit: usize) -> Failure {
    let limit = if limit >= MB { format!("{} MB", limit / MB) } else { format!("{} kB", limit >> 10) };
    Code::Limit.because(format!("{what} is over the limit of {limit}"))
}

pub(crate) fn check_count(what: &str, count: usize, limit: usize) -> Result<(), Failure> {
    if count > limit {
        return Err(Code::Limit.because(format!("{count} {what} are over the limit of {limit}")));
    }
    Ok(())
}

/// Counts all the memories of an instance against one budget.
pub(crate) struct Memory {
    used: usize,
    limit: usize,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { used: 0, limit }
    }
}

impl wasmtime::ResourceLimiter for Memory {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(desired - current);
        // A trap that names the limit helps more than the guest's own out-of-memory abort.
        check_size("its memory", self.used, self.limit)?;
        Ok(true)
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= TABLE_ELEMENTS)
    }
}
