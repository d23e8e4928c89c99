"""Exactly one trusted click reaches the element, or the error names what covers or disables it."""

import pytest

from tests.pages.parts import button, gap
from tests.support import Response

# Notes every click in the document, so that a click which lands beside `#it` shows too.
WATCH = """<script>
addEventListener("click", event => note(event.isTrusted && (event.target.closest("#it") ? "it" : event.target.outerHTML)))
</script>"""
IT = '<button id="it">Go</button>'
BAR = "left: 0; right: 0; background: white; z-index: 9"

REACHABLE = {
    "far below the fold": gap(20_000) + IT + gap(2000),
    "far to the right": f'<div style="margin-left: 9000px">{IT}</div>',
    "under a sticky header": f'<header style="position: fixed; top: 0; height: 150px; {BAR}">Menu</header>'
    f"{gap(2000)}{IT}{gap(2000)}<script>scrollTo(0, 1950)</script>",
    "under a header that covers the middle": f'<header style="position: fixed; top: 0; height: 70vh; {BAR}">Menu</header>'
    f"{gap(2000)}{IT}{gap(2000)}",
    "under a footer that covers the middle": f'<footer style="position: fixed; bottom: 0; height: 70vh; {BAR}">Hi</footer>'
    f"{gap(2000)}{IT}{gap(2000)}",
    "with smooth scrolling": "<style>html { scroll-behavior: smooth }</style>" + gap(9000) + IT,
    "in nested panes": f'{gap(1500)}<div style="height: 200px; overflow: auto">{gap(900)}'
    f'<div style="height: 100px; overflow: auto">{gap(900)}{IT}</div></div>',
    "wrapped over lines": '<p style="width: 30ch; font: 16px/3 monospace">aaaaaaaaaaaaaaaaaaaaaaaa '
    '<a id="it" href="#">two words</a> bbbbbbbbbbbbbbbbbbbb</p>',
    "sliding in": "<style>@keyframes slide { from { margin-left: 900px } } #it { animation: slide .6s linear }</style>"
    + IT,
    "pulsing for ever": "<style>@keyframes pulse { to { scale: 1.1 } } #it { animation: pulse .3s infinite }</style>"
    + IT,
    "drifting for ever": "<style>@keyframes drift { to { translate: 0 6px } }"
    "#it { padding: 20px; animation: drift .5s infinite alternate }</style>" + IT,
    "rotated": f'<div style="margin: 100px; width: 50px; transform: rotate(45deg) scale(.7)">{IT}</div>',
    "zoomed": f'<div style="zoom: 2.5; margin: 100px">{IT}</div>',
    "larger than the viewport": '<button id="it" style="width: 4000px; height: 4000px">Go</button>',
    "mostly clipped": '<div style="width: 30px; overflow: clip"><button id="it" style="width: 400px">Go</button></div>',
    "covered only in the middle": '<button id="it" style="position: fixed; inset: 0; width: 300px; height: 100px">Go</button>'
    '<div style="position: fixed; left: 130px; top: 30px; width: 40px; height: 40px; background: red"></div>',
    "under a layer that lets clicks through": IT
    + '<div style="position: fixed; inset: 0; pointer-events: none"></div>',
    "under a spinner that goes away": IT + '<div id="veil" style="position: fixed; inset: 0">Loading</div>'
    "<script>setTimeout(() => veil.remove(), 700)</script>",
    "enabled a little later": '<button id="it" disabled>Go</button><script>setTimeout(() => it.disabled = false, 700)</script>',
    "added a little later": f"<body><script>setTimeout(() => document.body.innerHTML = '{IT}', 700)</script>",
    "without a box of its own": '<a id="it" href="#" style="display: contents"><span>Go</span></a>',
    "around a floated child": '<a id="it" href="#"><div style="float: left">Go</div></a>',
    "an SVG shape": '<svg width="200" height="200"><circle id="it" cx="120" cy="90" r="9"/></svg>',
    "in a modal dialog": f"<dialog id=box>{IT}</dialog><script>box.showModal()</script>",
    "in content that is not rendered yet": f'{gap(5000)}<section style="content-visibility: auto">{gap(900)}{IT}</section>',
}


@pytest.mark.parametrize("html", REACHABLE.values(), ids=REACHABLE)
def test_one_trusted_click_arrives(host, server, visit, html):
    visit(WATCH + html)
    host.do("click", target="#it")
    assert server.notes == ["it"]


