"""A model can work from the snapshot alone, and pays for nothing else."""

import re

import pytest

from tests.pages.parts import gap

NAMED = [
    ("<button>Save <b>all</b></button>", "button", "Save all"),
    ("<button aria-label=Close>×</button>", "button", "Close"),
    ("<button title=Print><svg width=9 height=9></svg></button>", "button", "Print"),
    ("<button><svg width=9 height=9><title>Share</title></svg></button>", "button", "Share"),
    ("<button><i aria-hidden=true>★</i> Star<span hidden> me</span></button>", "button", "Star"),
    ("<style>button::before { content: 'Next' }</style><button></button>", "button", "Next"),
    ("<input type=submit>", "button", "Submit"),
    ("<input type=image alt=Search width=20 height=20>", "button", "Search"),
    ("<a href=/><img alt=Home width=20 height=20></a>", "link", "Home"),
    ("<a href=/><div>Two</div><div>blocks</div></a>", "link", "Two blocks"),
    ("<input placeholder=City>", "textbox", "City"),
    ("<i id=a hidden>Billing</i><i id=b>street</i><input aria-labelledby='a b'>", "textbox", "Billing street"),
    ("<label>Notes <textarea>old</textarea></label>", "textbox", "Notes"),
    ("<label>Size <select><option>Large</select></label>", "combobox", "Size"),
    ("<input type=search aria-label=Find>", "searchbox", "Find"),
    ("<input type=number aria-label=Age>", "spinbutton", "Age"),
    ("<input type=range aria-label=Volume>", "slider", "Volume"),
    ("<label><input type=radio> Red</label>", "radio", "Red"),
    ("<div role=tab>Billing</div>", "tab", "Billing"),
    ("<div contenteditable aria-label=Message></div>", "textbox", "Message"),
    ("<h2>Prices</h2>", "heading", "Prices"),
    ("<table><caption>Stock</caption><tr><th>A<th>B<tr><td>1<td>2</table>", "table", "Stock"),
    ("<dialog open aria-label=Welcome>Hi</dialog>", "dialog", "Welcome"),
]


@pytest.mark.parametrize(("html", "role", "name"), NAMED, ids=[name for *_, name in NAMED])
def test_roles_and_names(visit, html, role, name):
    node = visit(html).one(role)
    assert node.name == name
    assert node.ref


@pytest.mark.parametrize(
    ("html", "state"),
    [
        ("<input type=checkbox aria-label=It checked>", "checked"),
        ("<div role=switch aria-checked=true>It</div>", "checked"),
        ("<button disabled>It</button>", "disabled"),
        ("<fieldset disabled><button>It</button></fieldset>", "disabled"),
        ("<button aria-expanded=true>It</button>", "expanded"),
        ("<details open><summary>It</summary>More</details>", "expanded"),
        ("<button aria-pressed=true>It</button>", "pressed"),
        ("<div role=tab aria-selected=true>It</div>", "selected"),
        ("<input aria-label=It required>", "required"),
        ("<input aria-label=It readonly>", "readonly"),
        ("<input aria-label=It aria-invalid=true>", "invalid"),
    ],
)
def test_states_show_when_they_hold(visit, html, state):
    assert state in visit(html).one(label="It").states
    without = re.sub(r" (checked|disabled|open|required|readonly)\b", "", html).replace("=true", "=false")
    assert visit(without).one(label="It").states.get(state) in (None, "false")


def test_values_are_the_live_ones(host, visit):
    page = visit(
        """<input id="a" aria-label="Name" value="old"><select id="b" aria-label="Size"><option>Small<option>Large</select>
        <div role="slider" aria-label="Heat" aria-valuenow="7" style="height: 9px"></div>
        <input id="c" type="checkbox" aria-label="All"><progress aria-label="Sent" value="30" max="100"></progress>
        <script>a.value = "new"; b.value = "Large"; c.indeterminate = true</script>"""
    )
    assert page.one("textbox").text == "new"
    assert page.one("combobox").text.startswith("Large")
    assert page.one("slider").text == "7"
    assert "30" in page.one("progressbar").text
    assert page.one("checkbox").states["checked"] == "mixed"


