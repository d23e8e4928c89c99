"""The result names the tab. A tab that the click opened becomes the active one."""

import pytest

from tests.pages.parts import button, frame
from tests.support import Response, eventually

OPENERS = {
    "link": '<a href="URL" target="_blank">Open</a>',
    "link with an opener": '<a href="URL" target="_blank" rel="opener">Open</a>',
    "form": '<form action="URL" method="post" target="_blank"><button>Open</button></form>',
    "window.open": "<button onclick=\"window.open('URL')\">Open</button>",
    "popup window": "<button onclick=\"window.open('URL', 'popup', 'width=400,height=300')\">Open</button>",
    "after a timer": "<button onclick=\"setTimeout(() => window.open('URL'), 300)\">Open</button>",
    "after a request": "<button onclick=\"fetch('URL', {mode: 'no-cors'}).then(() => window.open('URL'))\">Open</button>",
    "blank, then sent on": "<button onclick=\"const w = window.open(); setTimeout(() => w.location = 'URL', 100)\">Open</button>",
}


@pytest.mark.parametrize("html", OPENERS.values(), ids=OPENERS)
@pytest.mark.parametrize("cross_site", [False, True], ids=["same site", "other site"])
def test_a_click_follows_the_tab_it_opened(host, server, visit, html, cross_site):
    url = server.page(button("Inside"), cross_site=cross_site, delay=0.1)
    visit(html.replace("URL", url))
    result = host.do("click", target="text=Open")
    assert result["url"] == url
    assert "Inside" in result["snapshot"]
    assert [event["tab"] for event in result.events("tab_opened")] == [result["tab"]]
    host.do("click", target="text=Inside")
    assert server.notes == ["Inside"]


def test_a_link_in_a_frame_opens_a_tab(host, server, visit):
    url = server.page("<h1>Offer</h1>")
    visit(frame(server.page(OPENERS["link"].replace("URL", url), cross_site=True)))
    assert host.do("click", target="text=Open")["url"] == url


def test_a_tab_that_opens_unasked_is_named_but_not_followed(host, server, visit):
    advert = server.page("<script>note('opened')</script>")
    visit(f"<button onclick=\"setTimeout(() => window.open('{advert}'), 2000)\">Go</button>")
    clicked = host.do("click", target="text=Go")
    eventually(lambda: server.notes)
    later = host.do("snapshot")
    assert "Go" in later.content
    assert len(clicked.events("tab_opened") + later.events("tab_opened")) == 1


def test_a_popup_that_closes_itself_returns_to_its_opener(host, server, visit):
    popup = server.page("<button onclick=\"opener.document.body.append('Signed in'); window.close()\">Allow</button>")
    visit(OPENERS["popup window"].replace("URL", popup))
    (opener,) = host.tabs()
    opened = host.do("click", target="text=Open")["tab"]
    closed = host.do("click", target="text=Allow")
    assert [event["tab"] for event in closed.events("tab_closed")] == [opened]
    assert closed["tab"] == opener
    assert "Signed in" in closed.view


def test_a_popup_that_closes_at_once(host, server, visit):
    visit(OPENERS["window.open"].replace("URL", server.page("<script>note('ran'); close()</script>")) + button("Next"))
    host.do("click", target="text=Open")
    eventually(lambda: server.notes and len(host.tabs()) == 1)
    host.do("click", target="text=Next")
    assert server.notes == ["ran", "Next"]


def test_a_tab_that_closes_while_an_action_waits(host, server, visit):
    server.route("/never", Response.never())
    popup = server.page("<button onclick=\"fetch('/never'); setTimeout(() => window.close(), 200)\">Finish</button>")
    visit(OPENERS["window.open"].replace("URL", popup) + button("Next"))
    host.do("click", target="text=Open")
    assert host.attempt("click", target="text=Finish").events("tab_closed")
    host.do("click", target="text=Next")
    assert server.notes == ["Next"]


def test_tabs_keep_their_state_and_refs(host, server, visit):
    page = visit("<title>Draft</title><input aria-label=Note>" + button("Save"))
    first = host.do("input", target="label=Note", text="kept")["tab"]
    second = host.do("navigate", url=server.page("<title>Other</title>"), new_tab=True)["tab"]
    assert host.tabs() == [first, second]
    assert "Draft" in host.do("tabs").content
    assert "kept" in host.do("switch", tab_id=first).view
    host.do("click", target=page.ref("Save"))
    assert server.notes == ["Save"]
    assert host.js("document.visibilityState") == "visible"
    assert host.do("close", tab_id=first)["tab"] == second
    assert host.fails("switch", tab_id=first)["code"] == "not-found"


def test_closing_the_last_tab_leaves_the_session_usable(host, visit):
    visit("<h1>Only</h1>")
    host.do("close", tab_id=host.tabs()[0])
    assert "Again" in visit("<h1>Again</h1>")
