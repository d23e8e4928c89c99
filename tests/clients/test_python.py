"""The Python client, installed from its wheel."""

import asyncio
import importlib
import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.support import BINARY, ROOT, Response

FORM = "<input id=name aria-label=Name><button onclick='note(document.querySelector(`input`).value)'>Join</button>"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-build-isolation", "--wheel-dir", folder, ROOT / "clients/python"], check=True)
    subprocess.run([*pip, "install", "--no-index", "--target", folder / "site", *folder.glob("*.whl")], check=True)
    assert (folder / "site/tabwright/py.typed").exists()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder / "site")
        yield importlib.import_module("tabwright")


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    return {"executable": BINARY, "env": {"TABWRIGHT_HOME": str(tmp_path_factory.mktemp("home"))}}


@pytest.fixture(scope="module")
def browser(package, options):
    with package.Tabwright("--exclude", "search", **options) as browser:
        yield browser


def test_act_and_call(package, browser, server):
    assert 'button "Join"' in browser.act("navigate", url=server.page(FORM)).snapshot
    browser.act("input", target="label=Name", text="Zoë\u2028漢")
    assert browser.call("click", '{"target": "text=Join"}').ok
    assert server.notes == ["Zoë\u2028漢"]
    assert browser.call("tabs", "").ok
    assert browser.call("clik").code == "unknown-action"
    with pytest.raises(package.ActionError, match="url") as raised:
        browser.act("navigate")
    assert raised.value.code == "invalid"


def test_execute_takes_camels_dictionaries_and_never_raises(browser, server):
    steps = [
        {"type": "navigate", "url": server.page(FORM)},
        {"type": "type", "selector": "#name", "text": "Ann"},
        {"type": "click", "text": "Join"},
    ]
    replies = [browser.execute(step) for step in steps]
    assert all(reply["success"] for reply in replies) and replies[1]["details"]["text_length"] == 3
    assert server.notes == ["Ann"]
    for step in [None, {}, {"ref": "e1"}, {"type": "fly"}, {"type": "click", "ref": object()}]:
        reply = browser.execute(step)
        assert reply["success"] is False and reply["message"]


def test_tools_follow_the_options(browser):
    names = [tool["function"]["name"] for tool in browser.tools("openai")]
    assert "click" in names and "search" not in names
    assert [tool["name"] for tool in browser.tools("anthropic")] == names
    assert "click:" in browser.prompt()


def test_an_interrupted_call_does_not_answer_the_next(browser, server):
    release = threading.Event()
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def slow(_request):
        os.kill(os.getpid(), signal.SIGINT)
        release.wait(30)
        return Response("Slow")

    with pytest.raises(KeyboardInterrupt):
        browser.act("navigate", url=server.route("/slow", slow))
    release.set()
    assert browser.act("tabs").action == "tabs"


def test_a_host_that_cannot_run_says_why(package, options):
    with pytest.raises(package.HostError, match="/no/such"):
        package.Tabwright(executable="/no/such")
    with package.Tabwright("--no-such-flag", **options) as browser:
        with pytest.raises(package.HostError, match="--no-such-flag"):
            browser.act("tabs")
        assert browser.execute({"type": "enter"})["success"] is False
    assert "--no-such-flag" in browser.log


def test_async_calls_keep_their_order(package, options, server):
    page = server.page("".join(f"<button id=b{n} onclick='note({n})'>{n}</button>" for n in range(5)))

    async def main():
        async with package.AsyncTabwright(**options) as browser:
            clicks = [browser.execute({"type": "click", "selector": f"#b{n}"}) for n in range(5)]
            await asyncio.gather(browser.act("navigate", url=page), *clicks)

    asyncio.run(main())
    assert server.notes == list(range(5))
