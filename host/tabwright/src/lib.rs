//! A host that owns a Chromium session and a registry of browser actions for LLM agents.
//!
//! ```no_run
//! # async fn example() -> Result<(), tabwright::Failure> {
//! let host = tabwright::Host::builder().build().await?;
//! let session = host.session();
//! let result = session.call("navigate", serde_json::json!({"url": "https://example.com"})).await;
//! println!("{result}");
//! host.close().await;
//! # Ok(()) }
//! ```

mod actions;
mod agent;
mod atomic;
mod audit;
mod authoring;
#[doc(hidden)]
pub mod cli;
pub mod config;
mod context;
mod host;
pub mod limits;
mod mcp;
mod paging;
pub mod plugins;
mod secrets;
mod session;
mod steps;
mod text;
mod workspace;

pub use actions::Element;
pub use config::Config;
pub use context::{Context, OnProgress, Progress};
pub use host::{Host, HostBuilder};
pub use session::{PageAction, Session, StepResult};
pub use tabwright_browser::{self as browser, Event, Target};
pub use tabwright_registry::{self as registry, ActionResult, ActionSpec, Code, Failure, OriginPattern};
pub use workspace::Workspace;

/// An action of this host: built-in, native, or from a plugin.
pub type Action = registry::Action<Context>;
/// The actions of a host.
pub type Registry = registry::Registry<Context>;
