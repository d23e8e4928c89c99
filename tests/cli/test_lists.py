"""A list of steps is checked whole, and stops when the page that it was written for is gone."""

import pytest

PAGE = """<button onclick="note('one')">One</button> <button onclick="note('two')">Two</button>
<a href="#next">Route</a> <a href="" target="_blank">Twin</a>"""
ONE, TWO = {"click": "text=One"}, {"click": "text=Two"}


def answers(host, line, count):
    host.write(line)
    return [host.read() for _ in range(count)]


@pytest.mark.parametrize("key", [None, "action", "actions"])
def test_a_list_or_a_models_whole_output_runs_in_order(host, server, visit, key):
    visit(PAGE)
    results = answers(host, {"memory": "Two to go", key: [ONE, TWO]} if key else [ONE, TWO], 2)
    assert not any("error" in result for result in results)
    assert server.notes == ["one", "two"]


@pytest.mark.parametrize(
    "stopper",
    [
        {"read_file": "missing.md"},
        {"done": "Finished"},
        {"reload": {}},
        {"click": "text=Route"},
        {"click": "text=Twin"},
    ],
    ids=["error", "done", "terminating", "url", "tab"],
)
def test_what_stops_a_list(host, server, visit, stopper):
    visit(PAGE)
    _, _, skipped, camel = answers(host, [ONE, stopper, TWO, {"type": "click", "text": "Two"}], 4)
    assert (skipped["action"], skipped["code"]) == ("click", "skipped") and "step 2" in skipped["error"]
    assert camel["success"] is False
    assert server.notes == ["one"]


def test_nothing_runs_unless_every_step_is_valid(host, server, visit):
    visit(PAGE)
    results = answers(host, [ONE, {"input": {"target": "e1"}}, TWO], 3)
    assert [result["code"] for result in results] == ["skipped", "invalid", "skipped"]
    assert server.notes == []
