"""agent-browser, through the native binary of its command line, one `batch` a step."""

import os
import platform
import shlex
import subprocess
from collections.abc import Mapping
from contextlib import suppress

import psutil

from ..channel import STEP_LIMIT, Failed, end
from ..lab import Lab
from .tool import Tool

VERSION = "0.41.2"


class AgentBrowser(Tool):
    title = f"agent-browser {VERSION}"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        machine = "x64" if platform.machine() == "x86_64" else "arm64"
        modules = lab.npm("agent-browser", f"agent-browser@{VERSION}")
        self._binary = modules / f"agent-browser/bin/agent-browser-linux-{machine}"
        self._binary.chmod(0o755)

    def start(self) -> None:
        self._folder = self.lab.scratch()
        self._env = {
            **os.environ,
            "HOME": str(self._folder),
            "AGENT_BROWSER_SOCKET_DIR": str(self._folder),
            "AGENT_BROWSER_EXECUTABLE_PATH": str(self.lab.browser),
            "AGENT_BROWSER_NO_VERSION_CHECK": "1",
        }

    def navigate(self, url: str) -> str:
        return self._step(["open", url])

    def snapshot(self) -> str:
        return self._step()

    def click(self, ref: str) -> str:
        return self._step(["click", f"@{ref}"])

    def type(self, ref: str, text: str) -> str:
        return self._step(["fill", f"@{ref}", text])

    def select(self, ref: str, label: str) -> str:
        return self._step(["select", f"@{ref}", label])

    def scroll(self, pixels: int) -> str:
        return self._step(["scroll", "down", str(pixels)])

    def submit(self, fields: Mapping[str, str], button: str) -> str:
        return self._step(*(["fill", f"@{ref}", text] for ref, text in fields.items()), ["click", f"@{button}"])

    def process(self) -> psutil.Process:
        """Its daemon, which the first command started."""
        return psutil.Process(int((self._folder / "default.pid").read_text()))

    def close(self) -> None:
        with suppress(FileNotFoundError, psutil.NoSuchProcess):
            daemon = self.process()
            daemon.terminate()
            end(daemon, grace=1)

    def _step(self, *commands: list[str]) -> str:
        batch = [str(self._binary), "batch", "--bail", *map(shlex.join, commands), "snapshot"]
        try:
            done = subprocess.run(batch, env=self._env, cwd=self._folder, capture_output=True, timeout=STEP_LIMIT)
        except subprocess.TimeoutExpired:
            raise TimeoutError from None
        if done.returncode:
            raise Failed(done.stderr.decode())
        return done.stdout.decode()
