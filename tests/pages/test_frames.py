"""Every action and every read works inside frames, with refs like any other."""

import pytest

from tests.pages.parts import attachment, button, frame, gap, png_size, srcdoc
from tests.support import Response, eventually

FORM = f"""<h2>Payment</h2><p>Total 42 euros</p>
{button("Pay", "width: 40px; height: 20px; padding: 0")}
<input aria-label="Card" oninput="window.card = this.value" onkeydown="event.key == 'Enter' && note(card)">
<select aria-label="Month" onchange="note(this.value)"><option>May<option>June</select>
<div id="listener">Help</div><script>listener.addEventListener("click", () => note("Help"))</script>
{gap(1500)}{button("Far")}"""


def cross(server, html, style=""):
    return frame(server.page(html, cross_site=True), style)


EMBEDDINGS = {
    "same origin": lambda server, html: frame(server.page(html)),
    "srcdoc": lambda server, html: srcdoc(html),
    "cross-site": cross,
    "nested": lambda server, html: cross(server, gap(30) + frame(server.page(html), "width: 500px; height: 300px")),
    "nested in one process": lambda server, html: cross(server, gap(30) + cross(server, html, "width: 500px")),
    "scrolled": lambda server, html: gap(3000) + cross(server, gap(700) + html) + gap(3000),
    "bordered": lambda server, html: cross(server, html, "border: 40px solid; padding: 35px; margin: 20px"),
    "scaled": lambda server, html: cross(server, html, "transform: translate(200px, 60px) scale(.6)"),
    "rotated": lambda server, html: cross(server, html, "margin: 120px; transform: rotate(20deg)"),
    "same origin, rotated": lambda server, html: frame(server.page(html), "margin: 120px; rotate: 180deg; scale: .8"),
}


@pytest.fixture(params=EMBEDDINGS)
def embed(request, host, server, visit):
    def embed(html):
        visit("<h1>Shop</h1>" + EMBEDDINGS[request.param](server, html))
        host.do("wait", target="h2")
        return host.snapshot()

    return embed


def test_acting(host, server, embed):
    page = embed(FORM)
    host.do("click", target=page.ref("Pay"))
    host.do("input", target=page.ref("Card"), text="4242")
    host.do("send_keys", keys="Enter")
    host.do("select_dropdown", target="label=Month", text="June")
    host.do("click", target=page.ref("Help"))
    host.do("click", target="text=Far")
    assert server.notes == ["Pay", "4242", "June", "Help", "Far"]


@pytest.mark.parametrize("embed", ["same origin", "srcdoc", "cross-site", "nested"], indirect=True)
def test_reading(host, embed):
    page = embed(FORM)
    assert "Total 42 euros" in page
    assert "Total 42 euros" in host.do("extract").content
    assert "Total 42 euros" in host.do("search_page", pattern="42").content
    assert "Payment" in host.do("find_elements", selector="h2").content
    assert "June" in host.do("dropdown_options", target=page.ref("Month")).content
    assert "Shop" not in host.snapshot(target=page.all("iframe")[0].ref)
    assert png_size(attachment(host.do("screenshot", target="text=Pay", file_name="pay.png"))) == pytest.approx(
        (40, 20), abs=2
    )


@pytest.mark.parametrize("embed", ["same origin", "cross-site"], indirect=True)
def test_a_result_shows_what_happened_in_the_frame(host, server, embed):
    server.page("<h2>Receipt</h2>", "/receipt", delay=0.2)
    server.page("", "/slow", delay=0.2)
    embed(
        """<h2>Cart</h2><a href="/receipt">Finish</a>
        <button onclick="fetch('/slow').then(() => this.textContent = 'Updated')">Update</button>"""
    )
    assert "Updated" in host.do("click", target="text=Update").view
    assert "Receipt" in host.do("click", target="text=Finish").view


