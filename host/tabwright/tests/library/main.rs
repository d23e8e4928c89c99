//! The library as its users call it, on a real browser.

// Clippy does not count the helpers of a test binary as tests.
#![allow(clippy::unwrap_used)]

mod actions;
mod reference;
mod sessions;
mod support;
