import json
from pathlib import Path

import pytest

from tests.support import Response

NAMES = [f"item {n}" for n in range(12)]
DATA = f"""<style>li {{ height: 200px }}</style><ul id=list></ul><script>
const names = {json.dumps(NAMES)};
const items = (from, to) => names.slice(from, to).map((name) => `<li><b>${{name}}</b></li>`).join("");
let shown = 4; list.innerHTML = items(0, 4);</script>"""

LISTINGS = {
    "a button that swaps the rows": """<button onclick="setTimeout(() => { list.innerHTML = items(shown, shown += 4);
        this.disabled = shown == 12 }, 700)">Next ›</button>""",
    "recycled elements": """<button aria-label="Go to next page" onclick="for (const b of list.querySelectorAll('b'))
        b.textContent = names[shown++]; this.ariaDisabled = shown == 12">›</button>""",
    "a pager that goes round": """<button onclick="shown %= 12; list.innerHTML = items(shown, shown += 4)">Weiter</button>""",
    "a disabled list item": """<div class=page-item><a href=# onclick="list.innerHTML = items(shown, shown += 4);
        this.parentNode.classList.toggle('disabled', shown == 12); return false">Next</a></div>""",
    "rows that are only hidden": """<button id=go>Next</button><script>list.innerHTML = items(0, 12); shown = 0;
        (go.onclick = () => { [...list.children].forEach((li, n) => li.hidden = n < shown || n >= shown + 4);
        go.disabled = (shown += 4) == 12 })()</script>""",
    "load more, rebuilding the list": """<button onclick="list.innerHTML = items(0, shown += 4);
        if (shown == 12) this.remove()">Load more</button>""",
    "page numbers alone": """<p id=numbers></p><script>const show = (page) => { list.innerHTML = items(page * 4 - 4, page * 4);
        numbers.innerHTML = [1, 2, 3].map((n) => `<button aria-current=${n == page} onclick="show(${n})">${n}</button>`).join("")
        }; show(1)</script>""",
    "a button under a pane": """<style>ul { height: 250px; overflow: auto; padding: 0 }</style>
        <button onclick="list.innerHTML = items(shown, shown += 4); this.disabled = shown == 12">Next</button>""",
    "an arrow with no name": """<button class="btn pagination-next" style="width: 30px; height: 30px"
        onclick="list.innerHTML = items(shown, shown += 4); this.disabled = shown == 12"></button>""",
    "endless scroll": """<p style="margin-top: 600px" id=end>…</p><script>new IntersectionObserver(([it]) =>
        it.isIntersecting && setTimeout(() => list.insertAdjacentHTML("beforeend", items(shown, shown += 4)), 300)
        ).observe(end)</script>""",
    "a virtual list in a pane": """<div id=pane style="height: 300px; overflow: auto"><div id=track
        style="height: 2400px; box-sizing: border-box"></div></div><script>track.append(list); list.style.margin = 0;
        pane.style.overflowAnchor = "none"; pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 200);
        track.style.paddingTop = first * 200 + "px"; list.innerHTML = items(first, first + 4) }</script>""",
}


def collect(host, **params):
    return host.do("collect_rows", **{"rows": "li", "columns": {"name": "b"}, **params})


@pytest.mark.parametrize("controls", LISTINGS.values(), ids=LISTINGS)
def test_every_row_once(on_page, controls):
    data = collect(on_page(DATA + controls))["data"]
    assert [row["name"] for row in data["rows"]] == NAMES
    assert data["complete"]


@pytest.fixture
def pages(anywhere, server):
    """Three pages behind links, with a carousel above and the same row at both sides of a page break."""
    for page in (1, 2, 3):
        rows = "".join(f"<li><a href=/p/{n}><b>{n}</b></a></li>" for n in (page, page + 1))
        link = f"<a class=on href=/{page + 1}>Next »</a>" if page < 3 else "<span>Next »</span>"
        server.page(f"<button onclick=\"note('carousel')\">Next</button><ul>{rows}</ul>{link}", f"/{page}")
    anywhere.do("navigate", url=server.url("/1"))
    return anywhere


