use std::path::Path;

use tabwright_registry::Failure;

use super::{Project, SDK, install_packages, run, tool};

const INSTALL: &str = "get Node.js 20 or later from https://nodejs.org, or with: sudo apt install nodejs npm";

pub(super) fn build(project: &Project, output: &Path) -> Result<(), Failure> {
    let sdk = project.folder.join("node_modules/tabwright-plugin");
    install_packages(project, "package.json", sdk.exists(), || {
        run(tool(project, "npm").args(["install", "--no-audit", "--no-fund", "--loglevel=error"]), INSTALL)
            .map(drop)
    })?;
    run(tool(project, "node").arg(format!("{SDK}/build.js")).arg(project.entry).arg(output), INSTALL)
        .map(drop)
}
