import csv
import json
from pathlib import Path

import pytest

LAYOUTS = {
    "plain": (
        '<table><tr><th>Item<th>Price<tr><td>Tea, <b>green</b><td>3&nbsp;€<tr><td>"Jam"</table>',
        [["Item", "Price"], ["Tea, green", "3 €"], ['"Jam"', ""]],
    ),
    "spans": (
        "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td rowspan=2>d<tr><td>e<td>f</table>",
        [["a", "b", "b"], ["a", "c", "d"], ["e", "f", "d"]],
    ),
    "stacked header": (
        "<table><thead><tr><th rowspan=2>City<th colspan=2>2024<tr><th>Q1<th>Q2<tbody><tr><th>Oslo<td>1<td>2</table>",
        [["City", "2024 / Q1", "2024 / Q2"], ["Oslo", "1", "2"]],
    ),
    "spans end with their group": (
        "<table><tbody><tr><td rowspan=0>a<td>1<tr><td>2<tbody><tr><td rowspan=9>b<td>3<tbody><tr><td>c<td>4</table>",
        [["a", "1"], ["a", "2"], ["b", "3"], ["c", "4"]],
    ),
    "odd spans": (
        "<table><tr><td colspan=0>a<td colspan=x rowspan=-1>b<tr></tr><tr><td colspan=99999999>all</table>",
        [["a", "b"], ["all", "all"]],
    ),
    "a wholly spanned row": (
        "<table><tr><td rowspan=2>a<tr></tr><tr><td>b</table>",
        [["a"], ["a"], ["b"]],
    ),
    "footer first": (
        "<table><tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td>x<td>3</tbody><thead><tr><td>k<td>v</table>",
        [["k", "v"], ["x", "3"], ["Sum", "3"]],
    ),
    "hidden parts": (
        "<style>.off { display: none }</style><table><tr><th>A<th class=off>B<th>C<tr class=off><td>0<td>0<td>0"
        "<tr><td><span class=off>0001</span>1<script>1</script><td class=off>2<td>x<br>y</table>",
        [["A", "C"], ["1", "x\ny"]],
    ),
    "an invisible cell keeps its place": (
        "<table><tr><th>A<th>B<tr><td style='visibility: hidden'>1<td>2</table>",
        [["A", "B"], ["", "2"]],
    ),
    "nested": (
        "<table><tr><th>Order<th>Lines<tr><td>7<td><table><tr><td>Tea<td>2<tr><td>Jam<td>1</table><tr><td>8<td></table>",
        [["Order", "Lines"], ["7", "Tea 2 Jam 1"], ["8", ""]],
    ),
    "inside page layout": (
        "<table><tr><td>Menu<td>Logo<td>Help<tr><td colspan=3><table><tr><th>k<tr><td>v</table></table>",
        [["k"], ["v"]],
    ),
    "fields and icons": (
        "<table><tr><td><input id=n value=1><td><select id=s><option>S<option>L</select><td><input type=checkbox id=c>"
        "<td><img alt=Paid width=9 height=9></table><script>n.value = 4; s.value = 'L'; c.checked = true</script>",
        [["4", "L", "true", "Paid"]],
    ),
    "aria": (
        "<div role=table><div role=rowgroup><div role=row><i role=columnheader>A</i><i role=columnheader>B</i></div>"
        "</div><div role=row><div><i role=cell aria-colspan=2>x</i></div></div></div>",
        [["A", "B"], ["x", "x"]],
    ),
    "aria with pinned columns and recycled rows": (
        "<div role=grid>"
        + "".join(
            f"<div role=row aria-rowindex={y}><i role=gridcell aria-colindex={x}>{y}{x}</i></div>"
            for x in (2, 1)
            for y in (5, 4)
        )
        + "</div>",
        [["41", "42"], ["51", "52"]],
    ),
    "custom elements as rows": (
        "<table id=t></table><script>for (const n of [1, 2]) { const row = t.appendChild(document.createElement('x-r'));"
        "row.style.display = 'table-row'; row.appendChild(document.createElement('td')).append(n) }</script>",
        [["1"], ["2"]],
    ),
    "in a shadow root": (
        "<div><template shadowrootmode=closed><table><tr><td><slot></slot></table></template>slotted</div>",
        [["slotted"]],
    ),
    "a header in a table of its own": (
        "<div><table><thead><tr><th>A<th>B</table></div><div style='overflow: auto'><table>"
        "<tr aria-hidden=true><td>&nbsp;<td><tr><td>1<td>2</table></div>",
        [["A", "B"], ["1", "2"]],
    ),
    "parts that only a style sets apart": (
        "<table><tr><td><span style='display: block'>Tea</span><small>green</small>"
        "<td><div style='display: flex; gap: 1em'><a>1</a><a>2</a></div><td><b>4</b><span>.50</span></table>",
        [["Tea green", "1 2", "4.50"]],
    ),
    "filters, icons and what shows nothing": (
        "<table><thead><tr><th>A<th>B<tr><td><input><td><select><option>All</select></thead>"
        "<tr><td><svg width=9 height=9><title>Paid</title></svg><td><progress value=3 max=9></progress>"
        "<tr style='visibility: collapse'><td>0<td>0<tr><td>tea&shy;pot<td><x-n>1</x-n>.5</table>",
        [["A", "B"], ["Paid", "3"], ["teapot", "1.5"]],
    ),
    "raised digits": (
        "<table><tr><td>10<sup>3</sup><td>10<sup>-3</sup><td>4 m<sup>2</sup><td>1<sup>st</sup><td>7<sup>[1]</sup></table>",
        [["10^3", "10^-3", "4 m2", "1st", "7[1]"]],
    ),
    "a formula": ("<table><tr><td><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math><td>x</table>", [["1/2", "x"]]),
    "sloppy spans, and a cell that only has a label": (
        "<table><tr><td colspan='2;'>a<td>b<tr><td>c<td aria-label=Yes><td>e</table>",
        [["a", "a", "b"], ["c", "Yes", "e"]],
    ),
    "in a frame": ("<iframe srcdoc='<table><tr><td>framed</table>'></iframe>", [["framed"]]),
}


