"""What the server lists and how it answers, on stdio."""

import base64
import json

import pytest

from tests.mcp.support import Stdio, text
from tests.support import Response, eventually

NO_BROWSER = {"TABWRIGHT_BROWSER": "/no/such/browser"}


def test_the_default_list_is_small_and_needs_no_browser(home):
    with Stdio(home=home, env=NO_BROWSER) as client:
        listed = client.ask("tools/list")["result"]["tools"]
        failed = client.call("snapshot")
    tools = {tool["name"]: tool for tool in listed}
    assert len(json.dumps(listed, separators=(",", ":"), ensure_ascii=False)) <= 9_500
    assert {"navigate", "click", "snapshot", "page_action", "find_actions", "steps"} <= tools.keys()
    assert not {"done", "write_file", "replace_file", "evaluate"} & tools.keys()
    assert tools["snapshot"]["annotations"]["readOnlyHint"]
    assert not tools["click"].get("annotations", {}).get("readOnlyHint")
    assert all(tool["description"] and "properties" in tool["inputSchema"] for tool in listed)
    assert failed["isError"] and "/no/such/browser" in text(failed)


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_older_revisions_are_answered_in_kind(home, version):
    with Stdio(home=home, version=version) as client:
        assert client.hello["protocolVersion"] == version
        assert client.hello["serverInfo"]["name"] == "tabwright"
        assert "click" in client.tools()


def test_a_step_shows_what_changed(stdio, server):
    page = server.page("<button onclick=\"note('saved'); this.textContent = 'Saved'\">Save</button>")
    assert 'button "Save"' in text(stdio.call("navigate", url=page))
    result = stdio.call("click", target="text=Save")
    assert server.notes == ["saved"]
    assert 'button "Saved"' in text(result)
    assert not result.get("isError") and "structuredContent" not in result


def test_bad_arguments_are_a_result_and_an_unknown_tool_is_a_protocol_error(stdio):
    result = stdio.call("navigate", new_tab=True)
    assert result["isError"] and "url" in text(result)
    error = stdio.ask("tools/call", {"name": "clik", "arguments": {}})["error"]
    assert error["code"] == -32602 and "click" in error["message"]
    assert stdio.ask("tools/call", {"name": "done", "arguments": {"text": "x"}})["error"]["code"] == -32602


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (lambda: "x" * (9 << 20), "limit of 8 MiB"),
        (lambda: [1] * (6 << 20), "limit of 8 MiB"),
        (lambda: "half an emoji: \ud83d", "hex escape"),
        (lambda: json.loads("[" * 200 + "]" * 200), "recursion limit"),
    ],
)
def test_a_call_that_cannot_be_read_is_answered(stdio, query, cause):
    error = stdio.ask("tools/call", {"name": "find_actions", "arguments": {"query": query()}})["error"]
    assert error["code"] == -32600 and cause in error["message"]
    assert "click" in stdio.tools()


def test_null_arguments_are_none(stdio):
    assert "Console messages" in text(stdio.ask("tools/call", {"arguments": None, "name": "console"})["result"])
    assert "url" in text(stdio.ask("tools/call", {"name": "navigate", "arguments": None})["result"])


def test_a_line_that_is_not_json_ends_nothing(stdio):
    print("{not json", file=stdio.process.stdin, flush=True)
    assert "click" in stdio.tools()


def test_a_screenshot_is_an_image(stdio, server):
    stdio.call("navigate", url=server.page("<h1>Hello</h1>"))
    [image] = [block for block in stdio.call("screenshot")["content"] if block["type"] == "image"]
    magic = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8"}[image["mimeType"]]
    assert base64.b64decode(image["data"]).startswith(magic)


def test_an_output_schema_brings_structured_content(stdio):
    assert "total" in stdio.tools()["desk_total"]["outputSchema"]["properties"]
    assert stdio.call("desk_total", prices={"tea": 2, "jam": 3})["structuredContent"] == {"total": 5}


