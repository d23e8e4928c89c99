//! Action declarations, validation and results for Tabwright. No browser and no WebAssembly.

mod failure;
mod origin;
mod secrets;

pub use failure::{Code, Failure};
pub use origin::{OriginPattern, PatternError};
pub use secrets::{Secret, SecretKind, Secrets, Sink};
