//! The stated limits. Input past one of them is refused at once, with the code `limit`.

use std::fmt::Display;

use tabwright_registry::{Code, Failure};

/// The bytes of one step, as a line of JSON.
pub const STEP_BYTES: usize = 8 << 20;
/// The bytes of a step file, a config file, or a workspace file that an action reads or writes as text.
pub const FILE_BYTES: usize = 64 << 20;
/// How deep the objects and lists of a step nest.
pub const NESTING: usize = 64;
/// The steps of one list.
pub const LIST_STEPS: usize = 1_000;
/// The characters of text in one result. Longer text is cut, and saved whole in the workspace.
pub const RESULT_CHARS: usize = 60_000;
/// The characters of a long text in one result, which leaves room for the line on how to get the rest.
pub const PAGE_CHARS: usize = 56_000;
/// The characters of a result's error and of its memory.
pub const NOTE_CHARS: usize = 8_000;
/// The bytes of a result's `data` and `metadata`, as JSON.
pub const DATA_BYTES: usize = 16 << 20;
/// The events in one result. The last ones are kept.
pub const EVENTS: usize = 50;

/// Refuses a file of so many bytes past the limit.
pub(crate) fn check_file(name: impl Display, bytes: usize) -> Result<(), Failure> {
    if bytes > FILE_BYTES {
        return Err(
            Code::Limit.because(format!("{name} is over the limit of {} for a file", mebibytes(FILE_BYTES)))
        );
    }
    Ok(())
}

pub(crate) fn mebibytes(bytes: usize) -> String {
    format!("{} MiB", bytes >> 20)
}
