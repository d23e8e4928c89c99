"""The ways into Tabwright, each as a function that runs one action and returns its text and its milliseconds."""

import json
import secrets
import socket
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from importlib import import_module
from itertools import count
from typing import Any

from tests.support import BINARY, ROOT, eventually

from .channel import STEP_LIMIT, Channel, Failed
from .lab import Lab, run
from .mcp import VERSION, Client
from .tools import Tabwright

Act = Callable[[str, Mapping[str, object]], tuple[str, float]]
FLAGS = ("--enable", "evaluate")


def timed(call: Callable[[str, Mapping[str, object]], str]) -> Act:
    def act(action: str, params: Mapping[str, object]) -> tuple[str, float]:
        start = time.perf_counter()
        return call(action, params), (time.perf_counter() - start) * 1000

    return act


def over_mcp(client: Client) -> Act:
    return timed(lambda action, params: client.call(action, **params))


def view(result: Mapping[str, Any]) -> str:
    if result.get("error"):
        raise Failed(result["error"])
    return str(result.get("snapshot") or "")


def exchange(channel: Channel, action: str, params: Mapping[str, object]) -> Any:
    channel.send({action: params})
    return channel.receive()


@contextmanager
def run_command(lab: Lab) -> Iterator[Act]:
    with closing(Channel([BINARY, "run", *FLAGS], lab.scratch(), Tabwright(lab).environment())) as channel:
        yield timed(lambda action, params: view(exchange(channel, action, params)))


@contextmanager
def mcp_stdio(lab: Lab) -> Iterator[Act]:
    with closing(Tabwright(lab)) as tool:
        tool.start(*FLAGS)
        yield over_mcp(tool.client)


class Http:
    """MCP's streamable HTTP, on one kept connection."""

    def __init__(self, port: int, token: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=STEP_LIMIT)
        self._ids = count(1)
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": VERSION,
        }
        eventually(self._connect)

    def _connect(self) -> bool:
        with suppress(ConnectionRefusedError):
            self._connection.connect()
        return self._connection.sock is not None

    def _post(self, message: object) -> str:
        self._connection.request("POST", "/mcp", json.dumps(message).encode(), self._headers)
        response = self._connection.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            self._headers["Mcp-Session-Id"] = session
        return response.read().decode()

    def send(self, message: object) -> None:
        self._post(message)

    def call(self, message: Mapping[str, object]) -> Any:
        body = self._post({"id": next(self._ids), **message})
        reply = json.loads([line for line in body.split("\n") if "{" in line][-1].removeprefix("data:"))
        if "error" in reply:
            raise Failed(reply["error"])
        return reply["result"]


@contextmanager
def mcp_http(lab: Lab) -> Iterator[Act]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    env = {**Tabwright(lab).environment(), "TABWRIGHT_MCP_TOKENS": token}
    with closing(Channel([BINARY, "mcp", "--http", str(port), *FLAGS], lab.scratch(), env)):
        yield over_mcp(Client(Http(port, token)))


@contextmanager
def python_client(lab: Lab) -> Iterator[Act]:
    sys.path.append(str(ROOT / "clients/python/src"))
    with import_module("tabwright").Tabwright(*FLAGS, executable=BINARY, env=Tabwright(lab).environment()) as client:
        yield timed(lambda action, params: view(vars(client.call(action, params))))


@contextmanager
def rust_library(lab: Lab) -> Iterator[Act]:
    """An example program times each call from inside. It is built in the profile of the binary."""
    profile = BINARY.parent.name
    run(
        "cargo", "build", "--workspace", "--example=stopwatch", f"--profile={profile.replace('debug', 'dev')}", cwd=ROOT
    )
    command = [ROOT / "target" / profile / "examples/stopwatch"]

    def act(action: str, params: Mapping[str, object]) -> tuple[str, float]:
        milliseconds, result = exchange(channel, action, params)
        return view(result), milliseconds

    with closing(Channel(command, lab.scratch(), Tabwright(lab).environment())) as channel:
        yield act
