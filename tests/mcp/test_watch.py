"""`--watch` reloads a rebuilt plugin, keeps the browser, and grants nothing new."""

import asyncio
import shutil

from mcp import Client, StdioServerParameters

from tests.mcp.support import Stdio, desk, text
from tests.support import BINARY, environment, eventually

PAGE = "<title>Kept</title><button onclick='note(1)'>Go</button>"


def test_run_reloads(start_host, warm_home, tmp_path, server):
    plugin, second = shutil.copy(desk(), tmp_path / "desk.wasm"), desk("second")
    host = start_host("--plugin", plugin, "--approve", "--watch", home=warm_home)
    host.do("navigate", url=server.page(PAGE))

    plugin.write_bytes(second.read_bytes()[:1000])
    eventually(lambda: "desk.wasm" in host.stderr)
    assert host.do("desk_title").content == "Edition 1 reads Kept"

    shutil.copy(second, plugin)
    eventually(lambda: host.do("desk_title").content == "Edition 2 reads Kept", timeout=120)
    assert host.fails("desk_press")["code"] == "denied"
    assert server.notes == []


def test_mcp_reloads_and_says_so(warm_home, tmp_path, server):
    plugin, second = shutil.copy(desk(), tmp_path / "desk.wasm"), desk("second")
    with Stdio("--plugin", plugin, "--approve", "--watch", home=warm_home) as client:
        assert client.hello["capabilities"]["tools"]["listChanged"]
        client.call("navigate", url=server.page(PAGE))
        shutil.copy(second, plugin)
        client.read()
        assert client.notices[0]["method"] == "notifications/tools/list_changed"
        assert "desk_press" in client.tools()
        assert "Edition 2 reads Kept" in text(client.call("desk_title"))


def test_a_client_of_the_newest_revision_can_listen(warm_home, tmp_path):
    plugin, second = shutil.copy(desk(), tmp_path / "desk.wasm"), desk("second")
    args = ["mcp", "--plugin", str(plugin), "--approve", "--watch"]

    async def names_after_rebuild():
        server = StdioServerParameters(command=str(BINARY), args=args, env=environment(warm_home))
        async with asyncio.timeout(120), Client(server) as client, client.listen(tools_list_changed=True) as changes:
            await client.list_tools()
            shutil.copy(second, plugin)
            await anext(aiter(changes))
            return [tool.name for tool in (await client.list_tools()).tools]

    assert "desk_press" in asyncio.run(names_after_rebuild())
