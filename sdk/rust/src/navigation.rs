//! Moves the active tab, inside the granted origins. Needs `navigate`.

use crate::host::navigation as host;
use crate::{Effects, Failure};

/// Loads a URL, which may be relative to the current page.
pub fn open(url: &str) -> Result<Effects, Failure> {
    Effects::of(host::open(url, None))
}

/// Loads a URL in a new tab, which becomes the active one.
pub fn open_tab(url: &str) -> Result<Effects, Failure> {
    Effects::of(host::open(url, Some(r#"{"new_tab":true}"#)))
}

/// Goes one entry back in the tab's history.
pub fn back() -> Result<Effects, Failure> {
    Effects::of(host::back())
}

/// Goes one entry forward in the tab's history.
pub fn forward() -> Result<Effects, Failure> {
    Effects::of(host::forward())
}

/// Loads the current page again.
pub fn reload() -> Result<Effects, Failure> {
    Effects::of(host::reload())
}

/// Closes the newest tab that this call opened, and makes its opener active again.
pub fn close_tab() -> Result<Effects, Failure> {
    Effects::of(host::close_tab())
}
