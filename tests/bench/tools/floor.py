"""Bare CDP over a pipe: no checks, no settling, and `innerText` for an observation."""

import json
from collections.abc import Mapping
from typing import Any

from ..channel import Channel, Failed
from .tool import Tool

FLAGS = """--headless --remote-debugging-pipe --no-first-run --no-startup-window --disable-background-networking
--disable-component-update --disable-extensions --disable-sync --window-size=1280,860 --user-data-dir=profile""".split()  # noqa: SIM905


class Floor(Tool):
    title = "Bare CDP"

    def start(self) -> None:
        # Chromium speaks on descriptors 3 and 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", str(self.lab.browser), *FLAGS]
        self.channel = Channel(command, self.lab.scratch(), {}, end=b"\0")
        self._session: dict[str, str] = {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **target, flatten=True)
        self._call("Page.enable")

    def navigate(self, url: str) -> str:
        self._send("Page.navigate", url=url)
        return self._loaded()

    def snapshot(self) -> str:
        return str(self.evaluate("document.body.innerText"))

    def click(self, ref: str) -> str:
        self._call("Input.dispatchMouseEvent", **self._press(ref))
        return self.snapshot()

    def follow(self, ref: str) -> str:
        self._send("Input.dispatchMouseEvent", **self._press(ref))
        return self._loaded()

    def type(self, ref: str, text: str) -> str:
        self._insert(ref, text)
        return self.snapshot()

    def select(self, ref: str, label: str) -> str:
        self.evaluate(f"{ref}.value = {json.dumps(label)}; {ref}.dispatchEvent(new Event('change', {{bubbles: true}}))")
        return self.snapshot()

    def scroll(self, pixels: int) -> str:
        self.evaluate(f"scrollBy(0, {pixels})")
        return self.snapshot()

    def submit(self, fields: Mapping[str, str], button: str) -> str:
        for ref, text in fields.items():
            self._insert(ref, text)
        return self.follow(button)

    def ref(self, observation: str, name: str) -> str:
        return name

    def evaluate(self, expression: str) -> Any:
        reply = self._call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise Failed(reply["result"])
        return reply["result"].get("value")

    def _press(self, ref: str) -> dict[str, object]:
        """Moves and presses without waiting, and returns the release."""
        x, y = self.evaluate(f"(r => [r.x + r.width / 2, r.y + r.height / 2])({ref}.getBoundingClientRect())")
        button = {"x": x, "y": y, "button": "left", "clickCount": 1}
        self._send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        self._send("Input.dispatchMouseEvent", type="mousePressed", **button)
        return {"type": "mouseReleased", **button}

    def _insert(self, ref: str, text: str) -> None:
        self.evaluate(f"{ref}.focus(); {ref}.select()")
        self._call("Input.insertText", text=text)

    def _loaded(self) -> str:
        for event in ("Page.frameNavigated", "Page.loadEventFired"):
            while self.channel.receive().get("method") != event:
                pass
        return self.snapshot()

    def _send(self, method: str, **params: object) -> None:
        self.channel.ask({"method": method, "params": params, **self._session})

    def _call(self, method: str, **params: object) -> Any:
        return self.channel.call({"method": method, "params": params, **self._session})