def test_pages_behind_links(pages, server):
    result = pages.do("collect_rows", rows="li")
    expected = [{"text": str(n), "link": server.url(f"/p/{n}")} for n in (1, 2, 2, 3, 3, 4)]
    assert result["data"]["rows"] == json.loads(Path(result["attachments"][0]).read_text()) == expected
    assert (result["data"]["pages"], result["data"]["complete"], server.notes) == (3, True, [])


PAGERS = {
    "numbers, and a link to the last page": lambda page, rows: (
        rows
        + " ".join(f"<b>{n}</b>" if n == page else f"<a href=/{n}>{n}</a>" for n in (1, 2, 3))
        + " <a href=/3>»</a>" * (page < 3)
    ),
    "above the list": lambda page, rows: f"<a href=/{page + 1}>Next</a>" * (page < 3) + rows,
    "named in the head": lambda page, rows: (
        f"<link rel=next href=/{page + 1}><a href=/{page + 1}>On</a>" * (page < 3) + rows
    ),
}


@pytest.mark.parametrize("pager", PAGERS.values(), ids=PAGERS)
def test_cards_that_are_links(anywhere, server, pager):
    for page in (1, 2, 3):
        server.page(pager(page, f"<p><a class=card href=/p/{page}>Card {page}</a></p>"), f"/{page}")
    anywhere.do("navigate", url=server.url("/1"))
    data = anywhere.do("collect_rows", rows=".card")["data"]
    assert data["rows"] == [{"text": f"Card {n}", "link": server.url(f"/p/{n}")} for n in (1, 2, 3)]
    assert data["complete"]


def test_a_button_that_loads_nothing_is_not_the_end(on_page):
    result = collect(on_page(DATA + "<button onclick=\"fetch('/gone')\">Load more</button>"))
    assert (len(result["data"]["rows"]), result["data"]["complete"]) == (4, False)
    assert '"Load more" showed no new rows' in result.content


@pytest.mark.parametrize(("limit", "count"), [({"max_rows": 3}, 3), ({"max_pages": 2}, 4)])
def test_a_limit_is_reported(pages, server, limit, count):
    result = collect(pages, next="a.on", **limit)
    assert (len(result["data"]["rows"]), result["data"]["complete"]) == (count, False)
    assert next(iter(limit)) in result.content
    assert not server.hits("/3")


def test_a_broken_page_keeps_the_earlier_rows(pages, server):
    server.route("/3", Response("Oops", status=500))
    result = collect(pages)
    assert (len(result["data"]["rows"]), result["data"]["complete"]) == (4, False)
    assert "500" in result.content


def test_wrong_selectors(pages):
    assert pages.fails("collect_rows", rows=".none")["code"] == "not-found"
    assert pages.fails("collect_rows", rows="li", columns={"a": "[["})["code"] == "invalid"
    assert pages.fails("collect_rows", rows="li", columns={"file": "a"}, download="a")["code"] == "invalid"
    assert "nothing on the page matches .none" in collect(pages, next=".none").content


def test_a_file_from_each_row(on_page, server):
    named = {"Content-Disposition": 'attachment; filename="../invoice.pdf"'}
    for n in (1, 2):
        server.route(f"/get/{n}", Response(f"pdf {n}", type="application/pdf", headers=named))
    host = on_page(
        """<script>function save(text) { Object.assign(document.createElement("a"),
        { href: URL.createObjectURL(new Blob([text])), download: "made.txt" }).click() }</script><ul>
        <li><b>1</b><a class=get href=/get/1>PDF</a><li><b>2</b><a class=get href=/get/2>PDF</a>
        <li><b>3</b><button class=get onclick="save('three')">Save</button>
        <li><b>4</b><a class=get href=# onclick="save('four'); return false">Save</a>
        <li><b>5</b><a class=get href=/gone>PDF</a><li><b>6</b></ul>"""
    )
    result = collect(host, download=".get", max_pages=1)
    files = {Path(path).name: Path(path).read_text() for path in result["attachments"]}
    rows = result["data"]["rows"]
    assert [files.get(row["file"]) for row in rows] == ["pdf 1", "pdf 2", "three", "four", None, None]
    assert "404" in rows[4]["error"]
