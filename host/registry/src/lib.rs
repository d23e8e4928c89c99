//! Action declarations, validation and results for Tabwright. No browser and no WebAssembly.

mod action;
mod dialect;
mod failure;
mod origin;
mod printable;
mod registry;
mod result;
mod schema;
mod secrets;
mod spec;
#[cfg(test)]
mod tests;
mod wording;

pub use action::{Action, Call};
pub use dialect::Dialect;
pub use failure::{Code, Failure};
pub use origin::{OriginPattern, PatternError};
pub use printable::{one_line, printable, visible};
pub use registry::Registry;
pub use result::{ActionResult, Image};
pub use schema::{Parameter, Schema, parameters};
pub use secrets::{Secret, SecretKind, Secrets, Sink};
pub use spec::ActionSpec;
pub use wording::{did_you_mean, quoted, quoted_whole, shortened};
