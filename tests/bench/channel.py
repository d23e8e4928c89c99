"""JSON messages to and from a child process."""

import json
import os
import select
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import psutil

# A step that takes longer is given up, and its tool is started again.
STEP_LIMIT = 20


class Failed(Exception):
    """A tool did not do what it was asked."""


def end(process: psutil.Process, grace: float) -> None:
    """Gives a process of ours some time to exit, then kills what is left of it and its descendants."""
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        psutil.wait_procs([process], timeout=grace)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()


class Channel:
    def __init__(self, command: Sequence[str | Path], folder: Path, env: Mapping[str, str], end: bytes = b"\n") -> None:
        with (folder / "stderr.log").open("ab") as log:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=folder,
                env={**os.environ, **env},
            )
        assert self._child.stdin and self._child.stdout
        self._input, self._output = self._child.stdin, self._child.stdout.fileno()
        self._end = end
        self.limit = STEP_LIMIT
        self._buffer = bytearray()
        self._ids = count(1)
        self.process = psutil.Process(self._child.pid)

    def send(self, message: object) -> None:
        self._input.write(json.dumps(message).encode() + self._end)
        self._input.flush()

    def receive(self) -> Any:
        deadline, searched = time.monotonic() + self.limit, 0
        while (length := self._buffer.find(self._end, searched)) < 0:
            searched = len(self._buffer)
            if not select.select([self._output], [], [], max(0, deadline - time.monotonic()))[0]:
                raise TimeoutError
            if not (chunk := os.read(self._output, 1 << 16)):
                raise Failed("the process exited")
            self._buffer += chunk
        message = json.loads(self._buffer[:length])
        del self._buffer[: length + 1]
        return message

    def ask(self, message: Mapping[str, object]) -> int:
        """Sends a request in the style of JSON-RPC and CDP, and returns its id."""
        self.send({"id": (number := next(self._ids)), **message})
        return number

    def call(self, message: Mapping[str, object]) -> Any:
        number = self.ask(message)
        while (reply := self.receive()).get("id") != number or "method" in reply:
            pass
        if "error" in reply:
            raise Failed(reply["error"])
        return reply["result"]

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self._input.close()
        end(self.process, grace=2)
        self._child.wait()
