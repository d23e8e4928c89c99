"""Typing and settling on production builds of React, Vue and widget libraries."""

import subprocess
from pathlib import Path

import pytest

from tests.support import Response

both = pytest.mark.parametrize("app", ["react", "vue"], indirect=True)
react = pytest.mark.parametrize("app", ["react"], indirect=True)
widgets = pytest.mark.parametrize("app", ["widgets"], indirect=True)


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles")
    subprocess.run(["npm", "run", "build", "--", f"--outdir={folder}"], cwd=Path(__file__).parent / "apps", check=True)
    return folder


@pytest.fixture
def app(request, server, visit, bundles):
    for file in bundles.iterdir():
        delay = 0.15 if "reports" in file.name else 0
        server.route(f"/{file.name}", Response(file.read_bytes(), type="text/javascript", delay=delay))
    server.route("/api", lambda request: Response.json(request.query["say"], delay=0.15))
    return visit(f'<div id="app"></div><script type="module" src="/{request.param}.js"></script>', path="/")


@both
def test_the_first_snapshot_has_what_the_app_fetched(app):
    assert "Welcome back" in app


@both
def test_controlled_fields_reach_the_apps_state(host, server, app):
    host.do("input", target=app.ref("Name"), text="Ada 🚀")
    assert "AB12" in host.do("input", target=app.ref("Code"), text="ab12").content
    host.do("select_dropdown", target=app.ref("Plan"), text="Pro")
    host.do("input", target=app.ref("Born"), text="1815-12-10")
    host.do("input", target=app.ref("Volume"), text="70")
    host.do("click", target=app.ref("News"))
    host.do("click", target=app.ref("Save"))
    state = {"name": "Ada 🚀", "code": "AB12", "plan": "Pro", "born": "1815-12-10", "volume": "70", "news": True}
    assert server.notes == [state]


@both
def test_a_fetch_in_an_effect(host, app):
    assert "Three orders" in host.do("click", target=app.ref("Orders")).view


@both
def test_a_debounced_search(host, app):
    assert "Found green tea" in host.do("input", target=app.ref("Search"), text="green tea").view


@both
def test_a_lazy_route_that_then_fetches(host, server, app):
    result = host.do("click", target=app.ref("Reports"))
    assert result["url"] == server.url("/reports")
    assert "Sales are up" in result.view


@both
def test_a_transition(host, app):
    assert "Row 79" in host.do("click", target=app.ref("Transition")).view


@both
def test_a_handler_on_a_plain_element(host, server, app):
    host.do("click", target=app.ref("Plain handler"))
    assert server.notes == ["plain"]


@both
def test_refs_in_a_keyed_list(host, app):
    host.do("click", target=app.ref("Wash"))
    assert host.fails("click", target=app.ref("Wash"))["code"] == "stale"
    host.do("click", target=app.ref("Shop"))
    assert {"Wash", "Cook", "Shop"} & {node.name for node in host.snapshot().all("button")} == {"Cook"}


@react
@pytest.mark.parametrize(("label", "choice"), [("Town", "Town 7"), ("Town", "Town 66"), ("Customer", "Acme")])
def test_react_select(host, server, app, label, choice):
    host.do("select_dropdown", target=app.one("combobox", label).ref, text=choice)
    assert server.notes == [choice]


@react
def test_a_form_chooses_what_it_types_into_a_combobox(host, server, app):
    assert "was chosen" in host.do("fill_form", fields=[{"target": "label=Town", "value": "Town 7"}]).content
    assert server.notes == ["Town 7"]


@widgets
def test_quill(host, app):
    editor = app.all("textbox")[0].ref
    host.do("input", target=editor, text="Dear Ada,\nthank you 🙂")
    host.do("input", target=editor, text=" Bye", clear=False)
    assert host.js("quill.getText()") == "Dear Ada,\nthank you 🙂 Bye\n"


@pytest.mark.parametrize("app", ["editors"], indirect=True)
@pytest.mark.parametrize("name", ["Five", "Six"])
def test_code_arrives_as_it_was_written(host, app, name):
    code = 'function f(a) {\n  return [a, "b"];\n}'
    assert "differs" not in host.do("input", target=app.ref(name), text=code).content
    host.do("input", target=app.ref(name), text="\nf(1);", clear=False)
    assert host.js(f"code.{name}()") == code + "\nf(1);"


@widgets
def test_imask(host, app):
    host.do("input", target=app.ref("Phone"), text="1112223333")
    assert "(555) 010-4477" in host.do("input", target=app.ref("Phone"), text="5550104477").content
    assert host.js("mask.unmaskedValue") == "5550104477"


@widgets
@pytest.mark.parametrize(("kind", "first", "last"), [("native", "Ant", "Cat"), ("pointer", "Red", "Blue")])
def test_sortable(host, app, kind, first, last):
    host.do("drag", **{"from": f"text={first}", "to": f"text={last}"})
    assert host.js(f"{kind}.innerText").split()[1:] == [last, first]