UNREACHABLE = {
    "disabled": ('<button id="it" disabled>Go</button>', "disabled"),
    "in a disabled fieldset": (f"<fieldset disabled>{IT}</fieldset>", "disabled"),
    "aria-disabled": ('<div id="it" role="button" aria-disabled="true">Go</div>', "disabled"),
    "not displayed": (f"<div hidden>{IT}</div>", "hidden"),
    "invisible": (f'<div style="visibility: hidden">{IT}</div>', "hidden"),
    "under a clear layer": (IT + '<div style="position: fixed; inset: 0"></div>', "covered"),
    "behind a modal dialog": (IT + "<dialog id=box>Wait</dialog><script>box.showModal()</script>", "covered"),
    "absent": ("<p>Nothing</p>", "not-found"),
}


@pytest.mark.parametrize(("html", "code"), UNREACHABLE.values(), ids=UNREACHABLE)
def test_no_click_is_sent_to_what_cannot_take_it(host, server, visit, html, code):
    visit(WATCH + html)
    assert host.fails("click", target="#it")["code"] == code
    assert server.notes == []


def test_a_consent_overlay_is_named_and_can_be_cleared(host, server, visit):
    visit(
        button("Buy")
        + """<div role="dialog" aria-label="Cookie consent" style="position: fixed; inset: 0; background: #0008">
          <button style="margin: 300px" onclick="this.parentNode.remove()">Decline</button></div>"""
    )
    refused = host.fails("click", target="text=Buy")
    assert refused["code"] == "covered"
    assert "Cookie consent" in refused["error"]
    host.do("click", target="text=Decline")
    host.do("click", target="text=Buy")
    assert server.notes == ["Buy"]


def test_a_layer_that_appears_under_the_pointer_does_not_take_the_click(host, server, visit):
    visit(
        """<button onmouseenter="trap.hidden = false" onclick="note('button')">Go</button>
        <div id="trap" hidden style="position: fixed; inset: 0" onclick="note('trap')">Subscribe</div>"""
    )
    result = host.attempt("click", target="text=Go")
    assert server.notes == ([] if "error" in result else ["button"])


def test_a_button_that_never_rests_is_hit_or_reported(host, server, visit):
    visit(
        WATCH
        + IT
        + "<style>@keyframes run { to { margin-left: 1000px } } #it { animation: run .4s linear infinite }</style>"
    )
    result = host.attempt("click", target="#it")
    assert server.notes == ([] if "error" in result else ["it"])


@pytest.mark.parametrize(
    "style",
    ["display: none", "opacity: 0; position: absolute; z-index: -1", "position: absolute; left: -9999px"]
    + ["position: absolute; width: 1px; height: 1px; clip: rect(0 0 0 0)"],
)
def test_a_hidden_checkbox_is_ticked_through_its_label(host, server, visit, style):
    page = visit(
        f"""<input id="terms" type="checkbox" style="{style}" onchange="note(this.checked)">
        <label for="terms" style="padding: 8px; background: white">I agree</label>"""
    )
    host.do("click", target=page.one("checkbox", "I agree").ref)
    assert server.notes == [True]
    assert "checked" in host.snapshot().one("checkbox").states
    host.do("click", target="label=I agree")
    assert server.notes == [True, False]


def test_a_link_in_the_label_is_not_followed_for_the_checkbox(host, server, visit):
    visit(
        """<label><input type="checkbox" hidden onchange="note('ticked')">I accept
        <a href="#" onclick="note('link')">the terms and conditions of sale</a> in full</label>"""
    )
    host.do("click", target="input")
    assert server.notes == ["ticked"]


@pytest.mark.parametrize(
    "html",
    [
        "<div id=it>Open</div><script>it.addEventListener('click', () => note('hit'))</script>",
        "<div id=it>Open</div><script>it.addEventListener('mousedown', () => note('hit'))</script>",
        "<div id=it>Open</div><script>it.onclick = () => note('hit')</script>",
        "<span onclick=\"note('hit')\">Open</span>",
        "<div style='cursor: pointer'><b>Open</b></div><script>onclick = () => note('hit')</script>",
    ],
)
def test_a_plain_element_that_takes_clicks_has_a_ref(host, server, visit, html):
    page = visit("<p>Inbox</p>" + html)
    host.do("click", target=page.ref("Open"))
    assert server.notes == ["hit"]