@pytest.mark.parametrize("embed", ["same origin", "cross-site"], indirect=True)
def test_scrolling_hovering_and_dragging(host, server, embed):
    page = embed(
        f"""<h2 onmouseenter="note('hover')">Board</h2><p draggable="true">Card</p>
        <p ondragover="return false" ondrop="note('drop')">Done</p>{gap(2000)}
        <script>onscroll = () => note(scrollY)</script>"""
    )
    host.do("hover", target="h2")
    host.do("drag", **{"from": "text=Card", "to": "text=Done"})
    host.do("scroll", target=page.one("iframe").ref, pixels=300)
    eventually(lambda: 300 in server.notes)
    assert server.notes[0] == "hover"
    assert server.notes.count("drop") == 1


def test_a_frame_that_is_still_loading(host, server, visit):
    url = server.page(button("Late"), cross_site=True, delay=0.8)
    visit(f"<body><script>setTimeout(() => document.body.innerHTML = `{frame(url)}`, 100)</script>")
    host.do("click", target="text=Late")
    assert server.notes == ["Late"]


def test_a_frame_that_changes_site_twice(host, server, visit):
    last = server.page(button("Home again"))
    away = server.page(f'<a href="{last}">Return</a>', cross_site=True)
    visit(frame(server.page(f'<a href="{away}">Leave</a>')))
    for text in ("Leave", "Return", "Home again"):
        host.do("click", target=f"text={text}")
    assert server.notes == ["Home again"]


def test_a_frame_written_by_script(host, server, visit):
    page = visit(
        """<iframe></iframe><script>
        frames[0].document.write("<button onclick='parent.note(event.isTrusted)'>Written</button>");
        frames[0].document.close()</script>"""
    )
    host.do("click", target=page.ref("Written"))
    assert server.notes == [True]


def test_a_sandboxed_frame_without_scripts(host, visit):
    visit('<iframe sandbox srcdoc="<label><input type=checkbox>Agree</label>"></iframe>')
    host.do("click", target="label=Agree")
    assert "checked" in host.snapshot().one("checkbox").states


def test_a_frameset(host, server, visit):
    menu, content = server.page("<p>Menu</p>"), server.page(button("Content"))
    page = visit(f'<frameset cols="30%, 70%"><frame src="{menu}"><frame src="{content}"></frameset>')
    host.do("click", target=page.ref("Content"))
    assert server.notes == ["Content"]


def test_a_layer_of_the_page_covers_its_frame(host, server, visit):
    veil = '<div style="position: fixed; inset: 0" onclick="note(0)">Newsletter</div>'
    visit(cross(server, button("Pay")) + veil)
    refused = host.fails("click", target="text=Pay")
    assert refused["code"] == "covered"
    assert "Newsletter" in refused["error"]
    assert server.notes == []


def test_a_hidden_frame_is_not_shown_and_is_no_twin(host, server, visit):
    page = visit(button("Pay") + cross(server, "<p>Tracker</p><button>Pay</button>", "display: none"))
    assert "Tracker" not in page
    host.do("click", target="text=Pay")
    assert server.notes == ["Pay"]


def test_a_frame_that_its_own_button_removes(host, server, visit):
    banner = cross(server, "<button onclick=\"parent.postMessage(0, '*')\">Dismiss</button>")
    visit(banner + "<script>onmessage = () => document.querySelector('iframe').remove()</script>")
    host.do("click", target="text=Dismiss")
    eventually(lambda: "Dismiss" not in host.snapshot())


def test_what_a_frames_message_makes_its_parent_load(host, server, visit):
    server.route("/paid", Response("Thank you", delay=0.2))
    frame = server.page("<button onclick=\"parent.postMessage('paid', '*')\">Pay</button>", cross_site=True)
    visit(
        f"""<iframe src="{frame}"></iframe><p id="out"></p>
        <script>onmessage = async () => out.textContent = await (await fetch("/paid")).text()</script>"""
    )
    assert "Thank you" in host.do("click", target="text=Pay").view
