"""The action returns at once and shows the dialog. Only `alert` is dismissed unasked."""

import pytest

from tests.pages.parts import button, frame
from tests.support import eventually

UNSAVED = "<input><script>onbeforeunload = event => event.preventDefault()</script>"


def asks(call):
    return f'<button onclick="const answer = {call}; note(answer); textContent = `Got ${{answer}}`">Ask</button>'


def messages(result):
    return [dialog["message"] for dialog in result.events("dialog")]


def test_an_alert_is_shown_and_dismissed(host, server, visit):
    visit(asks("alert('Saved')") + button("Next"))
    assert messages(host.do("click", target="text=Ask")) == ["Saved"]
    host.do("click", target="text=Next")
    assert server.notes == [None, "Next"]


@pytest.mark.parametrize(
    ("call", "answer", "value"),
    [
        ("confirm('Sure?')", {"accept": True}, True),
        ("confirm('Sure?')", {"accept": False}, False),
        ("prompt('Sure?', 'Ada')", {"accept": True, "text": "Grace 🚀"}, "Grace 🚀"),
        ("prompt('Sure?', 'Ada')", {"accept": True}, "Ada"),
        ("prompt('Sure?', 'Ada')", {"accept": False}, None),
    ],
)
def test_a_question_waits_for_its_answer(host, server, visit, call, answer, value):
    visit(asks(call))
    assert messages(host.do("click", target="text=Ask")) == ["Sure?"]
    assert server.notes == []
    assert "Got" in host.do("dialog", **answer).view
    assert server.notes == [value]


def test_other_actions_point_to_the_waiting_dialog(host, server, visit):
    visit(asks("confirm('Delete all?')") + button("Next"))
    host.do("click", target="text=Ask")
    for action, params in (("click", {"target": "text=Next"}), ("send_keys", {"keys": "Enter"}), ("screenshot", {})):
        refused = host.fails(action, **params)
        assert refused["code"] == "dialog"
        assert "Delete all?" in refused["error"]
    assert "Delete all?" in host.attempt("snapshot").text
    assert server.notes == []


def test_one_dialog_after_another(host, server, visit):
    visit(asks("(alert('Careful'), confirm('First?') && confirm('Second?'))"))
    assert messages(host.do("click", target="text=Ask")) == ["Careful", "First?"]
    assert messages(host.do("dialog", accept=True)) == ["Second?"]
    host.do("dialog", accept=True)
    assert server.notes == [True]


@pytest.mark.parametrize(
    ("html", "action", "params"),
    [
        ("<button onmousedown='note(confirm(`Sure?`))'>Go</button>", "click", {}),
        ("<button onclick='setTimeout(() => note(confirm(`Sure?`)), 200)'>Go</button>", "click", {}),
        ("<select onchange='note(confirm(`Sure?`))'><option>A<option>B</select>", "select_dropdown", {"text": "B"}),
        (
            "<form onsubmit='note(confirm(`Sure?`)); return false'><input></form>",
            "input",
            {"text": "a", "submit": True},
        ),
    ],
    ids=["on press", "after a timer", "on choosing", "on submitting"],
)
def test_any_action_may_raise_a_dialog(host, server, visit, html, action, params):
    visit(html)
    assert messages(host.do(action, target="button, select, input", **params)) == ["Sure?"]
    host.do("dialog", accept=True)
    assert server.notes == [True]


def test_a_dialog_while_the_page_loads(host, server):
    url = server.page("<script>note(confirm('Over 18?'))</script><h1>Cellar</h1>")
    assert messages(host.do("navigate", url=url)) == ["Over 18?"]
    assert "Cellar" in host.do("dialog", accept=True).view
    assert server.notes == [True]


def test_a_dialog_from_a_cross_site_frame(host, server, visit):
    visit(frame(server.page(asks("confirm('Pay now?')"), cross_site=True)))
    assert messages(host.do("click", target="text=Ask")) == ["Pay now?"]
    host.do("dialog", accept=True)
    assert server.notes == [True]


def test_an_alert_between_steps_is_reported_by_the_next(host, server, visit):
    server.page("", "/later", delay=0.3)
    visit("<script>setTimeout(() => fetch('/later').then(() => note(alert('Session ends'))), 1500)</script>")
    eventually(lambda: server.notes)
    assert messages(host.do("snapshot")) == ["Session ends"]


@pytest.mark.parametrize("accept", [True, False], ids=["leave", "stay"])
@pytest.mark.parametrize("by", ["link", "navigate"])
def test_leaving_unsaved_work_is_the_callers_choice(host, server, visit, accept, by):
    away = server.page("<h1>Away</h1>", "/away")
    visit(UNSAVED + "<a href=/away>Leave</a>")
    host.do("input", target="input", text="draft")
    asked = host.do("click", target="text=Leave") if by == "link" else host.do("navigate", url=away)
    assert [dialog["kind"] for dialog in asked.events("dialog")] == ["beforeunload"]
    assert not server.hits("/away")
    assert (host.do("dialog", accept=accept)["url"] == away) == accept
    assert ("Away" if accept else "draft") in host.snapshot()


def test_alerts_in_a_loop_can_be_left(host, server, visit):
    visit("<button onclick='for (;;) alert(`Again`)'>Go</button>")
    result = host.attempt("click", target="text=Go")
    assert "Again" in result.text
    assert len(result.text) < 20_000
    assert "Free" in visit("<h1>Free</h1>")


def test_answering_no_dialog_is_an_error(host, visit):
    visit("<p>Quiet</p>")
    assert host.fails("dialog", accept=True)["code"] == "not-found"