def test_events_come_in_the_order_of_a_real_mouse(host, server, visit):
    order = ["mouseover", "mousemove", "pointerdown", "mousedown", "focus", "pointerup", "mouseup", "click"]
    visit(f"{gap(200)}{IT}<script>for (const type of {order}) it.addEventListener(type, () => note(type))</script>")
    host.do("click", target="#it")
    assert list(dict.fromkeys(server.notes)) == order


@pytest.mark.parametrize(
    ("options", "event", "seen"),
    [
        ({"count": 2}, "dblclick", [0, False, False]),
        ({"button": "right"}, "contextmenu", [2, False, False]),
        ({"button": "middle"}, "auxclick", [1, False, False]),
        ({"modifiers": ["Shift", "Control"]}, "click", [0, True, True]),
        ({}, "click", [0, False, False]),
    ],
)
def test_buttons_counts_and_modifiers(host, server, visit, options, event, seen):
    visit(f"{IT}<script>it.addEventListener('{event}', e => note([e.button, e.shiftKey, e.ctrlKey]))</script>")
    host.do("click", target="#it", **options)
    assert server.notes == [seen]


def test_coordinates_are_those_of_the_viewport(host, server, visit):
    visit(gap(5000) + "<script>scrollTo(0, 700); onclick = e => note([e.clientX, e.clientY])</script>")
    host.do("click", coordinate_x=120, coordinate_y=45)
    host.fails("click", coordinate_x=120, coordinate_y=4000)
    assert server.notes == [[120, 45]]


def test_a_button_that_removes_itself_when_pressed_counts_as_clicked(host, server, visit):
    visit("<button onmousedown=\"note('pressed'); this.remove()\">Go</button>")
    host.do("click", target="text=Go")
    assert server.notes == ["pressed"]


def test_an_icon_that_vanishes_while_its_hover_image_loads(host, server, visit):
    svg = "<svg xmlns='http://www.w3.org/2000/svg' width='20' height='20'/>"
    server.route("/plain.svg", Response(svg, type="image/svg+xml"))
    server.route("/hover.svg", Response(svg, type="image/svg+xml", delay=0.1, headers={"Cache-Control": "max-age=60"}))
    style = "#it { content: url(/plain.svg); height: 20px } #it:hover { content: url(/hover.svg) }"
    visit(f"{WATCH}<style>{style}</style><p style='margin: 100px'><span id=it></span></p>")
    host.do("click", target="#it")
    assert server.notes == ["it"]


def test_a_tab_that_is_a_frame_around_its_link(host, server, visit):
    link = '<a id="it" href="#" style="display: block; padding: 5px">2</a>'
    visit(f'{WATCH}<div role="tab" style="float: left; border: 1px solid">{link}</div>')
    host.do("click", target="role=tab")
    assert server.notes == ["it"]


@pytest.mark.parametrize(
    "reaction", ["row.setPointerCapture(event.pointerId)", "document.body.style.pointerEvents = 'none'"]
)
def test_a_press_that_the_page_takes_over_is_sent_once(host, server, visit, reaction):
    visit(f"""<div id="row" onpointerdown="note('pressed'); {reaction}">{IT}</div>""")
    host.do("click", target="#it")
    assert server.notes == ["pressed"]


def test_a_checkbox_under_a_label_that_is_not_tied_to_it(host, visit):
    visit("""<div onclick="it.checked = true"><input id="it" type="checkbox" style="position: absolute">
        <label style="position: relative; display: block; height: 30px">Agree</label></div>""")
    assert "[checked]" in host.do("click", target="#it").view


def test_the_areas_of_an_image_map(host, server, visit):
    areas = {
        "North": 'href="#n" coords="0,0,100,40"',
        "Lake": 'href="#l" shape="circle" coords="200, 150, 12"',
        "South": 'shape="poly" coords="0,200 300,290 0,290"',
        "Elsewhere": 'href="#e" shape="default"',
    }
    tags = "".join(f'<area alt="{name}" {shape} onclick="note(alt); return false">' for name, shape in areas.items())
    image = """<img usemap="#land" width="300" height="300" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">"""
    page = visit(
        f'<map name="land">{tags}</map><map name="unused"><area href="#" alt="Unused"></map>{gap(3000)}{image}'
    )
    assert "Unused" not in page.text
    for name in areas:
        host.do("click", target=page.ref(name))
    host.do("click", target='role=link[name="Lake"]')
    assert server.notes == [*areas, "Lake"]
