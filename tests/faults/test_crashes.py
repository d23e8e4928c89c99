"""The browser or a renderer dies: that action says so, and the next one works."""

import os
import signal
from contextlib import suppress

import pytest

from tests.faults.processes import descendants, is_alive, read
from tests.support import Response, eventually


def kill(host, renderers):
    children = descendants(host.process.pid)
    victims = [pid for pid in children if "--type=renderer" in read(pid, "cmdline")] if renderers else children[:1]
    assert victims
    for pid in victims:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    eventually(lambda: not any(map(is_alive, victims)))


@pytest.mark.parametrize("renderers", [False, True], ids=["browser", "renderer"])
def test_a_kill_in_mid_action(start_host, server, renderers):
    host = start_host()
    server.route("/never", Response.never())
    url = server.page("<button onclick='r = new XMLHttpRequest; r.open(`GET`, `/never`, false); r.send()'>Go</button>")
    host.do("navigate", url=url)
    host.write({"click": "text=Go"})
    eventually(lambda: server.hits("/never"))
    kill(host, renderers)

    failed = host.read()
    assert failed["code"] == "crashed", failed.text
    after = host.do("navigate", url=server.page("Back again"))
    assert "Back again" in after.view
    [crash] = failed.events("crashed") + after.events("crashed")
    assert url in str(crash["lost"]) and crash["whole_browser"] is not renderers


@pytest.mark.parametrize("renderers", [False, True], ids=["browser", "renderer"])
def test_a_kill_between_actions_is_told_and_old_refs_hit_nothing(start_host, server, renderers):
    host = start_host()
    url = server.page("<button onclick='note(1)'>Go</button>")
    host.do("navigate", url=url)
    ref = host.snapshot().ref("Go")
    kill(host, renderers)

    assert host.fails("click", target=ref).events("crashed")
    host.do("navigate", url=url)
    host.fails("click", target=ref)
    assert server.notes == []
