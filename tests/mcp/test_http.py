"""Streamable HTTP: who may call, what they share, and the protocol's own conformance suite."""

import json
import re
import subprocess
from contextlib import closing

import pytest

from tests.mcp.support import META, OTHER_TOKEN, TOKEN, call, http_server, send
from tests.support import ROOT, Response, eventually


def status(url, token, **headers):
    with closing(send(url, token, headers=headers)) as connection:
        return connection.getresponse().status


def test_only_a_known_token_gets_in(http_url):
    assert http_url.startswith("http://127.0.0.1:")
    assert [status(http_url, token) for token in [None, "", TOKEN[:-1], TOKEN + "0", TOKEN]] == [401] * 4 + [200]


def test_host_and_origin_are_checked(http_url):
    assert status(http_url, TOKEN, Host="elsewhere.test") == 403
    assert status(http_url, TOKEN, Origin="https://elsewhere.test") == 403
    assert status(http_url, TOKEN, Origin="null") == 403
    assert status(http_url, TOKEN, Origin=http_url.removesuffix("/mcp")) == 200


def test_a_message_over_the_limit_is_refused(http_url):
    with closing(send(http_url, TOKEN, query="x" * (8 << 20))) as connection:
        response = connection.getresponse()
        assert response.status == 413 and b"8 MiB" in response.read()


def test_a_token_is_made_when_none_is_given_and_names_can_be_allowed(home):
    flags = ["--http-host", "tools.test", "--http-origin", "https://app.test"]
    with http_server(*flags, home=home, tokens="") as (url, line):
        token = line.split()[-1]
        assert status(url, TOKEN) == 401
        assert status(url, token, Host="tools.test", Origin="https://app.test") == 200
        assert status(url, token, Origin="https://app.test:8443") == 403


def test_a_short_token_and_a_shared_profile_are_refused(cli, home):
    short = cli("mcp", "--http", "0", env={"TABWRIGHT_MCP_TOKENS": "abc"}, timeout=60)
    assert short.returncode == 2 and "16 characters" in short.stderr
    shared = cli(
        "mcp", "--http", "0", "--profile", home, env={"TABWRIGHT_MCP_TOKENS": f"{TOKEN},{OTHER_TOKEN}"}, timeout=60
    )
    assert shared.returncode == 2 and "profile" in shared.stderr


def test_each_token_has_a_browser_of_its_own(http_url, server):
    show = server.route("/show", lambda request: Response(f"<p>Cookies: [{request.headers.get('Cookie', '')}]"))
    call(http_url, TOKEN, "navigate", url=server.page("In", headers={"Set-Cookie": "user=ann"}))
    assert "[]" in call(http_url, OTHER_TOKEN, "navigate", url=show)
    assert "[user=ann]" in call(http_url, TOKEN, "navigate", url=show)

    with closing(send(http_url, TOKEN, "navigate", url=server.route("/never", Response.never()))):
        eventually(lambda: server.hits("/never"))
        assert "[]" in call(http_url, OTHER_TOKEN, "snapshot")
    # Hanging up cancelled that call.
    assert "[user=ann]" in call(http_url, TOKEN, "navigate", url=show)


def test_progress_arrives_on_the_calls_own_stream(http_url, monkeypatch):
    monkeypatch.setitem(META, "progressToken", "p")
    with closing(send(http_url, TOKEN, "desk_total", prices={})) as connection:
        *notes, reply = map(json.loads, re.findall(r"data: (.+)", connection.getresponse().read().decode()))
    assert [note["params"]["message"] for note in notes] == ["adding", "still adding"]
    assert reply["result"]["structuredContent"] == {"total": 0}


@pytest.mark.parametrize(
    "scenario",
    ["server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"],
)
def test_conformance(http_url, scenario, tmp_path):
    command = ["node", ROOT / "tests/mcp/conformance.js", http_url, TOKEN, scenario]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and re.search(r"Passed: ([1-9]\d*)/\1, 0 failed", done.stdout), (
        done.stdout + done.stderr
    )
