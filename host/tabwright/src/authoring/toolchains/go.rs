use std::path::Path;
use std::process::Stdio;

use tabwright_registry::Failure;

use super::{Project, missing, run, tool};

const INSTALL: &str = "get Go 1.24 or later from https://go.dev/dl, or with: conda install -c conda-forge go";

pub(super) fn build(project: &Project, output: &Path) -> Result<(), Failure> {
    // From 1.21 on, Go fetches the release that go.mod names. Older ones report unrelated errors.
    let version = run(tool(project, "go").args(["env", "GOVERSION"]).stdout(Stdio::piped()), INSTALL)?;
    let minor = version.trim().split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
    if minor.is_some_and(|minor| minor < 24) {
        return Err(missing(&format!("a Go newer than {}", version.trim()), INSTALL));
    }
    let mut go = tool(project, "go");
    go.envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0"), ("GOWORK", "off")]);
    go.args(["build", "-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s", "-o"]);
    run(go.arg(output), INSTALL).map(drop)
}
