"""No reply, log or file holds a secret's value. Masking does not corrupt refs or JSON."""

import re
from pathlib import Path

import pytest

from tests.pages.parts import button, frame
from tests.support import Host, Outline, tabwright

# Each way of escaping changes it, and its two halves show in any of them.
PASSWORD = 'Xq7wv "<&*_>\\ é/Kj9zp'
SECRETS = {"password": PASSWORD, "token": "tok-Xq7wv-Kj9zp", "key": "Xq7wv\nKj9zp", "pin": "e1", "digit": "7"}


def assert_clean(text):
    assert not re.search("Xq7wv|Kj9zp", text)


def start(home, names, *flags):
    for name in names:
        tabwright(
            "secret", "set", name, "--origin=http://127.0.0.1:*", home=home, stdin=SECRETS[name]
        ).check_returncode()
    return Host(*flags, home=home)


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    with start(tmp_path_factory.mktemp("home"), ["password", "token"]) as host:
        yield host
    assert_clean(host.stderr)


def every_read(host):
    return "\n".join(
        host.attempt(action, **params).text
        for action, params in [
            ("snapshot", {}),
            ("snapshot", {"scope": "page"}),
            ("extract", {"extract_links": True}),
            ("find_elements", {"selector": "*", "attributes": ["value", "href", "title", "data-copy"]}),
            ("search_page", {"pattern": "Echo"}),
            ("search_page", {"pattern": "Echo", "context_chars": 8}),
            ("search_page", {"pattern": r"X\w+|K\w+", "regex": True, "context_chars": 0}),
            ("click", {"target": "body *"}),
            ("tabs", {}),
            ("console", {}),
        ]
    )


@pytest.mark.parametrize(
    "field",
    [
        '<input type="password" value="Xq7wv-Kj9zp">',
        "<input type=password id=it><script>it.value = 'Xq' + '7wv'</script>",
    ],
)
def test_a_prefilled_password_is_never_read(keeper, server, field):
    assert_clean(keeper.do("navigate", url=server.page(f"<label>Password {field}</label><p>Hello</p>")).text)
    assert_clean(every_read(keeper))


def test_a_password_typed_in_the_clear_is_not_echoed(keeper, server):
    keeper.do("navigate", url=server.page("<input type=password oninput='value = value.slice(0, 9)'>"))
    assert_clean(keeper.attempt("input", target="input", text="Xq7wv-typed-by-hand").text)


ECHOES = {
    "text": "out.textContent = 'Echo ' + value",
    "title": "document.title = value",
    "query": "history.replaceState(0, '', '?' + new URLSearchParams({value}))",
    "path": "history.replaceState(0, '', '/' + encodeURIComponent(value))",
    "fragment": "location.hash = value",
    "attributes": "out.textContent = 'Echo'; out.href = '/?' + encodeURIComponent(value); out.title = out.dataset.copy = value",
    "a long name": "out.href = '#'; out.textContent = 'Echo ' + value.repeat(40)",
    "console": "console.error({value}, value)",
    "alert": "alert(value)",
    "show password": "type = 'text'",
}


@pytest.mark.parametrize("echo", ECHOES.values(), ids=ECHOES)
def test_a_page_that_echoes_the_secret(keeper, server, echo):
    field = f"""<input type="password" onkeydown="if (event.key == 'Enter') {{ note(value); {echo} }}">"""
    keeper.do("navigate", url=server.page(field + "<a id=out></a>"))
    typed = keeper.do("input", target="input", text="<secret>password</secret>", submit=True)
    assert server.notes == [PASSWORD]
    assert_clean(typed.text + every_read(keeper))
    for file in keeper.home.rglob("*"):
        if file.is_file() and "secrets" not in file.name:
            assert_clean(file.read_text(errors="replace"))


def test_an_echo_becomes_its_placeholder(keeper, server):
    keeper.do("navigate", url=server.page("<input oninput='out.textContent = `Using ${value}`'><p id=out></p>"))
    assert "Using <secret>token</secret>" in keeper.do("input", target="input", text="<secret>token</secret>").view


def test_a_secret_of_several_lines(home, server):
    places = "<p>Echo<pre>{0}</pre><blockquote style='white-space: pre-wrap'>{0}</blockquote><textarea>{0}</textarea>"
    with start(home, ["key"]) as host:
        shown = host.do("navigate", url=server.page(places.format(SECRETS["key"])))
        assert shown.view.count("<secret>key</secret>") == 3
        assert_clean(shown.text + every_read(host))


def test_a_file_that_the_host_writes_holds_no_secret(keeper):
    written = keeper.do("write_file", file_name="note.txt", content="<secret>token</secret>")
    assert_clean(written.text + keeper.do("read_file", file_name="note.txt").text)
    for file in written.get("attachments", []):
        assert_clean(Path(file).read_text())


FIELD = "<input type=password oninput='note(value)'>"


def test_a_secret_goes_only_to_frames_of_its_origins(keeper, server):
    for url in (server.page(FIELD, cross_site=True), server.page(frame(server.page(FIELD, cross_site=True)))):
        keeper.do("navigate", url=url)
        assert keeper.fails("input", target="input", text="<secret>password</secret>")["code"] == "denied"
    assert server.notes == []


def test_a_password_goes_only_into_a_password_field(keeper, server):
    keeper.do("navigate", url=server.page("<input oninput='note(value)'>"))
    assert keeper.fails("input", target="input", text="<secret>password</secret>")["code"] == "denied"
    keeper.fails("input", target="input", text="<secret>unknown</secret>")
    assert server.notes == []


def test_a_secret_does_not_follow_the_focus_out_of_its_origins(keeper, server):
    field = "<input id=it type=password oninput='frames[0].focus()'>"
    keeper.do(
        "navigate",
        url=server.page(field + frame(server.page("<script>onkeydown = e => note(e.key)</script>", cross_site=True))),
    )
    keeper.attempt("input", target="#it", text="<secret>password</secret>")
    assert server.notes == []


def test_very_short_secrets_leave_refs_and_json_whole(home, server):
    with start(home, ["pin", "digit"]) as host:
        labels = "ABCDFGHIJKLMNOPQRS"
        page = Outline(host.do("navigate", url=server.page("".join(map(button, labels)) + "<p>Code e1</p>")).view)
        assert "Code <secret>pin</secret>" in page
        for label in labels:
            host.do("click", target=page.ref(label))
        assert server.notes == list(labels)
