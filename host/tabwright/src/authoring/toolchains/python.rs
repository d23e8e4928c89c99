use std::path::Path;

use tabwright_registry::Failure;

use super::{Project, SDK, install_packages, run, tool};

const COMPONENTIZE: &str = "componentize-py==0.25.1";
const REQUIREMENTS: &str = "requirements.txt";
const INSTALL: &str = "get Python 3 and its venv module, as with: sudo apt install python3 python3-venv";

pub(super) fn build(project: &Project, output: &Path) -> Result<(), Failure> {
    let venv = project.folder.join(".venv");
    let program = venv.join("bin/componentize-py");
    let componentize = || {
        let mut command = tool(project, &program);
        command.env("VIRTUAL_ENV", &venv).args(["--quiet", "--wit-path", &format!("{SDK}/wit")]);
        command
    };
    // A virtual environment holds its own absolute path, so one that was moved has to be made again.
    let is_moved =
        std::fs::read_to_string(&program).is_ok_and(|script| !script.contains(&*venv.to_string_lossy()));
    install_packages(project, REQUIREMENTS, program.exists() && !is_moved, || {
        if is_moved || !venv.join("bin/pip").exists() {
            let made = run(tool(project, "python3").args(["-m", "venv", "--clear", ".venv"]), INSTALL);
            made.map_err(|failure| {
                failure.code.because(format!("cannot make a virtual environment; {INSTALL}"))
            })?;
        }
        let mut pip = tool(project, venv.join("bin/python"));
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", COMPONENTIZE]);
        if project.folder.join(REQUIREMENTS).exists() {
            pip.args(["--requirement", REQUIREMENTS]);
        }
        run(&mut pip, INSTALL).map(drop)
    })?;
    // Only type checkers read these. The component gets its own.
    if !project.folder.join(SDK).join("wit_world").exists() {
        run(componentize().args(["bindings", SDK]), INSTALL)?;
    }
    let arguments =
        ["componentize", "tabwright_entry", "--python-path", SDK, "--python-path", ".", "--output"];
    run(componentize().args(arguments).arg(output), INSTALL).map(drop)
}
