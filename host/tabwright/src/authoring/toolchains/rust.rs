use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::Deserialize;
use tabwright_registry::{Code, Failure};

use super::{Project, file_failure, missing, run, tool};

const TARGET: &str = "wasm32-wasip2";
const INSTALL: &str = "get Rust from https://rustup.rs, then run: rustup target add wasm32-wasip2";

/// Cargo's report of a crate that it built. Its settings can put the files anywhere.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

pub(super) fn build(project: &Project, output: &Path) -> Result<(), Failure> {
    let mut rustc = tool(project, "rustc");
    let library =
        run(rustc.args(["--print", "target-libdir", "--target", TARGET]).stdout(Stdio::piped()), INSTALL)?;
    if !Path::new(library.trim()).is_dir() {
        return Err(missing(&format!("Rust's target {TARGET}"), &format!("run: rustup target add {TARGET}")));
    }
    let mut cargo = tool(project, "cargo");
    cargo.args([
        "build",
        "--lib",
        "--release",
        "--target",
        TARGET,
        "--message-format=json-render-diagnostics",
    ]);
    let component = run(cargo.stdout(Stdio::piped()), INSTALL)?
        .lines()
        .filter_map(|line| serde_json::from_str::<Artifact>(line).ok())
        .filter(|artifact| artifact.manifest_path.parent() == Some(&project.folder))
        .flat_map(|artifact| artifact.filenames)
        .find(|file| file.extension() == Some("wasm".as_ref()))
        .ok_or_else(|| {
            Code::Invalid.because("cargo made no .wasm file; set crate-type = [\"cdylib\"] under [lib]")
        })?;
    fs::copy(&component, output).map(drop).map_err(file_failure(output))
}
