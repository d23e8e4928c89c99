"""Every reply is within its budget and says how to get the rest."""

import json
import re

import pytest

from tests.pages.parts import REPLY_BUDGET, VIEW_BUDGET, attachment, gap, png_size


def rows(count):
    cells = (f"<tr><td>item-{n}-x<td>Some words about it<td><button>Edit</button>" for n in range(count))
    return f"<table>{''.join(cells)}</table>"


def items(text):
    return [int(n) for n in re.findall(r"item-(\d+)-x", text)]


def read_on(host, action, parameter, **params):
    """Follows each reply's own hint on where to go on."""
    text, start = "", 0
    while True:
        part = host.do(action, **params, **{parameter: start}).content
        assert len(part) <= REPLY_BUDGET
        text += part
        hint = re.search(rf"\b{parameter}\W{{1,4}}(\d+)", part[-400:])
        if not hint:
            return text
        assert int(hint[1]) > start
        start = int(hint[1])


def test_a_page_that_fits_is_shown_whole(visit):
    assert "Footer" in visit(f"<h1>Top</h1>{gap(20_000)}<p>Footer</p>")


def test_thousands_of_rows_show_the_viewport_and_point_to_the_rest(host, visit):
    for page in (visit(rows(3000)), host.snapshot()):
        assert len(page.text) <= VIEW_BUDGET
        assert items(page.text)[:10] == list(range(10))
        assert "scope" in page
    host.do("find_text", text="item-2500-x")
    shown = items(host.snapshot().text)
    assert 2500 in shown
    assert 0 not in shown


def test_paging_through_the_snapshot_gives_every_row_once(host, visit):
    visit(rows(2500))
    assert items(read_on(host, "snapshot", "start", scope="page")) == list(range(2500))


def test_paging_through_extract_gives_every_row_once(host, visit):
    visit("".join(f"<p>item-{n}-x is described here, naïvely 🙂 and at some length</p>" for n in range(3000)))
    assert items(read_on(host, "extract", "start_from_char")) == list(range(3000))


@pytest.mark.parametrize(
    "html",
    [
        f"<p>{'word ' * 100_000}</p>",
        f"<p>{'x' * 500_000}</p>",
        f"<textarea>{'word ' * 100_000}</textarea>",
        f"<button aria-label='{'name ' * 100_000}'></button>",
        f"<a href='/{'a' * 500_000}'>Link</a>",
        f"<title>{'title ' * 100_000}</title>",
        f"<script>history.replaceState(0, '', '#{'a' * 500_000}')</script>",
        f"<select>{''.join(f'<option>Choice {n}' for n in range(10_000))}</select>",
        "<body style='font-size: 2px'>" + "<a href='#'>tiny link</a> " * 8000,
    ],
    ids=["text", "word", "value", "name", "href", "title", "url", "options", "crowded viewport"],
)
def test_one_huge_thing_does_not_break_the_budget(host, server, html):
    for reply in (host.do("navigate", url=server.page(html)), host.do("snapshot")):
        assert len(reply.view + reply.content) <= VIEW_BUDGET + 3000
        assert len(reply.text) <= 2 * VIEW_BUDGET


def test_the_diff_has_a_budget_too(host, visit):
    visit(f"<button onclick='list.hidden = false'>Show</button><div id=list hidden>{rows(3000)}</div>")
    shown = host.do("click", target="text=Show").view
    assert "item-0-x" in shown
    assert len(shown) <= VIEW_BUDGET


def test_searches_are_capped_and_give_the_total(host, visit):
    visit(rows(3000))
    for action, params in (("find_elements", {"selector": "tr"}), ("search_page", {"pattern": "Some words"})):
        found = host.do(action, **params).content
        assert len(found) <= REPLY_BUDGET
        assert re.search("3,?000", found)
        assert len(host.do(action, **params, max_results=100_000).content) <= REPLY_BUDGET


def test_a_script_result_is_capped(host, visit):
    visit("<p>Hi</p>")
    assert len(host.attempt("evaluate", code="'x'.repeat(3e6)").text) <= REPLY_BUDGET + 2000


def test_a_page_that_logs_in_a_loop(host, visit):
    visit(
        """<script>setInterval(() => { for (let n = 0; n < 20; n++) console.log("noise ".repeat(500)) }, 20)</script>
        <button onclick="this.textContent = 'Clicked'">Go</button>"""
    )
    clicked = host.do("click", target="text=Go")
    assert "Clicked" in clicked.view
    assert "noise" not in clicked.text
    log = host.do("console").content
    assert "noise" in log
    assert len(log) <= REPLY_BUDGET


@pytest.mark.parametrize(("width", "height"), [(800, 20_000), (20_000, 600)])
@pytest.mark.parametrize("options", [{"full_page": True}, {"target": "#all"}], ids=["page", "element"])
def test_a_screenshot_stays_within_what_models_accept(host, visit, width, height, options):
    visit(f"<div id=all style='width: {width}px; height: {height}px; background: teal'></div>")
    size = png_size(attachment(host.do("screenshot", file_name="large.png", **options)))
    assert 2000 < max(size) <= 8000


def test_a_grid_made_of_plain_elements_is_extracted_as_a_table(host, visit):
    def row(role, *cells):
        return "<div role=row>" + "".join(f"<div role={role}><span>{cell}</span></div>" for cell in cells) + "</div>"

    visit(
        f"<div role=grid><div>{row('columnheader', 'Make', 'Price')}</div><div>{row('gridcell', 'Ford', 32)}</div></div>"
    )
    assert "| Ford | 32 |" in " ".join(host.do("extract").content.split())


def test_a_page_that_shrinks_is_shown_whole_again(host, visit):
    rest = "<div style='height: 3000px'></div><p>The end"
    visit(f"<button onclick='long.remove()'>Less</button><div id=long>{'<p>Some words here' * 2000}</div>{rest}")
    assert "The end" in host.do("click", target="text=Less").view


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("({at: new Date(0)})", {"at": "1970-01-01T00:00:00.000Z"}),
        ("new Proxy({list: new Proxy([1], {})}, {})", {"list": [1]}),
        ("async () => [new Set([1]), new Map([['a', 2]])]", [[1], [["a", 2]]]),
    ],
)
def test_a_scripts_value_is_not_lost_on_its_way_to_json(host, code, value):
    assert json.loads(host.do("evaluate", code=code).content) == value
