"""Dragging and hovering work as with a mouse."""

import pytest

from tests.pages.parts import button, gap

CARD = """<p draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card 7')">Card</p>"""
ZONE = """<p style="padding: 30px" ondragover="return false"
  ondrop="note([event.isTrusted, event.dataTransfer.getData('text/plain')]); return false">Done</p>"""


def drag(host, source, destination):
    return host.do("drag", **{"from": source, "to": destination})


@pytest.mark.parametrize("distance", [50, 3000], ids=["near", "below the fold"])
def test_html5_drag_and_drop(host, server, visit, distance):
    page = visit(CARD + gap(distance) + ZONE + button("After"))
    drag(host, page.ref("Card"), "text=Done")
    host.do("click", target="text=After")
    assert server.notes == [[True, "card 7"], "After"]


def test_a_drop_zone_has_a_ref(host, server, visit):
    page = visit(CARD + ZONE)
    drag(host, page.ref("Card"), page.ref("Done"))
    assert server.notes == [[True, "card 7"]]


@pytest.mark.parametrize("kind", ["pointer", "mouse"])
def test_a_list_that_needs_several_moves_to_start(host, visit, kind):
    visit(
        f"""<ul id="list" style="user-select: none; line-height: 40px"><li>One<li>Two<li>Three</ul><script>
        let held, moves;
        list.on{kind}down = event => {{ held = event.target; moves = 0 }};
        on{kind}move = event => moves += event.buttons == 1;
        on{kind}up = event => moves >= 3 && event.target.after(held);
        </script>"""
    )
    assert "One" in drag(host, "text=One", "text=Three").view
    assert host.js("list.innerText").split() == ["Two", "Three", "One"]


def test_a_slider_that_captures_the_pointer(host, server, visit):
    visit(
        """<div id="knob" role="slider" style="position: fixed; z-index: 1; left: 0; top: 50px; width: 20px; height: 20px"
          onpointerdown="setPointerCapture(event.pointerId)" onpointerup="note(offsetLeft)"
          onpointermove="if (hasPointerCapture(event.pointerId)) style.left = event.clientX - 10 + 'px'"></div>
        <div id="mark" style="position: fixed; left: 300px; top: 50px; width: 20px; height: 20px"></div>"""
    )
    drag(host, "#knob", "#mark")
    drag(host, "#knob", "point=510,60")
    assert server.notes == [300, 500]


def test_a_native_slider(host, visit):
    visit("<input id=it type=range><span id=end style='margin-left: 50px'>Loud</span>")
    drag(host, "#it", "#end")
    assert host.js("it.value") == "100"


def test_a_failed_drag_leaves_the_button_up(host, server, visit):
    visit(CARD + "<p onmousemove='note(event.buttons)'>Rest</p>")
    assert host.fails("drag", **{"from": "text=Card", "to": "#missing"})["code"] == "not-found"
    host.do("hover", target="text=Rest")
    assert set(server.notes) == {0}


def test_a_menu_shown_by_css(host, server, visit):
    page = visit(
        f"""<style>li > ul {{ display: none }} li:hover > ul {{ display: block }}</style>{gap(100)}
        <ul><li><a href="#">Products</a><ul><li><a href="#">Tools</a><ul><li>{button("Hammer")}</ul></ul></ul>"""
    )
    assert "Tools" not in page
    assert "Tools" in host.do("hover", target=page.ref("Products")).view
    assert "Hammer" in host.do("hover", target="text=Tools").view
    host.do("click", target="text=Hammer")
    assert server.notes == ["Hammer"]


def test_a_tooltip_that_waits(host, visit):
    visit(
        f"""{gap(100)}<button onmouseenter="setTimeout(() => tip.hidden = false, 300)" onmouseleave="tip.hidden = true">Info
        </button><p id="tip" role="tooltip" hidden>Ships Monday</p><p>Elsewhere</p>"""
    )
    assert "Ships Monday" in host.do("hover", target="text=Info").view
    host.do("hover", target="text=Elsewhere")
    assert "Ships Monday" not in host.snapshot()


def test_a_disabled_button_can_be_hovered(host, visit):
    visit(
        f"{gap(100)}<style>i {{ display: none }} :hover + i {{ display: block }}</style><button disabled>Pay</button><i>Cart is empty</i>"
    )
    assert "Cart is empty" in host.do("hover", target="text=Pay").view


def test_a_button_that_shows_only_while_its_row_is_hovered(host, server, visit):
    visit(f"{gap(100)}<style>li:not(:hover) button {{ opacity: 0 }}</style><li>Milk {button('Remove')}</li>")
    host.do("click", target="text=Remove")
    assert server.notes == ["Remove"]


def test_a_drop_counts_once_the_item_has_glided_into_place(host, visit):
    visit("""<p id="item" style="transition: translate .2s">Item</p><p id="bin">Bin</p><script>
        onpointerup = () => item.style.translate = "0 30px";
        document.addEventListener("transitionend", () => bin.textContent = "Taken")</script>""")
    assert "Taken" in host.do("drag", **{"from": "#item", "to": "#bin"}).view
