"""One plugin, written in five languages, goes through every interface with the same results."""

import json
from pathlib import Path

import pytest

from tests.plugins.building import LANGUAGES, built
from tests.support import Response, eventually

PAGE = """<title>Shop</title><h1>Café ☕</h1><p id=prose>See <a href=/terms>the terms</a></p>
<input aria-label=Outside><div id=box><label>Name <input id=name value=Dr style="all: unset; display: inline-block;
width: 120px" onkeyup="event.key == 'End' && note(this.value)"></label><input aria-label=Second></div>
<ul><li><b>Tea</b> <a href=/tea>more</a><li><b>Jam</b></ul>
<select onchange="note(this.value)"><option value=s>Small<option value=l>Large</select>
<button id=twice ondblclick="note(['double', event.shiftKey])">Twice</button>
<button id=hover onmouseenter="note('hover'); this.onmouseenter = null">Hover</button>
<input type=checkbox id=agree onchange="note(this.checked)">
<div id=from draggable=true>From</div><div id=to ondragover="return false" ondrop="note('drop')">To</div>
<input type=file id=file onchange="note([this.files[0].name, this.files[0].size])">
<button id=ask onclick="note(prompt('Colour?'))">Ask</button><a id=save href=/receipt.txt download>Save</a>
<div id=pane style="height: 60px; overflow: auto"><p style="height: 900px">Long</div>
<p style="height: 3000px"></p><p id=end>End</p>
<script>new IntersectionObserver(([it]) => it.isIntersecting && note('end')).observe(end)</script>"""


@pytest.fixture(scope="module", params=LANGUAGES)
def folder(request):
    return f"tests/plugins/conformance/{request.param}"


@pytest.fixture(scope="module")
def running(folder, site, start_plugin):
    site.page(PAGE, "/", headers={"Set-Cookie": "user=7"})
    site.page("<title>Start</title>", "/start")
    site.route("/receipt.txt", Response("paid", type="text/plain"))
    site.route("/moved", Response.redirect("/start"))
    site.route("/echo", lambda request: Response(request.body, status=201, headers={"X-Method": request.method}))
    settings = {"site": site.origin, "greeting": "hej då"}
    return start_plugin(folder, "--allow=script", settings=settings, secrets={"token": ("t0k3n-value", site.origin)})


@pytest.fixture
def plugin(running, site):
    running.do("navigate", url=site.url("/"))
    site.notes.clear()
    site.requests.clear()
    return running


def test_declaration(folder, cli):
    listed = cli("actions", "--plugin", built(folder), "--format=json-schema", timeout=900)
    actions = {action["name"]: action for action in json.loads(listed.stdout)}
    echo = actions["conformance_echo"]
    assert echo["description"] == "Returns its parameters."
    schema = next(value for value in echo.values() if isinstance(value, dict) and "properties" in value)
    assert schema["required"] == ["text"]
    assert schema["properties"].keys() == {"text", "times", "note"}
    assert schema["properties"]["text"] == {"type": "string", "description": "Any text."}
    assert schema["properties"]["times"].items() >= {"type": "integer", "default": 2}.items()
    assert "1.2.3" in cli("plugin", "inspect", built(folder)).stdout


def test_parameters_and_log(plugin):
    text = 'a "quoted" \\ line\nwith <ü>, 中 & 🎉'
    result = plugin.do("conformance_echo", text=text)
    assert result["data"] == [text, 2, None]
    assert "<ü>, 中 & 🎉" in result.content
    result = plugin.do("conformance_echo", text="logged", times=-5, note="")
    assert result["data"] == json.loads(result.content) == ["logged", -5, ""]
    eventually(lambda: "echoing logged" in plugin.stderr)


@pytest.mark.parametrize("params", [{}, {"text": "a", "times": "many"}, {"text": "a", "tmies": 1}])
def test_bad_parameters(plugin, params):
    assert plugin.fails("conformance_echo", **params)["code"] == "invalid"


def test_outcome_from_the_start_url(plugin):
    plugin.do("navigate", url="about:blank")
    result = plugin.do("conformance_outcome")
    expected = {
        "extracted_content": "Start",
        "include_extracted_content_only_once": True,
        "long_term_memory": "remembered",
        "data": {"n": 1},
        "metadata": {"by": "plugin"},
    }
    assert result.items() >= expected.items()
    assert [Path(path).read_text() for path in result["attachments"]] == ["done"]

    plugin.write([{"conformance_outcome": {}}, {"tabs": {}}])
    assert [plugin.read().get("code") for _ in range(2)] == [None, "skipped"]


@pytest.mark.parametrize(
    ("how", "code", "words"),
    [
        ("own", "sold-out", "none left"),
        ("native", "failed", "out of order"),
        ("host", "denied", "http:http://localhost:1"),
        ("other", "invalid", "caught"),
    ],
)
def test_failures(plugin, how, code, words):
    result = plugin.fails("conformance_fail", how=how)
    assert result["code"] == code
    assert words in result["error"]


def test_a_denial_can_be_caught(plugin):
    assert plugin.do("conformance_fail", how="caught")["data"] == ["denied", "http:http://localhost:1"]


def test_context(plugin):
    assert plugin.do("conformance_facts")["data"] == ["hej då", True]


def test_page(plugin, site):
    assert plugin.do("conformance_read")["data"] == [
        "Shop",
        "Café ☕",
        f"See [the terms]({site.origin}/terms)",
        ["input", "textbox", "Name", "Dr", "name", True, 120],
        [["Tea", f"{site.origin}/tea"], ["Jam", None]],
        [["Small", "s", True], ["Large", "l", False]],
        1,
        "PNG",
        "PDF",
    ]


def test_input(plugin, site):
    assert plugin.do("conformance_act")["data"] == ["Colour?", "paid", [0, 50], 50]
    eventually(lambda: "end" in site.notes)
    assert site.notes == [["double", True], "hover", "Dr Zoë", "l", True, "drop", ["cv.txt", 7], "blue", "end"]


def test_navigation(plugin, site):
    root, start = site.url("/"), site.url("/start")
    tabs = plugin.tabs()
    assert plugin.do("conformance_travel")["data"] == [[start, True, 200], root, start, start, root, start]
    assert plugin.tabs() == tabs


def test_network(plugin, site):
    assert plugin.do("conformance_request")["data"] == [201, "PUT", "dätä", site.url("/start"), 302]
    [fetched] = site.hits("/echo")
    assert (fetched.headers["Cookie"], fetched.headers["X-Token"]) == ("user=7", "t0k3n-value")
    assert [sent.headers["Cookie"] for sent in site.hits("/moved")] == [None, None]


def test_script(plugin):
    assert plugin.do("conformance_evaluate")["data"] == [[42, "Shop"]]


def test_storage(plugin):
    assert [plugin.do("conformance_store")["data"] for _ in range(2)] == [[n, ["calls", "scrap"], None] for n in (1, 2)]


def test_files(plugin):
    assert plugin.do("conformance_keep")["data"] == [[0, 255, 7], True, False]


def test_large_replies(plugin, site):
    items = "".join(f"<li><b>{n}</b> {'x' * 300}" for n in range(5000))
    plugin.do("navigate", url=site.page(f"<ul>{items}</ul>", "/large"))
    assert plugin.do("conformance_bulk")["data"] == [5000, "4999"]