@pytest.mark.parametrize("kind", ["date", "time", "color", "file", "password"])
def test_a_field_with_a_format_says_which(visit, kind):
    assert kind in visit(f"<input type={kind} aria-label=It>")


@pytest.mark.parametrize(
    "html",
    [
        "<p hidden>Unseen</p>",
        "<p style='visibility: hidden'>Unseen</p>",
        "<details><summary>More</summary>Unseen</details>",
    ]
    + ["<template>Unseen</template><noscript>Unseen</noscript><script>'Unseen'</script><style>/* Unseen */</style>"]
    + ["<dialog>Unseen</dialog><div popover>Unseen</div>", "<input type=hidden value=Unseen><!-- Unseen -->"]
    + ["<div style='height: 0; overflow: hidden'><a href=#>Unseen</a></div>", "<p hidden=until-found>Unseen</p>"],
)
def test_what_nobody_sees_is_left_out(host, visit, html):
    assert "Unseen" not in visit("<p>Seen</p>" + html)
    assert "Unseen" not in host.do("extract").content


@pytest.mark.parametrize(
    "html",
    ["<div style='visibility: hidden'><p style='visibility: visible'>Seen</p></div>"]
    + ["<div style='display: contents'>Seen</div>", "<div style='height: 0'><p>Seen</p></div>"]
    + ["<div style='height: 0; overflow: hidden'><p style='position: fixed; top: 9px'>Seen</p></div>"]
    + ["<p aria-hidden=true>Seen</p>", "<svg><text y=20>Seen</text></svg>"]
    + [f"{gap(9000)}<div style='content-visibility: auto'><p>Seen</p></div>"],
)
def test_what_shows_in_an_unusual_way_is_kept(visit, html):
    assert "Seen" in visit(html)


def test_text_reads_as_it_is_laid_out(visit):
    page = visit("<p>Un<b>believ</b>able <i>prices</i>,\n   today</p><div>one</div><div>two<br>three</div>")
    assert "Unbelievable prices, today" in page
    assert "onetwo" not in page
    assert "twothree" not in page


def test_wrappers_and_repeats_cost_nothing(visit):
    page = visit("<div><span>" * 20 + "<label>Email <input></label><a href=#><span>Help</span></a>")
    assert [node.role for node in page.nodes] == ["textbox", "link"]


def test_a_table_keeps_its_rows_and_empty_cells(host, server, visit):
    page = visit(
        """<table><tr><th>Name<th>Note<th>Total<tr><td>Ada<td><td>7
        <tr><td>Grace<td><button onclick="note('Grace')">Edit</button><td>9</table>"""
    )
    header, plain, active = page.all("row")
    assert header.text == "Name | Note | Total"
    assert [cell.strip() for cell in plain.text.split("|")] == ["Ada", "", "7"]
    (edit,) = (node for node in active.descendants() if node.role == "button")
    assert "Grace" in " ".join(node.label for node in (active, *active.descendants()))
    host.do("click", target=edit.ref)
    assert server.notes == ["Grace"]


def test_twin_buttons_stay_with_their_items(visit):
    page = visit("<ul><li>Tea <button>Add</button><li>Cake <button>Add</button></ul>")
    assert [node.label for node in page.nodes if node.label] == ["Tea", "Add", "Cake", "Add"]


def test_a_listener_on_a_container_does_not_swallow_its_content(visit):
    page = visit(
        "<div id=app><h1>Shop</h1><p>Open daily</p><button>Buy</button></div><script>app.onclick = () => {}</script>"
    )
    assert page.ref("Buy")
    assert page.one("heading", "Shop")
    assert page.text.count("Open daily") == 1


def test_a_pointer_cursor_marks_the_card_and_not_each_part(visit):
    page = visit("<div style='cursor: pointer'><div><b>Blue</b> <i>mug</i></div><div>9 euros</div></div>")
    assert sum("clickable" in node.states for node in page.nodes) == 1


def test_a_listener_counts_wherever_its_element_was_made(visit):
    page = visit("""<form><input name="nonce" type="hidden">Card</form><svg><text y="20">Shape</text></svg><iframe></iframe>
        <script>const guest = Object.assign(document.createElement("div"), {textContent: "Guest"});
        for (const each of [guest, ...document.querySelectorAll("form, text")]) each.addEventListener("click", () => 0);
        frames[0].document.body.append(guest)</script>""")
    assert [node.label for node in page.nodes if "clickable" in node.states] == ["Card", "Shape", "Guest"]


