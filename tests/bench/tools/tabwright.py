"""Tabwright, through `tabwright mcp`."""

import re
from collections.abc import Mapping
from pathlib import Path

from tests.support import BINARY

from ..channel import Channel
from ..mcp import Client
from .tool import Tool


class Tabwright(Tool):
    title = "Tabwright"

    def environment(self, home: Path | None = None) -> dict[str, str]:
        return {"TABWRIGHT_HOME": str(home or self.lab.scratch()), "TABWRIGHT_BROWSER": str(self.lab.browser)}

    def start(self, *flags: str | Path, home: Path | None = None) -> None:
        self.channel = Channel([BINARY, "mcp", *flags], self.lab.scratch(), self.environment(home))
        self.client = Client(self.channel)

    def navigate(self, url: str) -> str:
        return self.client.call("navigate", url=url)

    def snapshot(self) -> str:
        return self.client.call("snapshot")

    def whole_snapshot(self) -> str:
        parts = [self.client.call("snapshot", scope="page")]
        while more := re.search(r"\bstart\W{1,4}(\d+)", parts[-1][-400:]):
            parts.append(self.client.call("snapshot", scope="page", start=int(more[1])))
        return "".join(parts)

    def click(self, ref: str) -> str:
        return self.client.call("click", target=ref)

    def type(self, ref: str, text: str) -> str:
        return self.client.call("input", target=ref, text=text)

    def select(self, ref: str, label: str) -> str:
        return self.client.call("select_dropdown", target=ref, text=label)

    def scroll(self, pixels: int) -> str:
        return self.client.call("scroll", pixels=pixels)

    def submit(self, fields: Mapping[str, str], button: str) -> str:
        self.client.call("fill_form", fields=[{"target": ref, "value": text} for ref, text in fields.items()])
        return self.click(button)
