//! Action declarations, validation and results for Tabwright. No browser and no WebAssembly.

mod failure;
mod origin;

pub use failure::{Code, Failure};
pub use origin::{OriginPattern, PatternError};