def test_page_actions_never_change_the_list(stdio, server):
    stdio.call("navigate", url=server.page("Elsewhere"))
    before = stdio.tools()
    assert "desk_title" in before and "desk_ticket" not in before
    assert "desk_ticket" in text(stdio.call("find_actions", query="support ticket"))
    refused = stdio.call("page_action", name="desk_ticket", params={"number": 7})
    assert refused["isError"] and "localhost" in text(refused)

    assert "desk_ticket" in text(stdio.call("navigate", url=server.page("Desk", cross_site=True)))
    for params in [{"number": 7}, '{"number": "7"}']:
        assert "Ticket 7 is open" in text(stdio.call("page_action", name="desk_ticket", params=params))
    assert stdio.tools() == before
    assert stdio.call("page_action", name="desk_tickets")["isError"]
    assert stdio.call("page_action")["isError"]


def test_steps_run_in_order_and_stop_at_an_error(stdio, server):
    stdio.call(
        "navigate",
        url=server.page("<input aria-label=A><button onclick='note(document.querySelector(`input`).value)'>Go"),
    )
    typed, click = {"input": {"target": "label=A", "text": "tea"}}, {"click": {"target": "text=Go"}}
    assert not stdio.call("steps", steps=[typed, click]).get("isError")
    result = stdio.call("steps", steps=[{"click": {"target": "e99999"}}, click])
    assert result["isError"] and "skipped" in text(result).lower()
    assert server.notes == ["tea"]


def test_parallel_calls_run_in_the_order_sent(stdio, server):
    stdio.call(
        "navigate", url=server.page("".join(f"<button id=b{n} onclick='note({n})'>{n}</button>" for n in range(25)))
    )
    calls = [stdio.start("tools/call", {"name": "click", "arguments": {"target": f"#b{n}"}}) for n in range(25)]
    assert not any(stdio.wait(call)["result"].get("isError") for call in calls)
    assert server.notes == list(range(25))


def test_progress_rises_and_comes_before_the_result(stdio):
    stdio.notices.clear()
    stdio.ask("tools/call", {"name": "desk_total", "arguments": {"prices": {}}, "_meta": {"progressToken": "p"}})
    first, second = (notice["params"] for notice in stdio.notices)
    assert (first["progressToken"], first["message"], second["message"]) == ("p", "adding", "still adding")
    assert first["progress"] < second["progress"]


def test_cancelling_frees_the_session_and_a_waiting_call_never_runs(stdio, server):
    never = server.route("/never", Response.never())
    running = stdio.start("tools/call", {"name": "navigate", "arguments": {"url": never}})
    waiting = stdio.start("tools/call", {"name": "navigate", "arguments": {"url": server.page("No", "/no")}})
    eventually(lambda: server.hits("/never"))
    assert "click" in stdio.tools()
    for call in [waiting, running]:
        stdio.tell("notifications/cancelled", {"requestId": call})
    assert "After" in text(stdio.call("navigate", url=server.page("After")))
    assert not server.hits("/no") and not {running, waiting} & stdio.replies.keys()


def test_a_long_result_fits_a_client(stdio, server):
    stdio.call("navigate", url=server.page("<p>漢字の段落です。</p>" * 9_000))
    result = text(stdio.call("steps", steps=[{"snapshot": {"scope": "page"}}] * 4))
    assert len(result) < 100_000 and "left out" in result


def test_a_broken_plugin_is_skipped_and_reported(home):
    (home / "broken.wasm").write_text("not a component")
    with Stdio("--plugin", home / "broken.wasm", "--exclude", "serch", home=home) as client:
        assert "click" in client.tools()
    assert "broken.wasm" in client.log.read_text() and 'did you mean "search"' in client.log.read_text()
    assert "broken.wasm" in client.hello["instructions"]
    assert client.process.returncode == 0
