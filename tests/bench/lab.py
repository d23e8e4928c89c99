"""The folder that keeps the peers, the browser's wrapper and the results between runs."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from tests.support import ROOT


def run(*command: str | Path, cwd: Path | None = None) -> None:
    # Where the system has no Go, scripts/setup puts one here.
    path = f"{ROOT / 'target/go/bin'}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(command, cwd=cwd, env={**os.environ, "PATH": path}, stdout=sys.stderr, check=True)


class Lab:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self._scratch = tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True)

    def scratch(self) -> Path:
        """A new folder, removed when the run ends."""
        return Path(tempfile.mkdtemp(dir=self._scratch.name))

    @cached_property
    def browser(self) -> Path:
        """The one browser that every tool starts. It resolves no name but loopback's."""
        names = ("chromium", "google-chrome", "chromium-browser")
        real = os.environ.get("TABWRIGHT_BROWSER") or next(filter(None, map(shutil.which, names)), None)
        if not real:
            sys.exit("No browser was found. Run scripts/setup, or set TABWRIGHT_BROWSER.")
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        wrapper = self.scratch() / "chromium"
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([real, *flags])} "$@"\n')
        wrapper.chmod(0o755)
        return wrapper

    def once(self, name: str, recipe: str, make: Callable[[Path], object]) -> Path:
        """A folder that `make` fills the first time, and again when `recipe` changes."""
        folder, stamp = self.folder / name, self.folder / f"{name}.made"
        if not stamp.exists() or stamp.read_text() != recipe:
            print(f"Preparing {name}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            stamp.write_text(recipe)
        return folder

    def npm(self, name: str, package: str) -> Path:
        """Returns node_modules."""
        install = ("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", package, "--prefix")
        return self.once(name, package, lambda folder: run(*install, folder)) / "node_modules"

    def pip(self, name: str, *packages: str) -> Path:
        """Returns the Python of a virtual environment that has the packages."""

        def install(folder: Path) -> None:
            run(sys.executable, "-m", "venv", folder)
            run(folder / "bin/pip", "install", "--quiet", *packages)

        return self.once(name, " ".join(packages), install) / "bin/python"

    def debian(self, package: str) -> Path:
        """The package's files, unpacked without root."""

        def unpack(folder: Path) -> None:
            run("apt-get", "download", package, cwd=folder)
            run("dpkg", "--extract", next(folder.glob("*.deb")), folder)

        return self.once(package, package, unpack)
