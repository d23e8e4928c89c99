"""Every action has a deadline, other tabs keep working, and a frozen page can be left."""

import socket

import pytest

from tests.pages.parts import button, frame
from tests.support import Response, eventually


@pytest.fixture
def impatient(start_host):
    return start_host(env={"HYBRID_BROWSER_NAVIGATION_TIMEOUT": "5000"})


def assert_works(host, server, **options):
    host.do("navigate", url=server.page(button("Alive"), **options))
    host.do("click", target="text=Alive")
    assert server.notes[-1] == "Alive"


@pytest.mark.parametrize(
    "script",
    ["for (;;);", "setInterval(() => { for (;;); }); for (;;);", "(async () => { for (;;) await 0 })()"],
    ids=["loop", "loop that restarts", "microtasks"],
)
@pytest.mark.parametrize("cross_site", [False, True], ids=["same site", "other site"])
def test_a_frozen_page_can_be_left(host, server, visit, script, cross_site):
    visit(f'<button onclick="{script}">Freeze</button>')
    result = host.attempt("click", target="text=Freeze")
    assert result.get("code") == "timeout" or "respond" in result.text
    assert_works(host, server, cross_site=cross_site)


def test_a_page_that_freezes_while_loading_can_be_left(impatient, server):
    impatient.attempt("navigate", url=server.page("<script>note('frozen'); for (;;);</script>"))
    assert server.notes == ["frozen"]
    assert impatient.fails("snapshot")["code"] == "timeout"
    assert_works(impatient, server)


def test_other_tabs_work_beside_a_frozen_one(host, server):
    calm = host.do("navigate", url=server.page(button("Calm")))["tab"]
    url = server.page('<button onclick="for (;;);">Freeze</button>', cross_site=True)
    frozen = host.do("navigate", url=url, new_tab=True)["tab"]
    host.attempt("click", target="text=Freeze")
    assert host.tabs() == [calm, frozen]
    host.do("switch", tab_id=calm)
    host.do("click", target="text=Calm")
    host.do("close", tab_id=frozen)
    assert server.notes == ["Calm"]
    assert host.tabs() == [calm]


def test_a_frozen_frame_leaves_its_page_usable(host, server, visit):
    advert = server.page("<script>onmessage = () => { note('frozen'); for (;;); }</script>", cross_site=True)
    visit(button("Read on") + frame(advert))
    host.js("frames[0].postMessage(0, '*')")
    eventually(lambda: server.notes)
    host.do("click", target=host.snapshot().ref("Read on"))
    host.do("click", target="text=Read on")
    assert server.notes == ["frozen", "Read on", "Read on"]


@pytest.mark.parametrize(
    "html",
    ["<img src=/never>", "<iframe src=/never></iframe>", "<script async src=/never></script>"]
    + ["<script>fetch('/never')</script>", "<script>new EventSource('/never')</script>"],
)
def test_a_part_that_never_loads_leaves_the_page_usable(host, server, visit, html):
    server.route("/never", Response.never())
    host.do("click", target=visit(button("Go") + html).ref("Go"))
    assert server.notes == ["Go"]


def test_a_click_whose_request_never_ends_returns(host, server, visit):
    server.route("/never", Response.never())
    visit("<button onclick=\"fetch('/never'); this.textContent = 'Saving'\">Save</button>")
    assert "Saving" in host.do("click", target="text=Save").view


def test_a_server_that_never_answers(impatient, server):
    assert impatient.fails("navigate", url=server.route("/never", Response.never()))["code"] == "timeout"
    assert_works(impatient, server)


def test_a_link_to_a_server_that_never_answers(impatient, server):
    server.route("/never", Response.never())
    impatient.do("navigate", url=server.page("<a href=/never>Onwards</a>"))
    impatient.attempt("click", target="text=Onwards")
    assert server.hits("/never")
    assert_works(impatient, server)


def test_a_document_that_never_ends_can_be_read(impatient, server):
    def body():
        yield b"<!doctype html><h1>First part</h1>" + b" " * 4096
        server.closed.wait()

    impatient.attempt("navigate", url=server.route("/stream", Response(body())))
    assert "First part" in impatient.snapshot()


@pytest.mark.parametrize("cross_site", [False, True])
def test_a_frame_that_embeds_itself(host, server, cross_site):
    def nest(request):
        depth = int(request.query.get("depth", 0)) + 1
        inner = server.url(f"/nest?depth={depth}", cross_site=cross_site and depth % 2 == 1)
        return Response(f"<h1>Level {depth}</h1>{frame(inner)}", delay=0.05)

    host.do("navigate", url=server.route("/nest", nest))
    assert "Level 1" in host.snapshot()
    assert_works(host, server)


def test_a_redirect_loop_is_an_error(host, server):
    assert host.fails("navigate", url=server.route("/loop", Response.redirect("/loop")))["code"] == "network"
    assert_works(host, server)


def test_a_page_that_reloads_for_ever_can_be_left(impatient, server):
    impatient.attempt("navigate", url=server.page("<script>setTimeout(() => location.reload(), 30)</script>"))
    assert_works(impatient, server)


def test_a_script_that_never_ends(host, server, visit):
    visit(button("Go"))
    assert host.fails("evaluate", code="for (;;);")["code"] == "timeout"
    assert_works(host, server)


def test_a_tab_that_crashes_in_mid_action(start_host, server):
    host = start_host("--browser-arg=--js-flags=--max-old-space-size=64")
    hog = "for (const all = []; ; ) all.push(new Array(1e6).fill(all))"
    host.do("navigate", url=server.page(f'<button onclick="{hog}">Crash</button>'))
    result = host.attempt("click", target="text=Crash")
    assert result.get("code") in ("crashed", "timeout") or result.events("crashed")
    assert_works(host, server)


def test_a_cdp_peer_that_never_answers(start_host):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"ws://127.0.0.1:{silent.getsockname()[1]}/devtools/browser"
        host = start_host("--cdp-url", url, env={"HYBRID_BROWSER_NAVIGATION_TIMEOUT": "1000"})
        assert host.fails("navigate", url="about:blank")["code"] in ("timeout", "browser")
