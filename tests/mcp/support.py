"""The test plugin, and the two transports of `tabwright mcp` with no SDK in between."""

import http.client
import itertools
import json
import queue
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tests.sandbox.rig import build_guest
from tests.support import BINARY, ROOT, environment

TOKEN, OTHER_TOKEN = "first-0123456789abcdef", "second-0123456789abcdef"
META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@cache
def desk(features: str = "") -> Path:
    """Builds the plugin in `desk/`."""
    built = build_guest(Path(__file__).parent / "desk", f"--features={features}")
    return Path(shutil.copy(built, ROOT / f"target/guests/desk{features}.wasm"))


def text(result: dict[str, Any]) -> str:
    return "\n".join(block["text"] for block in result["content"] if block["type"] == "text")


class Stdio:
    """`tabwright mcp ARGS`, after the handshake. `notices` holds the notifications read so far."""

    def __init__(self, *args: str | Path, home: Path, env: dict[str, str] | None = None, version: str = "") -> None:
        self.log = home / "mcp.log"
        with self.log.open("w") as log:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(
                [BINARY, "mcp", *args], stdin=pipe, stdout=pipe, stderr=log, env=environment(home, env), text=True
            )
        self.notices: list[dict[str, Any]] = []
        self.replies: dict[int, dict[str, Any]] = {}
        self._ids = itertools.count(1)
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=lambda: [*map(self._lines.put, self.process.stdout or [])], daemon=True).start()
        self.hello = self.ask("initialize", {**HELLO, "protocolVersion": version or HELLO["protocolVersion"]})["result"]
        self.tell("notifications/initialized")

    def tell(self, method: str, params: object = None, **more: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **more}
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def start(self, method: str, params: object = None) -> int:
        self.tell(method, params, id=(number := next(self._ids)))
        return number

    def read(self) -> None:
        message = json.loads(self._lines.get(timeout=90))
        print(f"<< {message!s:.1500}")
        if "method" in message:
            self.notices.append(message)
        else:
            self.replies[message.get("id")] = message

    def wait(self, number: int) -> dict[str, Any]:
        while number not in self.replies:
            self.read()
        return self.replies[number]

    def ask(self, method: str, params: object = None) -> dict[str, Any]:
        return self.wait(self.start(method, params))

    def call(self, name: str, /, **arguments: object) -> Any:
        return self.ask("tools/call", {"name": name, "arguments": arguments})["result"]

    def tools(self) -> dict[str, Any]:
        return {tool["name"]: tool for tool in self.ask("tools/list")["result"]["tools"]}

    def __enter__(self) -> "Stdio":
        return self

    def __exit__(self, *_: object) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()


@contextmanager
def http_server(*args: str | Path, home: Path, tokens: str = f"{TOKEN},{OTHER_TOKEN}") -> Iterator[tuple[str, str]]:
    """Runs `tabwright mcp --http` on a free port. Yields its URL and the line that announced it."""
    env = environment(home, {"TABWRIGHT_MCP_TOKENS": tokens} if tokens else {})
    with subprocess.Popen([BINARY, "mcp", "--http", "0", *args], stderr=subprocess.PIPE, env=env, text=True) as process:
        try:
            line = next(line for line in process.stderr or [] if "/mcp" in line)
            yield re.findall(r"http://\S+/mcp", line)[0], line
        finally:
            process.terminate()
            process.communicate(timeout=60)


def send(
    url: str, token: str | None, tool: str = "find_actions", /, headers: dict[str, str] | None = None, **arguments: Any
) -> http.client.HTTPConnection:
    """Starts one stateless call, and returns its connection. No arguments are sent as `null`, as Go sends them."""
    params = {"name": tool, "arguments": arguments or None, "_meta": META}
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": "tools/call",
        "Mcp-Name": tool,
        **({"Authorization": f"Bearer {token}"} if token is not None else {}),
        **(headers or {}),
    }
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=90)
    connection.request(
        "POST", "/mcp", json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}), headers
    )
    return connection


def call(url: str, token: str, tool: str, /, **arguments: Any) -> str:
    with closing(send(url, token, tool, **arguments)) as connection:
        return text(json.loads(re.findall(r"\{.*\}", connection.getresponse().read().decode())[-1])["result"])
