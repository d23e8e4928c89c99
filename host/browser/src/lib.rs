//! Scoped browser primitives on Chromium for Tabwright.
//!
//! A [`Browser`] is one isolated session. [`Browser::scoped`] gives a [`Driver`], which has every
//! primitive and checks each against its [`Scope`]. What happens comes back as [`Event`]s.
//!
//! Below that, `process` starts Chromium, `cdp` talks to it, `live` keeps track of its tabs and
//! frames, and the script in `page/` does the work inside each document.

mod browser;
mod cdp;
mod driver;
mod event;
mod keys;
mod live;
mod options;
mod process;
mod scope;
mod target;

pub use browser::Browser;
pub use driver::*;
pub use event::{Dialog, Event};
pub use keys::is_chord;
pub use options::{Endpoint, Options, Timeouts, Viewport};
pub use process::find_executable;
pub use scope::{Ability, Grant, Scope};
pub use target::{Condition, Target};

/// What this crate's operations give, or why they did not happen.
pub type Result<T, E = tabwright_registry::Failure> = std::result::Result<T, E>;
