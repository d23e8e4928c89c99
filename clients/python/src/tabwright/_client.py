"""The blocking client: one `tabwright run` process, one JSON line each way."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal, Self, cast

from ._results import ActionError, HostError, Reply, Result

Format = Literal["json-schema", "openai", "anthropic", "gemini"]
Argument = str | os.PathLike[str]

_CLOSE_SECONDS = 10


class Tabwright:
    """One browser session. Calls from several threads run one at a time.

    `options` are those of `tabwright run`, such as `"--headed"` or `"--plugin", path, "--approve"`.
    `env` is added to this process's environment.
    """

    def __init__(
        self, *options: Argument, executable: Argument = "tabwright", env: Mapping[str, str] | None = None
    ) -> None:
        self._executable = executable
        self._options = options
        self._env = {**os.environ, **(env or {})}
        self._lock = threading.Lock()
        self._unread = 0
        self._last_log: str | None = None
        # A file, since a pipe that nobody reads would fill and stop the host.
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (`close` closes it)
        try:
            self._process = subprocess.Popen(
                [executable, "run", "--json", *options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=self._env,
                # Ctrl-C in a notebook or a REPL should interrupt the call and keep the browser.
                start_new_session=True,
            )
        except OSError as error:
            self._log.close()
            raise HostError(f"cannot start {executable}: {error}. Install it, or pass `executable`.") from error

    def act(self, action: str, /, **params: Any) -> Result:
        """Runs one action, and raises `ActionError` if it fails."""
        result = self.call(action, params)
        if not result.ok:
            raise ActionError(result)
        return result

    def call(self, action: str, arguments: Mapping[str, Any] | str | None = None) -> Result:
        """Runs a model's tool call, whose arguments may be JSON text. A failure is in `Result.error`."""
        # Some providers send empty text for no arguments.
        return Result.from_json(self._exchange({action: arguments or {}}))

    def execute(self, step: Mapping[str, Any] | None) -> Reply:
        """Runs one of CAMEL's dictionaries, such as `{"type": "click", "ref": "e3"}`. Never raises."""
        if not isinstance(step, Mapping) or not isinstance(step.get("type"), str):
            return {"success": False, "message": 'A step needs a "type", such as "click".', "details": {}}
        try:
            return cast(Reply, self._exchange(step))
        except (HostError, TypeError, ValueError) as error:
            return {"success": False, "message": str(error), "details": {}}

    def tools(self, format: Format = "json-schema", *, url: str | None = None) -> list[dict[str, Any]]:
        """The actions as a provider's tool definitions. With `url`, the page-specific ones for it."""
        return cast(list[dict[str, Any]], json.loads(self._actions(format, url)))

    def prompt(self, *, url: str | None = None) -> str:
        """The actions as text, one a line. With `url`, the page-specific ones for it."""
        return self._actions("prompt", url)

    @property
    def log(self) -> str:
        """What the host has written to standard error, such as a plugin that it skipped."""
        if self._last_log is not None:
            return self._last_log
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def close(self) -> None:
        """Ends the host and the browser that it started."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_CLOSE_SECONDS)
        self._process.kill()
        self._process.wait()
        with self._lock:
            self._process.stdout.close()
            self._last_log = self.log
            self._log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _exchange(self, step: Mapping[str, Any]) -> dict[str, Any]:
        request = json.dumps(step, allow_nan=False, default=_plain).encode() + b"\n"
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        with self._lock:
            if stdin.closed:
                raise HostError("this session is closed")
            # An interrupted call leaves its reply behind, which must not pass for this one's.
            while self._unread:
                stdout.readline()
                self._unread -= 1
            with suppress(BrokenPipeError):
                stdin.write(request)
                stdin.flush()
            self._unread = 1
            line = stdout.readline()
            self._unread = 0
            if not line.endswith(b"\n"):
                raise HostError(f"tabwright ended with status {self._process.wait()}: {self.log.strip()}")
        return cast(dict[str, Any], json.loads(line))

    def _actions(self, format: str, url: str | None) -> str:
        page = [f"--url={url}"] if url else []
        options = [option for option in self._options if option != "--watch"]
        command = [self._executable, "actions", "--format", format, *page, *options]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", env=self._env)
        if done.returncode:
            raise HostError(done.stderr.strip())
        return done.stdout


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
