"""A target names one element, in any of its five spellings."""

import re

import pytest

from tests.pages.parts import button


@pytest.mark.parametrize("target", ["text=Save", 'role=button[name="Save"]', "main > button:last-child"])
def test_an_exact_match_wins_over_a_longer_one(host, server, visit, target):
    visit(f"<main>{button('Save as draft')}{button('Save')}</main>")
    host.do("click", target=target)
    assert server.notes == ["Save"]


def test_index_is_a_ref(host, server, visit):
    page = visit(button("One") + button("Two"))
    host.do("click", index=int(page.ref("Two")[1:]))
    assert server.notes == ["Two"]


def test_several_matches_are_listed_with_refs_that_work(host, server, visit):
    visit('<button onclick="note(1)">Delete</button><button onclick="note(2)">Delete</button>')
    refused = host.fails("click", target="text=Delete")
    assert refused["code"] == "ambiguous"
    _, second = dict.fromkeys(re.findall(r"\be\d+\b", refused["error"]))
    host.do("click", target=second)
    assert server.notes == [2]


def test_a_hidden_twin_is_no_ambiguity(host, server, visit):
    visit('<button hidden onclick="note(1)">Menu</button><button onclick="note(2)">Menu</button>')
    host.do("click", target="text=Menu")
    assert server.notes == [2]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<button><b>Get</b>\n   <i>started</i></button>", "Get started"),
        ("<button>Get&nbsp;started</button>", "Get started"),
        ("<input type=submit value='Get started'>", "Get started"),
        ('<button>Say "hi" (it\'s [1] \\ ${x})</button>', 'Say "hi" (it\'s [1] \\ ${x})'),
        ("<button>送信 🚀</button><script>// 送信 🚀</script>", "送信 🚀"),
    ],
)
def test_text_is_matched_as_it_reads(host, server, visit, html, text):
    visit(html + "<script>onclick = e => note(!!e.target.closest('button, input'))</script>")
    host.do("click", target=f"text={text}")
    assert server.notes == [True]


@pytest.mark.parametrize(
    "entry",
    [
        "<b>Get</b> <i>started</i>",
        "Get <script>0</script>started",
        "<input type=submit value='Get started'>",
        "<span><template shadowrootmode=closed><b>Get started</b></template></span>",
        "<span><template shadowrootmode=open>Get <slot></slot></template>started</span>",
    ],
)
def test_text_is_found_in_a_long_list(host, server, visit, entry):
    others = "<li>Get<li>over<li>started" * 5
    visit(f"<ul>{others}<li onclick='note(1)' style='width: fit-content'>{entry}</li>{others}</ul>")
    host.do("click", target="text=Get started")
    assert server.notes == [1]


@pytest.mark.parametrize(
    ("role", "html"),
    [
        ("link", "<a href=#>It</a>"),
        ("button", "<input type=reset value=It>"),
        ("button", "<details><summary>It</summary></details>"),
        ("tab", "<span role=tab>It</span>"),
        ("textbox", "<div contenteditable aria-label=It>Text</div>"),
        ("listbox", "<select multiple aria-label=It><option>One</select>"),
        ("banner", "<header aria-label=It>Text</header>"),
        ("iframe", "<iframe title=It></iframe>"),
    ],
)
def test_a_role_is_found_however_the_element_has_it(host, visit, role, html):
    visit(html)
    assert f'{role} "It"' in host.do("hover", target=f'role={role}[name="It"]')["extracted_content"]


@pytest.mark.parametrize(
    "html",
    [
        "<label>Email <input id=it></label>",
        "<label for=it>Email</label><input id=it>",
        "<label for=it>Email: *</label><input id=it>",
        "<input id=it aria-label=Email>",
        "<label>Email</label><input id=it placeholder=name@example.com>",
        "<p id=caption>Email</p><input id=it aria-labelledby=caption>",
    ],
)
def test_a_label_names_its_field(host, visit, html):
    visit("<label>Name <input></label>" + html)
    host.do("input", target="label=Email", text="a@example.com")
    assert host.js("it.value") == "a@example.com"


@pytest.mark.parametrize("target", ["div[", "", "role=", "text="])
def test_a_malformed_target_is_refused(host, visit, target):
    visit(button("Go"))
    assert host.fails("click", target=target)["code"] == "invalid"


def test_a_ref_that_was_never_given_hits_nothing(host, server, visit):
    visit(button("Go"))
    assert host.fails("click", target="e99999999")["code"] in ("not-found", "stale")
    assert server.notes == []


def test_a_name_is_found_among_tens_of_thousands_of_controls(host, server, visit):
    visit(button("Save") + "<div hidden>" + "<p><button>Edit</button><i></i><i></i>" * 20_000)
    host.do("click", target='role=button[name="Save"]')
    assert server.notes == ["Save"]


def test_a_label_may_name_a_button(host, server, visit):
    visit('<label for="it">Photo</label><button id="it" onclick="note(1)">Choose</button>')
    host.do("click", target="label=Photo")
    assert server.notes == [1]


def test_a_loose_label_is_not_given_to_the_next_field(host, visit):
    visit('<div><input id="first"><label>Email</label><input id="second"><label>Phone</label></div>')
    host.attempt("input", target="label=Email", text="wrong")
    assert host.js("second.value") == ""


@pytest.mark.parametrize(
    "target",
    [
        'tr:has-text("b, (new)") button',
        "tr:contains('Row B') > td > button",
        'a:has-text("Nothing"), button:has-text("Edit")[id=it]',
        'tr:not(:first-child):has-text("row") :has-text("Edit"):enabled',
        'role=button[name="edit b" i]',
    ],
)
def test_the_selectors_that_models_know_from_playwright(host, server, visit, target):
    visit("""<table><tr><td>Row A<td><button onclick="note(1)">Edit A</button>
        <tr><td>Row B, (new)<td><button id="it" onclick="note(2)">Edit B</button></table>""")
    host.do("click", target=target)
    assert server.notes == [2]


@pytest.mark.parametrize("target", ['p:has-text("A") + p', 'p:not(:has-text("A"))', 'p:has-text("A").x b'])
def test_a_test_for_text_where_it_cannot_be_made_is_refused(host, visit, target):
    visit("<p>A</p><p>B</p>")
    assert host.fails("click", target=target)["code"] == "invalid"
