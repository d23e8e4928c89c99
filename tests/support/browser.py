"""A browser that the host did not launch, to attach to."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .waiting import eventually

FLAGS = [
    "--headless",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
    "--remote-debugging-port=0",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def running_browser(profile: Path, url: str = "about:blank") -> Iterator[int]:
    """Starts one on `url`, and yields its debugging port."""
    names = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser"]
    program = os.environ.get("TABWRIGHT_BROWSER") or next(filter(None, map(shutil.which, names)))
    port = profile / "DevToolsActivePort"
    with subprocess.Popen([program, *FLAGS, f"--user-data-dir={profile}", url], stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: port.exists() and port.read_text(), timeout=60)
            yield int(port.read_text().split()[0])
        finally:
            process.terminate()
