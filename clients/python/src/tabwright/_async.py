"""The same client for asyncio."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from ._client import Argument, Format, Tabwright
from ._results import Reply, Result

T = TypeVar("T")


class AsyncTabwright:
    """`Tabwright` with methods to await. Calls run in the order in which they were made."""

    def __init__(
        self, *options: Argument, executable: Argument = "tabwright", env: Mapping[str, str] | None = None
    ) -> None:
        self._client = Tabwright(*options, executable=executable, env=env)
        self._worker = ThreadPoolExecutor(max_workers=1)

    async def act(self, action: str, /, **params: Any) -> Result:
        """Runs one action, and raises `ActionError` if it fails."""
        return await self._in_turn(lambda: self._client.act(action, **params))

    async def call(self, action: str, arguments: Mapping[str, Any] | str | None = None) -> Result:
        """Runs a model's tool call, whose arguments may be JSON text. A failure is in `Result.error`."""
        return await self._in_turn(lambda: self._client.call(action, arguments))

    async def execute(self, step: Mapping[str, Any] | None) -> Reply:
        """Runs one of CAMEL's dictionaries. Never raises."""
        return await self._in_turn(lambda: self._client.execute(step))

    async def tools(self, format: Format = "json-schema", *, url: str | None = None) -> list[dict[str, Any]]:
        """The actions as a provider's tool definitions. With `url`, the page-specific ones for it."""
        return await asyncio.to_thread(self._client.tools, format, url=url)

    async def prompt(self, *, url: str | None = None) -> str:
        """The actions as text, one a line. With `url`, the page-specific ones for it."""
        return await asyncio.to_thread(self._client.prompt, url=url)

    @property
    def log(self) -> str:
        """What the host has written to standard error."""
        return self._client.log

    async def close(self) -> None:
        """Ends the host and the browser that it started."""
        await asyncio.to_thread(self._client.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _in_turn(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work)
