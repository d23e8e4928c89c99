"""Steps as CAMEL's users write them, and the replies that they expect."""

import pytest


def details(host, **step):
    result = host.send(step)
    assert result["success"] is True and result["message"]
    return result["details"]


def test_a_click_tries_ref_selector_and_text_in_that_order(host, server, visit):
    page = visit("".join(f"<button id={name} onclick='note(id)'>{name}</button>" for name in "abc"))
    assert details(host, type="click", ref=page.ref("a"), selector="#b", text="c")["strategies_tried"] == [
        page.ref("a")
    ]
    assert details(host, type="click", ref="e999999", selector="#b", text="c")["successful_strategy"] == "#b"
    assert details(host, type="click", ref="e999999", selector="#none", text="c")["new_tab_created"] is False
    assert server.notes == ["a", "b", "c"]


def test_a_click_follows_the_tab_that_it_opens(host, server, visit):
    visit(f"<a href='{server.page('Elsewhere')}' target=_blank>Open</a>")
    result = host.send({"type": "click", "text": "Open"})
    assert result["details"]["new_tab_created"] is True and "Elsewhere" in result.view


def test_a_form(host, server, visit):
    page = visit(
        """<form onsubmit="note([q.value, size.value]); return false"><select id=size><option>S<option value=l>Large</select>
        <input id=q aria-label=Query></form>"""
    )
    assert details(host, type="select", selector="#size", value="l") == {"target": "#size", "value": "l"}
    typed = host.send({"type": "type", "ref": page.ref("Query"), "text": "wrong"})
    assert typed["details"] == {"target": page.ref("Query"), "text_length": 5}
    assert "wrong" not in typed["message"] and "wrong" in typed.view
    assert details(host, type="press_key", keys=["Control", "a"]) == {"keys": "Control+a"}
    details(host, type="press_key", keys=["x"])
    details(host, type="enter")
    assert server.notes == [["x", "l"]]


def test_extract_gives_plain_text_and_no_snapshot(host, visit):
    text = "2 * 3 = six_ " * 20 + "end"
    result = host.send({"type": "extract", "ref": visit(f"<h1><b>{text}</b></h1>").one("heading").ref})
    assert (result["details"]["extracted_text"], result["details"]["text_length"]) == (text, len(text))
    assert text[:100] in result["message"] and text[:101] not in result["message"] and not result.view


def test_navigate_wait_and_scroll(host, server):
    details(host, type="navigate", url=server.page("<div style='height: 9000px'>Tall</div>"))
    assert details(host, type="wait", timeout=10)["wait_type"] == "timeout"
    assert details(host, type="wait", selector="div")["wait_type"] == "selector"
    clamped = details(host, type="scroll", amount=7000)
    assert clamped == {"direction": "down", "requested_amount": 7000, "actual_amount": 5000}
    details(host, type="scroll", direction="up")
    assert host.js("scrollY") == 4700


def test_the_mouse(host, server, visit):
    page = visit(
        """<body style="margin: 0"><button style="width: 100px; height: 40px">From</button><button>To</button><script>
        oncontextmenu = ondblclick = (event) => { note([event.type, event.x, event.y]); return false }</script>"""
    )
    for control in ("right_click", "dblclick"):
        details(host, type="mouse_control", control=control, x=300, y=200)
    assert server.notes == [["contextmenu", 300, 200], ["dblclick", 300, 200]]
    dragged = details(host, type="mouse_drag", from_ref=page.ref("From"), to_ref=page.ref("To"))
    assert dragged["from_coordinates"] == {"x": 50, "y": 20} and dragged["to_coordinates"]["x"] > 100


@pytest.mark.parametrize(
    "step",
    [
        {},
        {"ref": "e1"},
        {"type": None},
        {"type": "fly"},
        {"type": "click"},
        {"type": "click", "ref": "e999999"},
        {"type": "scroll", "direction": "left"},
        {"type": "scroll", "amount": "far"},
        {"type": "mouse_control", "x": 99_999, "y": 5},
        {"type": "press_key", "keys": []},
        {"type": "press_key", "keys": ["Bogus"]},
    ],
    ids=str,
)
def test_a_failure_is_a_reply_like_any_other(host, step):
    result = host.send(step)
    assert result["success"] is False and result["message"] and isinstance(result["details"], dict)
