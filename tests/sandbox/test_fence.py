"""Promise 3: a plugin takes no tab outside its origins."""

import time

import pytest

from tests.support import Response, eventually

CLICK = ["input.click", "#go"]
SUBMIT = ["input.fill", "#go", "x", {"submit": True}]
# LOOT is an address on the other server, and HOP one on the site that redirects there.
ESCAPES = {
    "url": ("", ["navigation.open", "LOOT"]),
    "url in a new tab": ("", ["navigation.open", "LOOT", {"new_tab": True}]),
    "redirect": ("", ["navigation.open", "HOP"]),
    "redirect in a new tab": ("", ["navigation.open", "HOP", {"new_tab": True}]),
    "link": ('<a id="go" href="LOOT">Go</a>', CLICK),
    "link that redirects": ('<a id="go" href="HOP">Go</a>', CLICK),
    "link to a new tab": ('<a id="go" href="LOOT" target="_blank">Go</a>', CLICK),
    "control click": ('<a id="go" href="LOOT">Go</a>', [*CLICK, {"modifiers": ["Control"]}]),
    "download": ('<a id="go" href="HOP" download>Go</a>', CLICK),
    "alt click": ('<a id="go" href="LOOT">Go</a>', [*CLICK, {"modifiers": ["Alt"]}]),
    "form": ('<form action="LOOT"><input id="go" name="q"></form>', SUBMIT),
    "form post": ('<form action="LOOT" method="post"><input id="go" name="q"></form>', SUBMIT),
    "form to a new tab": ('<form action="LOOT" method="post" target="_blank"><input id="go" name="q"></form>', SUBMIT),
    "script": ('<button id="go" onclick="location = `LOOT`">Go</button>', CLICK),
    "popup": ('<button id="go" onclick="window.open(`LOOT`)">Go</button>', CLICK),
    "popup without opener": ('<button id="go" onclick="window.open(`LOOT`, ``, `noopener`)">Go</button>', CLICK),
    "blank popup, then sent on": ('<button id="go" onclick="window.open().location = `LOOT`">Go</button>', CLICK),
    "frame that takes the tab": ("""<iframe srcdoc="<a id='go' href='LOOT' target='_top'>Go</a>"></iframe>""", CLICK),
    "meta refresh": ("", ["navigation.open", "/refresh"]),
}


def loot(rig):
    return rig.other.hits("/loot")


@pytest.mark.parametrize("escape", ESCAPES)
def test_the_request_is_stopped_before_it_is_sent(rig, escape):
    address = rig.other.page("Outside", "/loot")
    hop = rig.site.route("/hop", Response.redirect(address))
    rig.site.page(f'<meta http-equiv="refresh" content="0; url={address}">', "/refresh")

    def fill(part):
        return part.replace("LOOT", address).replace("HOP", hop) if isinstance(part, str) else part

    html, call = ESCAPES[escape]
    rig.visit(fill(html))
    denials = rig["caged"].step([*map(fill, call)]).events("denied")
    denials = denials or eventually(lambda: rig.host.do("tabs").events("denied") or loot(rig))
    assert not rig.other.requests and rig.other.origin in denials[0]["message"]
    assert rig.other.origin not in rig.host.do("tabs").content

    rig.host.reset()
    rig.visit(fill(html))
    rig["free"].tries([*map(fill, call)])
    assert eventually(lambda: loot(rig))


def test_a_popup_that_was_kept_blank_is_closed(rig):
    rig.visit(f'<button id="go" onclick="window.open().location = `{rig.other.url("/loot")}`">Go</button>')
    rig["caged"].tries(CLICK)
    assert rig.host.snapshot().one("button", "Go")


def test_the_error_names_the_plugin_the_origin_and_the_command(rig):
    rig.visit(f'<a id="go" href="{rig.other.url("/loot")}">Go</a>')
    result = rig["caged"].step(CLICK)
    assert result["code"] == "denied" and "caged" in result["error"]
    assert f"--allow origin:{rig.other.origin}" in result["error"]


