"""What is in a shadow root is seen and usable like the rest."""

import json
import threading
import time

import pytest

from tests.pages.parts import button, frame
from tests.support import Response

WIDGET = f"""<h2>Widget title</h2>{button("Press")}
<label for="name">Name</label><input id="name" onkeydown="event.key == 'Enter' && note(value)">
<select aria-label="Size" onchange="note(value)"><option>S<option>L</select>"""


def shadow(mode, html, light=""):
    return f'<div><template shadowrootmode="{mode}">{html}</template>{light}</div>'


def scripted(mode, html):
    return f"<x-box></x-box><script>document.querySelector('x-box').attachShadow({{mode: '{mode}'}}).innerHTML = {json.dumps(html)}</script>"


PLACES = {
    "open": lambda server: scripted("open", WIDGET),
    "closed": lambda server: scripted("closed", WIDGET),
    "declared closed": lambda server: shadow("closed", WIDGET),
    "nested": lambda server: shadow("closed", shadow("open", shadow("closed", WIDGET))),
    "slotted": lambda server: shadow("open", "<section><slot></slot></section>", WIDGET),
    "slotted in closed": lambda server: shadow("closed", "<section><slot></slot></section>", WIDGET),
    "in a frame": lambda server: frame(server.page(scripted("closed", WIDGET))),
    "in a cross-site frame": lambda server: frame(server.page(shadow("closed", WIDGET), cross_site=True)),
    "around a frame": lambda server: shadow("closed", frame(server.page(WIDGET, cross_site=True))),
}


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_reading_and_acting(host, server, visit, place):
    page = visit(place(server))
    host.do("click", target=page.ref("Press"))
    host.do("click", target="text=Press")
    host.do("click", target="button")
    host.do("input", target="label=Name", text="Ada", submit=True)
    host.do("select_dropdown", target='role=combobox[name="Size"]', text="L")
    assert server.notes == ["Press", "Press", "Press", "Ada", "L"]
    assert "Widget title" in host.do("extract").content
    assert "Widget title" in host.do("search_page", pattern="title").content
    assert "Widget title" in host.do("find_elements", selector="h2").content


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_slots_are_read_in_the_order_they_show(host, visit, mode):
    inside = (
        "<p><slot name=a></slot></p><p>middle</p><p><slot name=b>unused</slot></p><p><slot name=c>fallback</slot></p>"
    )
    page = visit(shadow(mode, inside, "<i slot=b>last</i><i slot=a>first</i><i slot=none>unslotted</i>"))
    for text in (page.text, host.do("extract").content):
        assert text.index("first") < text.index("middle") < text.index("last") < text.index("fallback")
        assert "unused" not in text
        assert "unslotted" not in text


@pytest.mark.parametrize("mode", ["open", "closed"])
@pytest.mark.parametrize("label", ["Save", "<b>Save</b>"])
def test_a_button_named_by_its_slot(host, server, visit, mode, label):
    page = visit(shadow(mode, "<button onclick='note(1)'><slot></slot></button>", label))
    host.do("click", target=page.one("button", "Save").ref)
    host.do("click", target="text=Save")
    assert server.notes == [1, 1]


def test_a_closed_root_that_a_click_creates(host, visit):
    visit(
        "<div id=spot></div><button onclick=\"spot.attachShadow({mode: 'closed'}).innerHTML = '<p>Born late</p>'\">Go</button>"
    )
    assert "Born late" in host.do("click", target="text=Go").view


@pytest.mark.parametrize("depth", [0, 1, 2], ids=["page", "frame", "frame of a frame"])
def test_a_closed_root_that_the_parser_reaches_late(server, visit, host, depth):
    def stream():
        yield b"<!doctype html><p>Early</p>" + b" " * 2000
        time.sleep(0.3)
        yield shadow("closed", button("Late")).encode()

    url = server.route("/slow", Response(stream()))
    for _ in range(depth):
        url = server.page(frame(url))
    assert 'button "Late"' in host.do("navigate", url=url).view


def test_a_closed_root_in_a_frame_that_was_still_loading_at_the_last_look(server, visit, host):
    may_finish = threading.Event()

    def stream():
        yield b"<!doctype html><p>Early</p>" + b" " * 2000
        may_finish.wait(60)
        yield shadow("closed", button("Late")).encode()

    # Several, so that one that is parsed is met before the one that is not.
    parsed = frame(server.page("<p>Whole</p>")) * 8
    assert "Early" in visit(frame(server.route("/slow", Response(stream()))) + parsed).text
    may_finish.set()
    host.do("wait", target="text=Late")


def test_a_closed_root_that_holds_only_text(visit):
    assert "Bare words" in visit(scripted("closed", "Bare words"))


def test_a_layer_in_a_closed_root_covers_the_page(host, server, visit):
    visit(button("Buy") + shadow("closed", "<div style='position: fixed; inset: 0'>Cookies</div>"))
    assert host.fails("click", target="text=Buy")["code"] == "covered"
    assert server.notes == []


def test_the_browsers_own_shadow_trees_stay_out(visit):
    page = visit(
        "<input type=date aria-label=Day><video controls></video><input placeholder=Find><progress></progress>"
    )
    assert len(page.nodes) <= 4


def test_a_custom_button_is_one_line(visit):
    page = visit("""<div role="button"><template shadowrootmode="open"><span onclick="0"><slot></slot></span>
        <i onclick="0" style="padding: 8px"></i></template>Save</div>""")
    assert [(node.role, node.label) for node in page.nodes] == [("button", "Save")]


def test_a_role_and_a_state_that_only_its_internals_give(host, visit):
    page = visit("""<script>customElements.define("x-switch", class extends HTMLElement {
          #internals = Object.assign(this.attachInternals(), {role: "switch", ariaLabel: "Wi-Fi", ariaChecked: "false"});
          connectedCallback() { this.onclick = () => this.#internals.ariaChecked = "true" }
        })</script><x-switch style="display: block; width: 30px; height: 20px"></x-switch>""")
    assert "checked" not in page.one("switch", "Wi-Fi").states
    host.do("fill_form", fields=[{"target": "label=Wi-Fi", "value": True}])
    assert "checked" in host.snapshot().one("switch").states
    host.do("hover", target='role=switch[name="Wi-Fi"]')
