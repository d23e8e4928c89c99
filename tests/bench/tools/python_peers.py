"""The peers that are Python libraries. Each runs in its own environment, under a script in ../workers."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from ..channel import Channel
from ..lab import Lab
from .tool import Tool

WORKERS = Path(__file__).parent.parent / "workers"


class PythonPeer(Tool):
    name: ClassVar[str]
    packages: ClassVar[tuple[str, ...]]
    settings: ClassVar[Mapping[str, str]] = {}

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._python = lab.pip(self.name, *self.packages)

    def start(self) -> None:
        folder = self.lab.scratch()
        command = [self._python, WORKERS / f"{self.name.replace('-', '_')}_worker.py", self.lab.browser]
        self.channel = Channel(command, folder, {"HOME": str(folder), "TMPDIR": str(folder), **self.settings})

    def navigate(self, url: str) -> str:
        return self._step(["navigate", url])

    def snapshot(self) -> str:
        return self._step()

    def click(self, ref: str) -> str:
        return self._step(["click", ref])

    def type(self, ref: str, text: str) -> str:
        return self._step(["type", ref, text])

    def select(self, ref: str, label: str) -> str:
        return self._step(["select", ref, label])

    def scroll(self, pixels: int) -> str:
        return self._step(["scroll", str(pixels)])

    def submit(self, fields: Mapping[str, str], button: str) -> str:
        return self._step(*(["type", ref, text] for ref, text in fields.items()), ["click", button])

    def _step(self, *actions: list[str]) -> str:
        return str(self.channel.call({"actions": actions}))


class BrowserUse(PythonPeer):
    title = "browser-use 0.13.14"
    name = "browser-use"
    packages = ("browser-use==0.13.14",)
    settings = {
        "ANONYMIZED_TELEMETRY": "false",
        "BROWSER_USE_CLOUD_SYNC": "false",
        "BROWSER_USE_VERSION_CHECK": "false",
        "BROWSER_USE_DISABLE_EXTENSIONS": "1",
    }

    def ref(self, observation: str, name: str) -> str:
        """The worker finds the index by the element's id."""
        return name


class Camel(PythonPeer):
    title = "CAMEL 0.2.90"
    name = "camel"
    packages = ("camel-ai==0.2.90", "mcp<2", "playwright", "pillow", "websockets")
