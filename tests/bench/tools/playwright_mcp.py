"""Playwright MCP, on standard input and output."""

import re
from collections.abc import Mapping

from ..channel import Channel
from ..lab import Lab
from ..mcp import Client
from .tool import Tool

VERSION = "0.0.88"


class PlaywrightMcp(Tool):
    title = f"Playwright MCP {VERSION}"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._script = lab.npm("playwright", f"@playwright/mcp@{VERSION}") / "@playwright/mcp/cli.js"

    def start(self) -> None:
        self._folder = self.lab.scratch()
        # Its only tool that scrolls is among those for vision.
        flags = ["--headless", "--isolated", "--caps=vision", f"--executable-path={self.lab.browser}"]
        self.channel = Channel(["node", self._script, *flags], self._folder, {"HOME": str(self._folder)})
        self._client = Client(self.channel)

    def navigate(self, url: str) -> str:
        return self._step("browser_navigate", url=url)

    def snapshot(self) -> str:
        return self._client.call("browser_snapshot")

    def click(self, ref: str) -> str:
        return self._step("browser_click", target=ref)

    def type(self, ref: str, text: str) -> str:
        return self._step("browser_type", target=ref, text=text)

    def select(self, ref: str, label: str) -> str:
        return self._step("browser_select_option", target=ref, values=[label])

    def scroll(self, pixels: int) -> str:
        return self._step("browser_mouse_wheel", deltaX=0, deltaY=pixels)

    def submit(self, fields: Mapping[str, str], button: str) -> str:
        entries = [{"name": ref, "type": "textbox", "target": ref, "value": text} for ref, text in fields.items()]
        self._client.call("browser_fill_form", fields=entries)
        return self.click(button)

    def _step(self, tool: str, **arguments: object) -> str:
        """Some tools leave a snapshot in a file, and the rest take none."""
        link = re.search(r"\[Snapshot\]\((.+?)\)", self._client.call(tool, **arguments))
        return (self._folder / link[1]).read_text() if link else self.snapshot()
