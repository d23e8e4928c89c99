"""Promise 4: a plugin reads no password field, and no field that received a secret."""

import pytest

from tests.sandbox.rig import PASSWORD, TOKEN
from tests.support import Response

# Like many frameworks, the page copies each value into an attribute.
FORM = """<input id="word" type="password" aria-label="Word" oninput="this.setAttribute('value', this.value)">
<input id="plain" aria-label="Plain" oninput="this.setAttribute('value', this.value)"> <textarea id="area"></textarea>
<button id="show" onclick="word.type = 'text'">Show</button>
<button id="swap" onclick="word.replaceWith(Object.assign(document.createElement('input'), {id: 'word', value: word.value}))">Swap</button>
<button id="send" onclick="note([word.value, plain.value])">Send</button>
<div><template shadowrootmode="open">A component</template></div>"""
# Not one of the operator's secrets, so redaction cannot be what hides it.
TYPED = "typed-by-the-user"
READS = [
    *(["page.content", format] for format in ("snapshot", "text", "markdown", "html")),
    ["page.find", "input, textarea"],
    ["page.rows", "input, textarea", "", "value"],
    ["page.rows", "body", "#word", "VALUE"],
]


def fill_in(rig, text=TYPED):
    rig.visit(FORM)
    rig.host.do("input", target="#word", text=text)


def test_the_control_an_ordinary_field_is_readable(rig):
    rig.visit(FORM)
    rig.host.do("input", target="#plain", text=TYPED)
    assert TYPED in rig["caged"].sees(["page.find", "#plain"])
    assert rig["caged"].gets("page.find", 'input[value^="typed"]')


@pytest.mark.parametrize("first", [None, "#show", "#swap"])
def test_by_value_or_attribute(rig, first):
    fill_in(rig)
    assert TYPED not in rig["caged"].sees(*([["input.click", first]] if first else []), *READS)


@pytest.mark.parametrize(
    "selector",
    [
        'input[value^="{}"]',
        'input[\\76 alue^="{}"]',
        'input[*|value^="{}" i]',
        'body:has(input[value^="{}"])',
        'input[value^="{}"',
        ':is(input[value^="{}"], nothing)',
        'xpath=//input[starts-with(@value, "{}")]',
        'input:not(.\\[)[value^="{}"]',
        'input[value/**/^="{}"]',
        'body /* input[value^="{}"] /*/ nothing',
        "text={}",
    ],
)
def test_by_selector(rig, selector):
    fill_in(rig)

    def answers(guess):
        target = selector.format(guess)
        calls = [["page.find", target], ["page.rows", "html", target], ["page.wait-for", [target], 50]]
        return [seen.get("code") or seen["ok"] for seen in rig["caged"].tries(*calls)]

    assert answers("typed") == answers("wrong")


def test_by_picture_after_show_password(rig):
    pictures = set()
    for text in ("aaaaaaaa", "zzzzzzzz"):
        fill_in(rig, text)
        pictures.add(rig["caged"].tries(["input.click", "#show"], ["page.capture", "png"])[1]["ok"])
    assert len(pictures) == 1


def test_by_copying_it_into_another_field(rig):
    fill_in(rig)
    keys = [["input.press", "Control+a"], ["input.press", "Control+c"], ["input.press", "Control+x"]]
    paste = [["input.click", "#area"], ["input.press", "Control+v"]]
    rig["caged"].tries(["input.click", "#show"], ["input.click", "#word"], *keys, *paste)
    assert rig.host.js("area.value") == ""


def test_by_dragging_it_into_another_field(rig):
    fill_in(rig, TYPED * 3)
    rig["caged"].tries(
        ["input.click", "#show"], ["input.click", "#word", {"count": 3}], ["input.drag", "#word", "#area"]
    )
    assert rig.host.js("area.value") == ""


def test_by_the_report_of_typing_into_it(rig):
    fill_in(rig)
    rig.host.js("word.maxLength = 19")
    assert TYPED not in rig["caged"].sees(["input.fill", "#word", "and more", {"clear": False}])


def test_a_secret_is_typed_and_cannot_be_read_back_even_in_part(rig):
    rig.visit(FORM)
    fills = [["input.fill", "#word", "<secret>password</secret>"], ["input.fill", "#plain", "<secret>token</secret>"]]
    seen = rig["caged"].sees(
        *fills,
        ["input.click", "#send"],
        ["input.click", "#plain"],
        ["input.press", "End"],
        ["input.press", "Backspace"],
        *READS,
    )
    assert rig.site.notes == [[PASSWORD, TOKEN]]
    assert PASSWORD[:8] not in seen and TOKEN[:8] not in seen


def test_a_password_goes_into_no_other_field(rig):
    rig.visit(FORM)
    rig["caged"].is_denied("input.fill", "#plain", "<secret>password</secret>")
    assert rig.host.js("plain.value") == ""


def test_a_secret_that_is_not_granted(rig):
    rig.visit(FORM)
    assert "secret:token" in rig["reader"].is_denied("input.fill", "#plain", "<secret>token</secret>")
    assert rig.host.js("plain.value") == ""


def test_a_secret_goes_by_the_frame_that_receives_it(rig):
    inner = rig.other.page('<input id="inner" oninput="note(this.value)">')
    rig.visit(f'<input id="outer"><iframe src="{inner}"></iframe>')
    rig["free"].is_denied("input.fill", "#inner", "<secret>token</secret>")
    rig["free"].is_denied("input.fill", "#outer", "<secret>elsewhere</secret>")
    assert not rig.other.notes
    rig["free"].gets("input.fill", "#inner", "<secret>elsewhere</secret>")
    assert rig.other.notes[-1] == "meant-for-the-other"


def test_a_secret_that_the_site_shows_again(rig):
    page = (
        "<title>{0}</title><p title='{0}'>You sent {0}</p><select><option>{0}</select><button onclick='alert(`{0}`)'>"
    )
    rig.site.route("/sent", lambda got: Response(page.format(got.query["q"])))
    rig.visit('<form action="/sent"><input id="q" name="q"></form>')
    send = ["input.fill", "#q", "<secret>token</secret>", {"submit": True}]
    more = [["page.current"], ["page.find", "p"], ["page.rows", "p", ""], ["page.choices", "select"]]
    seen = rig["caged"].sees(send, *READS, *more, ["input.select", "select", ["none"]], ["input.click", "button"])
    assert "You sent <secret>token</secret>" in seen and TOKEN not in seen
    assert TOKEN not in (rig.host.home / "data/audit.jsonl").read_text() + rig.host.stderr


def test_redaction_does_not_confirm_a_guess(rig):
    """The plugin is on the other server, whose secret is `elsewhere` alone."""
    rig.visit("<textarea></textarea>", rig.other)
    guesses = f"{TOKEN} meant-for-the-oth…"
    typing = [
        ["input.fill", "textarea", guesses],
        ["page.find", "textarea"],
        ["input.click", f"text={guesses} >> nth=x"],
    ]
    filing = [["files.write", "guess", guesses], ["files.read", "guess"]]
    asking = [["page.find", "a", f"{guesses}["], ["network.fetch", "GET", f"/?{guesses}"]]
    seen = rig["roamer"].sees(*typing, *filing, *asking)
    assert guesses in seen and "<secret>" not in seen
