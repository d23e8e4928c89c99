"""What every area's tests share: a fixture server, a driver of the binary, and a reader of snapshots."""

from .host import BINARY, ROOT, Host, Result, environment, tabwright
from .outline import Node, Outline
from .server import Request, Response, Server
from .waiting import eventually

__all__ = [
    "BINARY",
    "ROOT",
    "Host",
    "Node",
    "Outline",
    "Request",
    "Response",
    "Result",
    "Server",
    "environment",
    "eventually",
    "tabwright",
]
