use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tabwright_registry::Failure;

use super::{Project, SDK, missing, run, tool};

const INSTALL: &str = "run: sudo apt install clang lld wasi-libc libclang-rt-dev-wasm32; \
                       or set WASI_SDK_PATH to a release of https://github.com/WebAssembly/wasi-sdk";
/// Editors read the same file.
const FLAGS: &str = "compile_flags.txt";

pub(super) fn build(project: &Project, output: &Path) -> Result<(), Failure> {
    let mut clang =
        compiler(project, output).ok_or_else(|| missing("a clang that builds for WASI", INSTALL))?;
    clang.args(["-Os", "-Wall", "-I", SDK, "-Wl,--strip-debug,--stack-first,-z,stack-size=1048576"]);
    for folder in [".", "src", SDK] {
        let files = fs::read_dir(project.folder.join(folder)).into_iter().flatten().flatten();
        let mut sources: Vec<_> = files.map(|file| Path::new(folder).join(file.file_name())).collect();
        sources.retain(|path| path.extension() == Some("c".as_ref()));
        sources.sort();
        clang.args(sources);
    }
    if project.folder.join(FLAGS).exists() {
        clang.arg(format!("@{FLAGS}"));
    }
    run(&mut clang, INSTALL).map(drop)
}

/// The first that can link an empty program. Distributions number their clangs, and package the
/// WASI libraries for each apart.
fn compiler(project: &Project, output: &Path) -> Option<Command> {
    let sdk = env::var_os("WASI_SDK_PATH").map(|sdk| (PathBuf::from(sdk).join("bin/clang"), "wasm32-wasip1"));
    let names = ["clang".into()].into_iter().chain((14..30).rev().map(|version| format!("clang-{version}")));
    let command = |(program, target): &(PathBuf, &str)| {
        let mut clang = tool(project, program);
        clang.args([&format!("--target={target}"), "-mexec-model=reactor", "-o"]).arg(output);
        clang
    };
    let links = |candidate: &_| {
        let mut clang = command(candidate);
        clang
            .args(["-x", "c", "-"])
            .stderr(std::process::Stdio::null())
            .status()
            .is_ok_and(|status| status.success())
    };
    sdk.into_iter().chain(names.map(|name| (name.into(), "wasm32-wasi"))).find(links).as_ref().map(command)
}
