"""A browser that was launched by someone else, without our switches."""

import time

import pytest

from tests.sandbox.rig import Rig
from tests.support import Host, eventually
from tests.support.browser import running_browser


@pytest.fixture(scope="module")
def cdp_url(tmp_path_factory):
    with running_browser(tmp_path_factory.mktemp("profile")) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def attached(rig, cdp_url):
    with Host("--cdp-url", cdp_url, home=rig.host.home) as host:
        yield Rig(host, rig.site, rig.other)


@pytest.mark.parametrize("target", ["_self", "_blank"])
def test_the_fence_stands(attached, target):
    attached.visit(f'<a href="{attached.other.page("Outside", "/loot")}" target="{target}">Go</a>')
    attached["caged"].is_denied("input.click", "a")
    assert not attached.other.hits("/loot")
    attached["free"].gets("input.click", "a")
    assert attached.other.hits("/loot")


def test_a_page_from_the_back_forward_cache_stays_unread(attached):
    attached.visit("Balance", attached.other)
    attached.visit('<button onclick="history.back()">Back</button>')
    attached["caged"].is_denied("navigation.back")
    assert "Balance" not in attached["caged"].sees(["input.click", "button"], ["sleep", 200], ["page.content", "text"])


def test_a_page_from_that_cache_works_with_its_frames(attached):
    frames = [attached.other.page(f"<button onclick='note({n})'>Inner{n}</button>", cross_site=bool(n)) for n in (0, 1)]
    attached.visit("Public" + "".join(f'<iframe src="{frame}"></iframe>' for frame in frames))
    attached.visit("Elsewhere", attached.other)
    attached.host.do("go_back")
    attached.host.do("click", target="text=Inner0")
    attached.host.do("click", target="text=Inner1")
    assert attached.other.notes == [0, 1]
    seen = attached["caged"].sees(["page.content", "text"])
    assert "Public" in seen and "Inner" not in seen


@pytest.mark.parametrize("send", ["fetch('http:LOOT')", "new WebSocket('ws:LOOT')"])
def test_the_allowlist(cdp_url, start_host, server, other_server, send):
    host = start_host("--cdp-url", cdp_url, "--allow-origin", server.origin)
    for each in (other_server, server):
        host.do(
            "navigate", url=server.page(f"<script>{send.replace('LOOT', f'//127.0.0.1:{each.port}/loot')}</script>")
        )
        time.sleep(0.2)
    assert eventually(lambda: server.hits("/loot")) and not other_server.requests