def test_a_listener_leaves_markup_and_a_scripts_nonce_alone(server, visit):
    visit("""<p id="it">Text</p><script nonce="mine">const fresh = document.createElement("script");
        for (const each of [it, fresh, document.currentScript]) each.onclick = () => 0;
        note([it.outerHTML, fresh.nonce, document.currentScript.nonce])</script>""")
    assert server.notes == [['<p id="it">Text</p>', "", "mine"]]


def test_an_icon_without_a_name_can_be_told_from_its_neighbour(visit):
    icon = "style='display: inline-block; width: 16px; height: 16px' onclick='0'"
    page = visit(f"<span class=trash {icon}></span><span class=star {icon}></span>")
    assert "trash" in page
    assert "star" in page


def test_a_pane_that_scrolls_says_how_much_is_left(host, visit):
    page = visit(
        f"<div id=box style='height: 100px; overflow: auto'>{gap(700)}</div><div style='overflow: auto'>Fits</div>"
    )
    (pane,) = (node for node in page.nodes if "ref" in node.states)
    assert "600" in page
    host.do("scroll", target=pane.ref, pixels=250)
    assert "350" in host.snapshot()


def test_a_target_narrows_the_snapshot(host, visit):
    visit("<nav><a href=#>Home</a></nav><main><button>Buy</button></main>")
    part = host.snapshot(target="main")
    assert "Buy" in part
    assert "Home" not in part


def test_a_diff_holds_the_change_alone(host, visit):
    filler = "".join(f"<p>Paragraph {n}</p>" for n in range(30))
    visit(f"{filler}<h2 id=count>0 items</h2><button onclick=\"count.textContent = '1 item'\">Add</button>")
    diff = host.do("click", target="text=Add")["diff"]
    assert re.search(r"^\+.*1 item", diff, re.M)
    assert re.search(r"^-.*0 items", diff, re.M)
    assert "Paragraph 3" not in diff
    assert "1 item" not in host.do("click", target="text=Add").view
    assert not host.do("extract").view


def test_a_very_deep_tree(visit):
    deep = "let at = document.body; for (let n = 0; n < 900; n++) at = at.appendChild(document.createElement('div'))"
    assert "Bottom" in visit(f"<body><script>{deep}; at.textContent = 'Bottom'</script>")


@pytest.mark.parametrize(
    "entries", ["<ul id=list><li>Ada<li>Bo</ul>", "<div id=list><div>Ada</div><div>Bo</div><div>Cy</div></div>"]
)
def test_entries_whose_container_has_the_listener(host, server, visit, entries):
    page = visit(f"{entries}<script>list.addEventListener('click', event => note(event.target.textContent))</script>")
    host.do("click", target=page.ref("Bo"))
    assert server.notes == ["Bo"]


def test_a_dialog_that_is_closed_by_fading_out_is_not_there(host, server, visit):
    page = visit(
        """<div style="position: fixed; inset: 0; opacity: 0; pointer-events: none"><p>Sure?</p><button>Save</button></div>
        <button onclick="note('saved')">Save</button>"""
    )
    assert "Sure?" not in page
    host.do("click", target="text=Save")
    assert server.notes == ["saved"]


def test_code_keeps_its_line_breaks(visit):
    assert "cd /tmp ⏎ rm old" in visit("<pre>cd <b>/tmp</b>\nrm old\n</pre>")


def test_progress_shows_its_range(visit):
    unknown, known = visit("<progress></progress><progress value=3 max=10></progress>").all("progressbar")
    assert (unknown.text, known.text, known.states) == ("indeterminate", "3", {"max": "10"})


def test_a_button_that_is_only_an_icon(visit):
    page = visit("""<style>.x::before { content: "\\f00d" / "Remove" }</style><button class=x></button>
        <button><svg><use href="/icons.svg#trash"/></svg></button>""")
    named, hinted = page.all("button")
    assert (named.name, hinted.states["icon"]) == ("Remove", "trash")
