"""The page's own state holds the text, through trusted events; a field that cannot take it is left as it was."""

import pytest

# `state` is what the page learned from trusted events alone.
STATE = """<script>var state = null;
addEventListener("input", ({isTrusted, target}) => state = isTrusted ? target.value ?? target.innerText : "untrusted")
</script>"""

TEXTS = {
    "ascii": "Hello, World! ~`@#$%^&*()_+{}|:<>?",
    "quotes": "'\"\\ </script> ${x} &amp;",
    "accents": "Zoë Ñandú straße e\u0301",
    "cjk": "東京 서울 北京",
    "right to left": "שלום مرحبا",
    "emoji": "👩‍👩‍👧 🇳🇴 👍🏽",
    "key names": "Enter Tab Control+a",
    "edge spaces": "  padded  ",
    "long": "0123456789" * 1000,
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_any_text_replaces_what_was_there(host, visit, text):
    visit(STATE + "<input value='old text'>")
    host.do("input", target="input", text=text)
    assert host.js("state") == text


@pytest.mark.parametrize(
    "field",
    [f"<input id=it type={kind} value=12>" for kind in ("text", "email", "number", "password", "search", "tel", "url")]
    + ["<textarea id=it>12</textarea>", "<div id=it contenteditable>12</div>"],
)
def test_appending_and_emptying(host, visit, field):
    visit(STATE + field)
    host.do("input", target="#it", text="34", clear=False)
    assert host.js("state") == "1234"
    host.do("input", target="#it", text="")
    assert host.js("state").strip() == ""


def test_lines_and_tabs_stay_in_a_textarea(host, visit):
    visit(STATE + "<textarea></textarea><input>")
    host.do("input", target="textarea", text="one\n\ttwo\r\nthree")
    assert host.js("state") == "one\n\ttwo\nthree"


@pytest.mark.parametrize(
    "field", ["<input id=it>", "<textarea id=it onkeydown=\"event.key == 'Enter' && note('sent')\"></textarea>"]
)
def test_a_line_break_in_the_text_sends_nothing(host, server, visit, field):
    visit(f"<form onsubmit=\"note('sent'); return false\">{field}</form>")
    host.attempt("input", target="#it", text="one\ntwo")
    assert server.notes == []


def test_submit_sends_the_form_and_shows_the_answer(host, server, visit):
    server.page("<h1>Results</h1>", "/search", delay=0.2)
    visit("<form action=/search><input name=q></form>")
    assert "Results" in host.do("input", target="input", text="tea & cake", submit=True).view
    assert [request.query for request in server.hits("/search")] == [{"q": "tea & cake"}]


def test_a_controlled_input(host, visit):
    visit(
        STATE
        + "<input id=it><script>setInterval(() => { if (it.value != (state ?? '')) it.value = state }, 5)</script>"
    )
    host.do("input", target="#it", text="controlled")
    assert host.js("[state, it.value]") == ["controlled", "controlled"]


def test_the_page_hears_of_the_change_by_the_next_click(host, server, visit):
    visit("<input onchange='note(this.value)'><button onclick=\"note('saved')\">Save</button>")
    host.do("input", target="input", text="Ada")
    host.do("click", target="text=Save")
    assert server.notes == ["Ada", "saved"]


def test_an_editor_that_keeps_its_own_model(host, visit):
    visit(
        """<div id="it" contenteditable role="textbox">old</div><script>var model = "old";
        it.addEventListener("beforeinput", event => {
          event.preventDefault();
          if (!getSelection().isCollapsed) model = "";
          it.textContent = model += event.data ?? "";
          getSelection().collapse(it, it.childNodes.length);
        })</script>"""
    )
    host.do("input", target="#it", text="new words")
    assert host.js("model") == "new words"


def test_an_editor_in_design_mode(host, visit):
    visit("<iframe srcdoc='<body id=paper>old<script>document.designMode = `on`</script>'></iframe>")
    host.do("input", target="#paper", text="Dear Ada")
    assert host.js("frames[0].document.body.innerText").strip() == "Dear Ada"


@pytest.mark.parametrize(
    ("field", "text", "held"),
    [
        ('<input oninput="value = value.toUpperCase()">', "quiet", "QUIET"),
        (
            r"""<input oninput="value = value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')">""",
            "42424242",
            "4242 4242",
        ),
        (r"""<input onkeydown="return event.key.length > 1 || /\d/.test(event.key)">""", "7a7b7", "777"),
        ('<input oninput="setTimeout(() => value = value.toUpperCase(), 50)">', "later", "LATER"),
    ],
    ids=["upper case", "card mask", "key filter", "late formatter"],
)
def test_the_result_says_when_the_page_changed_the_text(host, visit, field, text, held):
    visit(field)
    result = host.do("input", target="input", text=text)
    assert host.js("document.querySelector('input').value") == held
    assert held in result.content


def test_boxes_that_move_the_focus_get_a_digit_each(host, visit):
    visit('<input maxlength="1" oninput="value && nextElementSibling?.focus()">' * 6 + "<script></script>")
    host.do("input", target="input:first-of-type", text="493817")
    assert host.js("[...document.querySelectorAll('input')].map(box => box.value)") == list("493817")


@pytest.mark.parametrize("event", ["keydown", "keypress", "keyup"])
def test_suggestions_that_listen_to_keys(host, visit, event):
    visit(
        f"""<input id="it"><p id="hints"></p><script>
        it.addEventListener("{event}", () => setTimeout(() => hints.textContent = "Try " + it.value + "on", 100))</script>"""
    )
    assert "Try Lisbon" in host.do("input", target="#it", text="Lisb").view


def test_a_field_that_is_swapped_on_focus(host, visit):
    visit("<input id=fake onfocus='hidden = true; real.hidden = false; real.focus()'><input id=real hidden>")
    result = host.attempt("input", target="#fake", text="query")
    assert host.js("real.value") == ("" if "error" in result else "query")


def test_a_field_that_is_read_only_until_focused(host, visit):
    visit(STATE + "<input readonly onfocus='readOnly = false'>")
    host.do("input", target="input", text="ada")
    assert host.js("state") == "ada"


@pytest.mark.parametrize(
    ("kind", "text"),
    [("date", "2031-02-28"), ("time", "17:45"), ("datetime-local", "2031-02-28T17:45"), ("month", "2031-02")]
    + [("week", "2031-W09"), ("number", "-12.5"), ("range", "73"), ("color", "#12ab9f")],
)
def test_fields_with_a_format(host, server, visit, kind, text):
    visit(f"<input id=it type={kind} oninput='note(value)'>")
    host.do("input", target="#it", text=text)
    assert host.js("it.value") == server.notes[-1] == text


@pytest.mark.parametrize(
    ("field", "text", "code"),
    [
        ("<input id=it value=kept readonly>", "new", "disabled"),
        ("<input id=it value=kept disabled>", "new", "disabled"),
        ("<fieldset disabled><input id=it value=kept></fieldset>", "new", "disabled"),
        ("<input id=it value=kept maxlength=5>", "too long for it", "rejected"),
        ("<input id=it value=7 type=number>", "seven", "rejected"),
        ("<input id=it value=2030-01-01 type=date>", "2031-02-30", "rejected"),
        ("<input id=it value=2030-01-01 type=date>", "next Tuesday", "rejected"),
        ("<input id=it value=#112233 type=color>", "no colour", "rejected"),
        ("<input id=it value=5 type=range max=10>", "many", "rejected"),
        ("<input id=it value=kept onkeydown='return false' onbeforeinput='return false'>", "new", "rejected"),
        ("<button id=it value=kept onclick='value = 0'>Go</button>", "a b", "rejected"),
    ],
)
def test_a_field_that_cannot_take_the_text_is_left_as_it_was(host, visit, field, text, code):
    visit("<input id=other autofocus>" + field)
    assert host.fails("input", target="#it", text=text)["code"] == code
    assert host.js("[it.value == it.getAttribute('value'), other.value]") == [True, ""]


def test_fill_form_takes_every_kind_of_field(host, server, visit):
    server.page("Thanks", "/join")
    visit(
        """<form action="/join" method="post">
        <label>Name <input name="name" value="old"></label> <label>Bio <textarea name="bio"></textarea></label>
        <label>Born <input name="born" type="date"></label>
        <label>Plan <select name="plan"><option>Free<option value="p">Pro</select></label>
        <label><input name="terms" type="checkbox">Terms</label> <label><input name="news" type="checkbox" checked>News</label>
        <label><input name="keep" type="checkbox" checked>Keep</label>
        <label><input name="size" type="radio" value="s" checked>Small</label>
        <label><input name="size" type="radio" value="l">Large</label> <button>Join</button></form>"""
    )
    values = {"Name": "Ada", "Bio": "Counts", "Born": "1815-12-10", "Plan": "Pro"}
    values |= {"Terms": "true", "News": "false", "Keep": "true", "Large": "true"}
    host.do("fill_form", fields=[{"target": f"label={label}", "value": value} for label, value in values.items()])
    host.do("click", target="text=Join")
    sent = {"name": "Ada", "bio": "Counts", "born": "1815-12-10", "plan": "p", "terms": "on", "keep": "on", "size": "l"}
    assert server.hits("/join")[0].form == sent


@pytest.mark.parametrize(
    ("keys", "seen"),
    [("Enter", ["Enter", "Enter", False]), ("Escape", ["Escape", "Escape", False]), ("Control+k", ["k", "KeyK", True])]
    + [("ArrowDown", ["ArrowDown", "ArrowDown", False]), ("Space", [" ", "Space", False])],
)
def test_keys_are_those_of_a_keyboard(host, server, visit, keys, seen):
    visit("<script>onkeydown = e => e.key != 'Control' && note([e.key, e.code, e.ctrlKey])</script>")
    host.do("send_keys", keys=keys)
    assert server.notes == [seen]


def test_keys_edit_and_move_the_focus(host, visit):
    visit("<input id=one><input id=two>")
    host.do("input", target="#one", text="gone")
    for keys in ("Control+a", "Backspace", "Tab", "x", "Shift+Tab", "y"):
        host.do("send_keys", keys=keys)
    assert host.js("[one.value, two.value]") == ["y", "x"]


def test_a_field_that_passes_its_text_on_as_code_editors_do(host, visit):
    visit("<div><textarea oninput=\"code.textContent += value; value = ''\"></textarea><pre id=code></pre></div>")
    assert "let x = 1" in host.do("input", target="textarea", text="let x = 1").view


@pytest.mark.parametrize(("text", "value"), [("35", "35"), ("0", "0"), ("500", "100")])
def test_a_slider_made_of_plain_elements(host, visit, text, value):
    visit(
        """<div id=it role=slider tabindex=0 aria-valuenow=10 style="height: 20px" onkeydown="ariaValueNow =
          Math.min(100, +ariaValueNow + (event.key == 'ArrowUp' ? 5 : -5))"></div>"""
    )
    result = host.do("input", target="#it", text=text)
    assert host.js("it.ariaValueNow") == value
    assert ("stands at 100" in result.content) == (text != value)


def test_neither_autofill_nor_the_history_keeps_what_was_typed(start_host, server, tmp_path):
    profile = tmp_path / "profile"
    server.page("<h1>Thanks</h1>", "/thanks")
    with start_host("--profile", profile) as host:
        host.do("navigate", url=server.page('<form action="/thanks"><input name="memo"></form>'))
        assert "Thanks" in host.do("input", target="input", text="Zq7wvKj9zp", submit=True).view
    for database in ("Web Data", "History"):
        assert b"Zq7wvKj9zp" not in (profile / "Default" / database).read_bytes()


def test_backspace_that_leaves_the_field_does_not_take_the_text_along(host, visit):
    visit("""<input id="before" value="7"><input id="it" value="1"><script>
        it.onkeyup = event => event.key == "Backspace" && before.focus()</script>""")
    host.do("input", target="#it", text="25")
    assert host.js("[before.value, it.value]") == ["7", "25"]


def test_digits_replace_a_part_of_a_date(host, visit):
    visit("""<span id="it" role="spinbutton" contenteditable>dd</span><script>let typed = "";
        it.onkeydown = event => { event.preventDefault(); it.textContent = typed += event.key }</script>""")
    host.do("input", target="#it", text="25")
    assert host.js("it.textContent") == "25"


def test_a_calendar_that_typing_opened_gives_way_to_the_next_field(host, visit):
    visit("""<input id="day" onfocus="calendar.hidden = false" onblur="calendar.hidden = true">
        <div id="calendar" hidden style="position: absolute; width: 300px; height: 200px; background: white">May</div>
        <p><input id="agree" type="checkbox">""")
    host.do("fill_form", fields=[{"target": "#day", "value": "1 May"}, {"target": "#agree", "value": True}])
    assert host.js("[day.value, agree.checked]") == ["1 May", True]


def test_a_switch_that_keeps_its_state_in_an_attribute(host, visit):
    visit("""<input id="it" type="checkbox" role="switch" aria-checked="false" aria-label="Wifi"
        onclick="this.ariaChecked = this.ariaChecked == 'false'; return false">""")
    assert 'switch "Wifi" [checked]' in host.do("fill_form", fields=[{"target": "#it", "value": True}]).view


def test_a_label_names_the_field_inside_a_custom_element(host, visit):
    page = visit("""<label><my-box></my-box> Agree</label><script>customElements.define("my-box", class extends HTMLElement {
        static formAssociated = true;
        connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = "<input type=checkbox>" } })</script>""")
    assert page.one("checkbox", "Agree")
    assert "[checked]" in host.do("fill_form", fields=[{"target": "label=Agree", "value": True}]).view


def test_a_range_that_commits_only_what_keys_have_set(host, visit):
    visit("""<input id="it" type="range" value="5"><script>var shown = 5, committed = 5;
        it.oninput = () => shown = +it.value;
        it.onkeydown = event => { event.preventDefault(); it.value = committed = shown += event.key == "ArrowUp" ? 1 : -1 }
        </script>""")
    host.do("input", target="#it", text="30")
    assert host.js("[shown, committed]") == [30, 30]
