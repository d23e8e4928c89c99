//! How each language becomes a component: one file a toolchain.

mod c;
mod go;
mod js;
mod python;
mod rust;

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};

use tabwright_registry::{Code, Failure};

use super::project::SDK;
use super::{Language, Project, bindings, build_failure, file_failure};

pub(super) fn build(project: &Project, output: &Path) -> Result<(), Failure> {
    match project.language {
        Language::Rust => rust::build(project, output),
        Language::Python => python::build(project, output),
        Language::Js => js::build(project, output),
        Language::Go => go::build(project, output).and_then(|()| wrap(output)),
        Language::C => c::build(project, output).and_then(|()| wrap(output)),
    }
}

fn wrap(module: &Path) -> Result<(), Failure> {
    let component = bindings::wrap(fs::read(module).map_err(file_failure(module))?)?;
    fs::write(module, component).map_err(file_failure(module))
}

/// A program to run in the project's folder. All that it prints goes to standard error.
fn tool(project: &Project, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(&project.folder).stdin(Stdio::null()).stdout(io::stderr()).stderr(Stdio::inherit());
    command
}

/// Runs it to its end, and returns its output if that is piped. `install` says how to get the program.
fn run(command: &mut Command, install: &str) -> Result<String, Failure> {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
    match command.output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Ok(_) => Err(build_failure(format!("{program} failed; its messages are above"))),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(missing(&program, install)),
        Err(error) => Err(Code::Io.because(format!("cannot run {program}: {error}"))),
    }
}

fn missing(what: &str, install: &str) -> Failure {
    Code::NotFound.because(format!("{what} is not installed; {install}"))
}

/// Installs a project's packages, unless they are `present` and `list` is as it was the last time.
fn install_packages(
    project: &Project,
    list: &str,
    present: bool,
    install: impl FnOnce() -> Result<(), Failure>,
) -> Result<(), Failure> {
    let stamp = project.folder.join(SDK).join("installed");
    let wanted = fs::read(project.folder.join(list)).unwrap_or_default();
    if present && fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    install()?;
    fs::write(&stamp, wanted).map_err(file_failure(&stamp))
}
