"""`extract` keeps what a page's structure says."""

import pytest

BLOCKS = {
    "code": (
        "<pre><code class=language-py>def f():\n  <b>return</b> 1</code></pre>",
        "```py\ndef f():\n  return 1\n```",
    ),
    "code in lines": ("<pre><div>if *a:</div><div>  b</div></pre>", "```\nif *a:\n  b\n```"),
    "kept line breaks": ("<div style='white-space: pre-wrap'>Flat 2\n3 High St</div>", "Flat 2  \n3 High St"),
    "card": ("<a href='http://shop.test/x'><h3>Lamp</h3><p>Brass</p></a>", "[ Lamp Brass ](http://shop.test/x)"),
    "list of files": ("<pre><a href='http://shop.test/a'>a</a> 1K\nb 2K</pre>", "[a](http://shop.test/a) 1K  \nb 2K"),
    "heading in parts": ("<h2><div>Part 1</div><div>Tides</div></h2>", "## Part 1 Tides"),
    "a drawing's words": (
        "<svg><defs><text>No</text></defs><text y=9>Q1</text><foreignObject width=99 height=50><p>Start</p></foreignObject></svg>",
        "Q1 Start",
    ),
    "invisible fields": ("<p style='visibility: hidden'><input value=No></p><input type=submit value=Send>", "Send"),
    "checkboxes": ("<input type=checkbox checked>Milk<input type=checkbox>Tea", "☑ Milk ☐ Tea"),
}


@pytest.mark.parametrize(("html", "markdown"), BLOCKS.values(), ids=BLOCKS)
def test_blocks(host, visit, html, markdown):
    visit(html)
    assert host.do("extract", extract_links=True).content == markdown


TABLES = {
    "row headings": (
        "<tr><td><th>2025<th>2026<tr><th>Sales<td>1<td>2",
        [["", "2025", "2026"], ["Sales", "1", "2"]],
    ),
    "only row headings": ("<tr><th>Born<td>1815<tr><th>Died<td>1852", [["", ""], ["Born", "1815"], ["Died", "1852"]]),
    "no headings": ("<tr><td>a<td>1<tr><td>b<td>2", [["", ""], ["a", "1"], ["b", "2"]]),
    "two rows of headings": (
        "<thead><tr><th rowspan=2>Item<th colspan=2>Price<th rowspan=2>Stock<tr><th>Net<th>Gross<tbody><tr><td>a<td>1<td>2<td>3",
        [["Item", "Price", "", "Stock"], ["Item", "Net", "Gross", "Stock"], ["a", "1", "2", "3"]],
    ),
    "spans": (
        "<tr><th>A<th>B<th>C<tr><td rowspan=2>1<td colspan=2>2<tr><td>3<td>4<tr><td colspan=2>5<td>6",
        [["A", "B", "C"], ["1", "2", ""], ["1", "3", "4"], ["5", "", "6"]],
    ),
    "inside a layout": (
        "<tr><td>Menu<td><table><tr><th>A<th>B<tr><td>1<td>2</table>",
        [["A", "B"], ["1", "2"]],
    ),
    "pictures": ("<tr><th>A<th>B<tr><td><img alt=Yes><td><svg aria-label=No></svg>", [["A", "B"], ["Yes", "No"]]),
    "hidden column": ("<tr><th>A<th hidden>B<th>C<tr><td>1<td hidden>2<td>3", [["A", "C"], ["1", "3"]]),
}


def cells(markdown):
    lines = [line for line in markdown.splitlines() if line.startswith("|") and "| - |" not in line]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


@pytest.mark.parametrize(("rows", "expected"), TABLES.values(), ids=TABLES)
def test_every_cell_of_a_table_stays_in_its_column(host, visit, rows, expected):
    visit(f"<table>{rows}</table>")
    assert cells(host.do("extract").content) == expected


def test_a_grid_of_cards_that_has_no_rows(host, visit):
    visit("<div role=grid><div><div>Lamp</div><div>5</div><a href='http://shop.test/x'>Buy</a></div></div>")
    assert host.do("extract", extract_links=True).content == "Lamp 5 [Buy](http://shop.test/x)"


def test_a_grid_made_of_roles(host, visit):
    visit("""<div role=grid><div role=row><div role=columnheader>Name</div><div role=columnheader>Age</div></div>
        <div role=rowgroup><div role=row><div role=rowheader>Ada</div><div role=gridcell>36</div></div></div></div>""")
    assert cells(host.do("extract").content) == [["Name", "Age"], ["Ada", "36"]]