def exported(host, **params):
    [path] = host.do("tables_export", **params)["attachments"]
    with Path(path).open(newline="", encoding="utf-8") as file:
        return json.load(file) if path.endswith(".json") else list(csv.reader(file))


@pytest.mark.parametrize(("html", "rows"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout(on_page, html, rows):
    assert exported(on_page(html)) == rows


def test_formulas_stay_text_and_numbers_stay_numbers(on_page):
    formulas = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "-A1", "＝1", "+1 555 0100", "-1e3+A1", "-2-3"]
    plain = ["-5", "-1,234.56", "+3.2%", "-1e-3", "-$4.50", "-1 234,5 €", "-.5", "-", "a=b"]
    host = on_page("<table><tr><th>=A1" + "".join(f"<tr><td> {cell}" for cell in formulas + plain))
    assert [cell for [cell] in exported(host)] == ["'=A1", *(f"'{cell}" for cell in formulas), *plain]
    assert [row["=A1"] for row in exported(host, format="json")] == formulas + plain


def test_json_keeps_every_column(on_page):
    host = on_page("<table><tr><td><th>N<th>N<tr><th>a<td>1<td>2</table><table><tr><th>k<td>v</table>")
    assert exported(host, file_name="out.json") == [{"column 1": "a", "N": "1", "N 2": "2"}]
    assert exported(host, number=2, format="json") == [["k", "v"]]


def test_choosing_a_table(on_page):
    host = on_page(
        "<table hidden><tr><td>0</table><section><table><caption>Small one</caption><tr><td>s</table></section>"
        "<table id=big aria-rowcount=90><tr><th>H<tr><td>b<tr><td>c</table>"
    )
    listed = host.do("tables_list")
    assert [(table["caption"], table["row_count"]) for table in listed["data"]["tables"]] == [
        ("Small one", 1),
        (None, 2),
    ]
    assert "1. Small one, 1 row, 1 column: s\n" in listed.content
    assert "of 90 rows" in listed.content
    assert "table 2 of 2" in host.do("tables_export").content
    assert exported(host, target="section") == exported(host, number=1) == [["s"]]
    assert exported(host, target="#big") == [["H"], ["b"], ["c"]]
    assert host.do("tables_export", number=1)["data"]["file"] == "small-one-3.csv"
    for params in ({"number": 3}, {"target": "#none"}):
        assert host.fails("tables_export", **params)["code"] == "not-found"
    assert on_page("<p>Prose").fails("tables_export")["code"] == "not-found"


def test_a_grid_made_of_tables_is_listed_once(on_page):
    host = on_page("<div role=grid><table><thead><tr><th>H</table><table><tr><td>1<tr><td>2</table></div>")
    [table] = host.do("tables_list")["data"]["tables"]
    assert (table["columns"], table["row_count"]) == (["H"], 2)


def test_a_long_table_is_whole_in_the_file_and_short_in_the_reply(on_page):
    host = on_page("<table><tr><th>N<th>Square" + "".join(f"<tr><td>{n}<td>{n * n}" for n in range(10_000)))
    result = host.do("tables_export")
    assert len(result.content) < 10_000
    assert "more lines" in result.content
    assert Path(result["attachments"][0]).read_text().splitlines()[1:] == [f"{n},{n * n}" for n in range(10_000)]
