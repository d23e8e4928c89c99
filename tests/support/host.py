"""Runs the `tabwright` binary: once, or as a host that answers steps line by line."""

import json
import os
import queue
import re
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .outline import Outline

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("TABWRIGHT_BIN", ROOT / "target/debug/tabwright")).resolve()

# Above every deadline of the host, so that it only catches a hang.
READ_TIMEOUT = 90


def environment(home: Path, extra: Mapping[str, str] | None = None) -> dict[str, str]:
    return {**os.environ, "TABWRIGHT_HOME": str(home), **(extra or {})}


def tabwright(
    *args: str | Path,
    home: Path,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    timeout: float = 300,
) -> subprocess.CompletedProcess[str]:
    """Runs one command to its end, whatever its exit status."""
    return subprocess.run(
        [BINARY, *args],
        input=stdin,
        env=environment(home, env),
        cwd=cwd,
        timeout=timeout,
        capture_output=True,
        encoding="utf-8",
    )


class Result(dict[str, Any]):
    """The JSON reply to one step."""

    @property
    def content(self) -> str:
        return str(self.get("extracted_content", ""))

    @property
    def view(self) -> str:
        """What the step shows of the page: a snapshot or a diff."""
        return str(self.get("snapshot") or self.get("diff") or "")

    @property
    def text(self) -> str:
        """The whole reply, to assert what it does or does not mention."""
        return json.dumps(self, ensure_ascii=False)

    def events(self, kind: str) -> list[dict[str, Any]]:
        return [event for event in self.get("events", []) if event["event"] == kind]


class Host:
    """A running `tabwright run ARGS`."""

    def __init__(
        self, *args: str | Path, home: Path, env: Mapping[str, str] | None = None, cwd: Path | None = None
    ) -> None:
        self.home = home
        self._stderr = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (read after `close` too)
        self.process = subprocess.Popen(
            [BINARY, "run", *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=environment(home, env),
            cwd=cwd,
            encoding="utf-8",
        )
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._read_lines, daemon=True).start()

    def write(self, step: object) -> None:
        """Sends a step without waiting for its reply. A string is sent as it is."""
        print(step if isinstance(step, str) else json.dumps(step), file=self.process.stdin, flush=True)

    def read(self, timeout: float = READ_TIMEOUT) -> Result:
        try:
            line = self._lines.get(timeout=timeout)
        except queue.Empty:
            self.process.kill()
            self.process.wait()
            raise AssertionError(f"no reply within {timeout} s\n{self.stderr}") from None
        assert line, f"the host exited with {self.process.wait()}\n{self.stderr}"
        return Result(json.loads(line))

    def send(self, step: object) -> Result:
        """One step in any spelling, and its reply. Pytest shows both when a test fails."""
        self.write(step)
        result = self.read()
        print(f">> {step!s:.500}\n<< {result.text:.3000}")
        return result

    def attempt(self, action: str, /, **params: object) -> Result:
        return self.send({action: params})

    def do(self, action: str, /, **params: object) -> Result:
        """A step that must succeed."""
        result = self.attempt(action, **params)
        assert "error" not in result, f"{action} failed: {result.text}"
        return result

    def fails(self, action: str, /, **params: object) -> Result:
        """A step that must fail."""
        result = self.attempt(action, **params)
        assert "error" in result, f"{action} should have failed: {result.text:.3000}"
        return result

    def snapshot(self, **params: object) -> Outline:
        return Outline(self.do("snapshot", **params).content)

    def js(self, expression: str) -> Any:
        """The value of an expression in the page's own world. Needs `--enable evaluate`."""
        code = f"(async () => JSON.stringify([await ({expression})]))()"
        return json.loads(self.do("evaluate", code=code).content)[0]

    def tabs(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"\bt\d+\b", self.do("tabs").content)))

    def reset(self) -> None:
        """Leaves one new blank tab."""
        self.attempt("dialog", accept=False)
        fresh = self.do("navigate", url="about:blank", new_tab=True)["tab"]
        for tab in self.tabs():
            if tab != fresh:
                self.do("close", tab_id=tab)

    @property
    def stderr(self) -> str:
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace")

    def close(self) -> int:
        """Closes standard input and returns the exit status."""
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        try:
            return self.process.wait(READ_TIMEOUT)
        finally:
            self.process.kill()

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_lines(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put("")