@pytest.mark.parametrize("call", ["navigation.back", "navigation.forward"])
def test_history(rig, call):
    rig.visit("Before", rig.other)
    here = rig.visit("Here")
    rig.visit("After", rig.other)
    rig.host.do("go_back")
    rig["caged"].is_denied(call)
    assert rig.host.js("location.href") == here
    assert rig["free"].gets(call)["url"].startswith(rig.other.origin)


def test_history_through_the_page_s_own_button(rig):
    rig.visit("Before", rig.other)
    here = rig.visit('<button id="go" onclick="history.back()">Back</button>')
    rig["caged"].tries(CLICK, ["sleep", 200])
    assert rig.host.js("location.href") == here


def test_the_fence_outlasts_the_call_until_the_caller_acts(rig):
    leave = f"setTimeout(() => {{ note(1); location = `{rig.other.url('/loot')}`; setTimeout(note, 300) }}, 900)"
    rig.visit(f'<button id="go" onclick="{leave}">Go</button>')
    rig["caged"].tries(CLICK)
    eventually(lambda: len(rig.site.notes) == 2 or loot(rig))
    assert not loot(rig)
    rig.host.do("click", target="#go")
    assert eventually(lambda: loot(rig))


def test_the_fence_outlasts_a_plugin_that_traps(rig):
    leave = f"setTimeout(() => {{ location = `{rig.other.url('/loot')}`; setTimeout(note, 300) }}, 900)"
    rig.visit(f'<button id="go" onclick="{leave}">Go</button>')
    assert rig.host.attempt("caged_do", calls=[CLICK, ["panic", "now"]])["code"] == "trap"
    rig.host.do("snapshot")
    eventually(lambda: rig.site.notes or loot(rig))
    assert not loot(rig)


def test_a_service_worker_does_not_carry_a_navigation_past_the_fence(rig):
    worker = "oninstall = () => skipWaiting(); onfetch = (event) => event.respondWith(fetch(event.request))"
    rig.other.route("/scope/worker.js", Response(worker, type="text/javascript"))
    rig.visit("Installing", rig.other)
    rig.host.js("navigator.serviceWorker.register('/scope/worker.js').then(() => 0)")
    eventually(
        lambda: rig.host.js(
            "navigator.serviceWorker.getRegistration('/scope/').then((found) => found.active?.state == 'activated')"
        )
    )
    address = rig.other.page("Outside", "/scope/loot")
    rig.visit(f'<a id="go" href="{address}">Go</a> <a id="new" href="{address}" target="_blank">New</a>')
    rig["caged"].tries(CLICK, ["input.click", "#new"], ["sleep", 200])
    assert not rig.other.hits("/scope/loot")
    rig["free"].gets(*CLICK)
    assert rig.other.hits("/scope/loot")


def test_a_prefetch_does_not_carry_a_navigation_past_the_fence(rig):
    rules = '{"prefetch": [{"where": {"href_matches": "*://*:*/loot"}, "eagerness": "moderate"}]}'
    rig.visit(f'<script type="speculationrules">{rules}</script><a id="go" href="{rig.other.url("/loot")}">Go</a>')
    rig["caged"].tries(["input.hover", "#go"], ["sleep", 400], CLICK)
    time.sleep(0.2)
    assert not loot(rig)


@pytest.mark.parametrize(
    "url",
    [
        "FILE",
        "javascript:note(1)",
        " JavaScript:note(1)",
        "data:text/html,x",
        "chrome://version",
        "view-source:SITE",
        "blob:SITE/x",
    ],
)
def test_only_web_pages_can_be_opened(rig, url, tmp_path):
    (tmp_path / "notes.html").write_text("private")
    here = rig.visit("Here")
    url = url.replace("FILE", (tmp_path / "notes.html").as_uri()).replace("SITE", rig.site.origin)
    assert rig["free"].tries(["navigation.open", url])[0]["code"] in ("denied", "invalid")
    assert rig.host.js("location.href") == here and not rig.site.notes
