//! The author's loop: `plugin new`, `build` and `test`.

mod bindings;
mod bundle;
mod language;
mod project;
mod testing;
mod toolchains;

use std::io;
use std::path::Path;

use tabwright_registry::{Code, Failure};

pub(crate) use self::language::Language;
pub(crate) use self::project::Project;
pub(crate) use self::testing::{Case, Site};

fn file_failure(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |error| Code::Io.because(format!("{}: {error}", path.display()))
}

/// A fault in the author's code, which is no misuse of the command.
fn build_failure(why: String) -> Failure {
    Code::from("build").because(why)
}
