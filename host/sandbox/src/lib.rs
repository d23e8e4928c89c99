//! The WebAssembly sandbox that runs Tabwright plugins.
//!
//! [`Program::load`] compiles a component and reads its [`Manifest`] with nothing granted. A
//! [`Grant`] is what the manifest asks for and the operator allows. [`Program::run`] then runs one
//! action in a fresh instance, whose imports are the only way out.

mod access;
pub mod atomic;
mod call;
mod digest;
mod folder;
mod http;
mod imports;
mod json;
pub mod limits;
mod manifest;
mod outcome;
mod policy;
mod program;
mod runtime;

pub use call::{Call, Observer, Setup, Usage};
pub use digest::Digest;
pub use http::Client;
pub use manifest::{ActionManifest, Manifest};
pub use outcome::Outcome;
pub use policy::{Grant, Permission, Place, Settings};
pub use program::Program;
