"""Builds plugins with the binary, and starts hosts that share one compile cache."""

import functools
import os
from pathlib import Path

from tests.support import ROOT, tabwright

LANGUAGES = ["rust", "python", "js", "go", "c"]
TOOLCHAINS = {
    "CARGO_TARGET_DIR": str(ROOT / "target/guests"),
    "PATH": os.pathsep.join([str(ROOT / "target/go/bin"), os.environ["PATH"]]),
}
# sdk/Makefile builds into the same one.
SHARED_HOME = ROOT / "target/plugin-home"
CACHE = SHARED_HOME / "cache"


def new_home(folder: Path) -> Path:
    CACHE.mkdir(parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    (folder / "cache").symlink_to(CACHE)
    return folder


@functools.cache
def built(folder: str) -> Path:
    project = ROOT / folder
    build = tabwright("plugin", "build", project, home=SHARED_HOME, env=TOOLCHAINS, timeout=900)
    assert build.returncode == 0, build.stderr
    return project / f"{project.name}.wasm"
