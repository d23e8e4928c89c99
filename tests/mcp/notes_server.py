"""A small MCP server for the toolset tests: on stdio, or on HTTP at the socket whose descriptor is given."""

import asyncio
import os
import sys
from pathlib import Path

import uvicorn
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("notes", log_level="ERROR")


@server.tool(name="addUp", annotations=ToolAnnotations(read_only_hint=True))
def add_up(numbers: list[int]) -> int:
    """Adds numbers."""
    return sum(numbers)


@server.tool(name="read-env")
def read_env(name: str) -> str:
    """Reads an environment variable."""
    return os.environ.get(name, "unset")


@server.tool()
def whoami(context: Context) -> str:
    """Returns the caller's Authorization header."""
    return (context.headers or {}).get("authorization", "nobody")


@server.tool()
def picture() -> Image:
    """Returns a picture."""
    return Image(data=b"\x89PNG", format="png")


@server.tool()
def refuse() -> str:
    """Fails."""
    raise ToolError("the notebook is locked")


@server.tool()
async def linger(context: Context, mark: str) -> None:
    """Reports progress until it is cancelled, and then makes the file `mark`."""
    try:
        await context.report_progress(1, 4, "sorting")
        await context.report_progress(2, 4, "still sorting")
        await asyncio.Event().wait()
    finally:
        Path(mark).touch()


@server.tool()
def crash() -> str:
    """Ends the server."""
    os._exit(1)


if sys.argv[1:]:
    uvicorn.run(server.streamable_http_app(), fd=int(sys.argv[1]), log_level="error")
else:
    server.run()
