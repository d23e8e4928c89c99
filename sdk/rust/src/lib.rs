//! Write a Tabwright plugin in Rust. An action is a typed, documented function:
//!
//! ```
//! use tabwright_plugin::{Result, action, page, plugin};
//!
//! plugin! { name: "hello", permissions: ["origin:current", "read"], actions: [title] }
//!
//! /// Returns the title of the current page.
//! #[action(read_only)]
//! fn title() -> Result<String> {
//!     Ok(page::current()?.title)
//! }
//! ```
//!
//! Each module is one interface of the host, and names the permission that it needs. Calls block
//! until they are done. `println!` and `eprintln!` write to the plugin's log.
//!
//! A *target* names an element: a ref (`e12`), `text=Sign in`, `label=Email`,
//! `role=button[name="Save"]` or a CSS selector.

pub mod context;
mod effects;
mod failure;
pub mod files;
pub mod input;
#[doc(hidden)]
pub mod internal;
pub mod navigation;
pub mod network;
mod outcome;
pub mod page;
pub mod script;
pub mod storage;

pub use effects::Effects;
pub use failure::Failure;
pub use outcome::{Json, Outcome, Output};
pub use serde_json::{Value, json};
/// Makes a function an action. Its doc comment is the description, and its arguments are the
/// parameters. It returns any [`Output`], most often in a [`Result`].
///
/// An argument takes a doc comment, `#[default(VALUE)]`, and any `serde` or `schemars` attribute.
/// An `Option` may be left out. Other types need `Deserialize` and `JsonSchema`.
///
/// | Option | Meaning |
/// |---|---|
/// | `read_only` | It leaves the page as it is. |
/// | `terminates_sequence` | Later steps of the same list are skipped. |
/// | `domains = ["example.com"]` | It is offered on these origins only. |
/// | `start_url = "https://example.com"` | Opened first when the page is outside `domains`. |
/// | `timeout_ms = 60_000` | The time that it asks for. |
pub use tabwright_plugin_macros::action;
/// Declares the plugin, once in a crate.
///
/// | Field | Meaning |
/// |---|---|
/// | `actions: [title, other::rows]` | The [`action`] functions, by the paths where they are defined. |
/// | `permissions: ["read"]` | What it asks the operator for. |
/// | `settings: Settings` | The type that [`context::settings`] reads. |
/// | `name`, `version`, `description` | Those of the Cargo package, unless given. |
pub use tabwright_plugin_macros::plugin;

/// What an action returns. `?` works on any error: a [`Failure`] keeps its code, and the others
/// get the code `failed`.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

use internal::bindings::tabwright::plugin as host;
