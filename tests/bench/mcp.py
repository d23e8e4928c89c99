"""A bare MCP client. An SDK would add its own time to every figure."""

from collections.abc import Mapping
from typing import Any, Protocol

from .channel import Failed

VERSION = "2025-11-25"


class Transport(Protocol):
    def send(self, message: object) -> None: ...
    def call(self, message: Mapping[str, object]) -> Any: ...


class Client:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.request(
            "initialize", protocolVersion=VERSION, capabilities={}, clientInfo={"name": "bench", "version": "1"}
        )
        transport.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def request(self, method: str, /, **params: object) -> Any:
        return self._transport.call({"jsonrpc": "2.0", "method": method, "params": params})

    def call(self, tool: str, /, **arguments: object) -> str:
        result = self.request("tools/call", name=tool, arguments=arguments)
        text = "\n".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise Failed(text)
        return text
