"""The official client SDKs drive a built-in and a plugin's action, on both transports and both revisions."""

import asyncio
import json
import subprocess

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.mcp.support import TOKEN, desk
from tests.plugins.building import built
from tests.support import BINARY, ROOT, environment


async def with_python(where, revision, page, env):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}, timeout=90) as http:
        if isinstance(where, str):
            transport = streamable_http_client(where, http_client=http)
        else:
            transport = StdioServerParameters(command=where[0], args=where[1:], env=env)
        async with Client(transport, mode="auto" if revision == "2026-07-28" else "legacy") as client:
            tools = await client.list_tools()
            opened = await client.call_tool("navigate", {"url": page})
            title = await client.call_tool("desk_title", {})
            total = await client.call_tool("desk_total", {"prices": {"tea": 2}})
            return {
                "revision": client.protocol_version,
                "tools": [tool.name for tool in tools.tools],
                "opened": opened.content[0].text,
                "title": title.content[0].text,
                "total": total.structured_content,
            }


def with_typescript(where, revision, page, env):
    job = json.dumps({"where": where, "revision": revision, "page": page, "token": TOKEN})
    done = subprocess.run(["node", ROOT / "tests/mcp/client.js", job], env=env, stdout=subprocess.PIPE, timeout=120)
    assert done.returncode == 0
    return json.loads(done.stdout)


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("drive", [lambda *job: asyncio.run(with_python(*job)), with_typescript], ids=["py", "ts"])
def test_an_sdk_drives_a_plugin(drive, transport, revision, http_url, warm_home, server, caplog):
    where = http_url if transport == "http" else [str(BINARY), "mcp", "--plugin", str(desk()), "--approve"]
    seen = drive(where, revision, server.page("<title>Shop</title><button>Buy</button>"), environment(warm_home))
    assert seen["revision"] == revision
    assert {"navigate", "desk_title"} <= set(seen["tools"])
    assert 'button "Buy"' in seen["opened"]
    assert "Edition 1 reads Shop" in seen["title"]
    assert seen["total"] == {"total": 2}
    assert not caplog.records, "the SDK warned"


def test_the_bundled_tables_plugin_beside_the_built_ins(server, home):
    page = server.page("<table><tr><th>Item<th>Price<tr><td>Tea<td>3</table>")
    arguments = ["mcp", "--plugin", str(built("plugins/tables")), "--approve"]

    async def export():
        async with Client(StdioServerParameters(command=str(BINARY), args=arguments, env=environment(home))) as client:
            assert {"navigate", "tables_export"} <= {tool.name for tool in (await client.list_tools()).tools}
            await client.call_tool("navigate", {"url": page})
            return (await client.call_tool("tables_export", {})).content[0].text

    assert "Tea,3" in asyncio.run(export())
