"""Other MCP servers' tools as actions."""

import json
import socket
import subprocess
import sys

from tests.mcp.support import Stdio, text
from tests.support import BINARY, ROOT, eventually

SERVER = [sys.executable, str(ROOT / "tests/mcp/notes_server.py")]
NOTES = f"[toolsets.notes]\ncommand = {json.dumps(SERVER[0])}\nargs = {json.dumps(SERVER[1:])}\n"


def test_tools_run_as_actions_and_a_crash_is_survived(home, start_host):
    (home / "config.toml").write_text(NOTES + 'env = { GIVEN = "1" }\npass_env = ["PASSED"]\n')
    host = start_host(env={"PASSED": "2", "KEPT": "3", "TABWRIGHT_BROWSER": "/no/browser/is/needed"})
    result = host.do("notes_add_up", numbers=["1", 2])
    assert (result.content, result["data"]) == ("3", {"result": 3})
    assert [host.do("notes_read_env", name=name).content for name in ["GIVEN", "PASSED", "KEPT"]] == ["1", "2", "unset"]
    assert host.do("notes_picture")["images"][0]["mime_type"] == "image/png"
    assert host.fails("notes_add_up")["code"] == "invalid"
    assert "the notebook is locked" in host.fails("notes_refuse")["error"]
    assert "notes" in host.fails("notes_crash")["error"]
    assert host.do("notes_add_up", numbers=[4]).content == "4"


def test_filter_prefix_and_dead_servers(home):
    dead = '[toolsets.gone]\ncommand = "/no/such/server"\n[toolsets.mute]\ncommand = "true"\n'
    (home / "config.toml").write_text(NOTES + 'prefix = "my_"\ntools = ["addUp", "refuse", "typo"]\n' + dead)
    with Stdio(home=home) as client:
        tools = client.tools()
        assert {name for name in tools if name.startswith(("my_", "notes"))} == {"my_add_up", "my_refuse"}
        assert tools["my_add_up"]["annotations"]["readOnlyHint"]
        assert not tools["my_refuse"].get("annotations", {}).get("readOnlyHint")
        assert text(client.call("my_add_up", numbers=[5])).startswith("5")
    assert all(word in client.log.read_text() for word in ["gone", "/no/such/server", "mute", "typo"])


def test_progress_comes_back_and_a_cancellation_goes_on(home):
    (home / "config.toml").write_text(NOTES)
    mark = home / "cancelled"
    with Stdio(home=home) as client:
        request = {"name": "notes_linger", "arguments": {"mark": str(mark)}, "_meta": {"progressToken": "p"}}
        call = client.start("tools/call", request)
        while len(client.notices) < 2:
            client.read()
        notes = [(notice["params"]["message"], notice["params"]["progress"]) for notice in client.notices]
        assert notes == [("sorting", 25), ("still sorting", 50)] and not mark.exists()
        client.tell("notifications/cancelled", {"requestId": call})
        eventually(mark.exists)
        assert text(client.call("notes_add_up", numbers=[5])).startswith("5")


def test_a_toolset_over_http(home, start_host):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        (home / "config.toml").write_text(f'[toolsets.far]\nurl = "{url}"\ntoken_env = "FAR_TOKEN"\n')
        with subprocess.Popen([*SERVER, str(listener.fileno())], pass_fds=[listener.fileno()]) as process:
            try:
                assert start_host(env={"FAR_TOKEN": "abc"}).do("far_whoami").content == "Bearer abc"
            finally:
                process.kill()


def test_a_key_in_a_url_is_not_told_to_the_model(home):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        toolset = f'[toolsets.far]\nurl = "http://ann:K3Y@{place}/K3Y/mcp?key=K3Y"\n'
        plugin = f'[plugins.far]\nsource = "http://ann:K3Y@{place}/far.wasm?signed=K3Y"\nsha256 = "{"0" * 64}"\n'
        (home / "config.toml").write_text(toolset + plugin)
        with Stdio(home=home) as client:
            told = client.hello["instructions"]
    assert told.count(place) == 2 and "K3Y" not in told + client.log.read_text() and "rmcp::" not in told


def test_a_host_that_is_its_own_toolset_starts_once(home, start_host, server):
    own = f'command = {json.dumps(str(BINARY))}\nargs = ["mcp"]\npass_env = ["TABWRIGHT_HOME", "TABWRIGHT_BROWSER"]'
    (home / "config.toml").write_text(f"[toolsets.inner]\n{own}")
    host = start_host()
    assert "Inside" in host.do("inner_navigate", url=server.page("Inside")).content
    assert host.fails("inner_inner_tabs")["code"] == "unknown-action"
