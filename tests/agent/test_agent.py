"""`tabwright agent` against a scripted model."""

import json
import re

import jsonschema
import pytest

from tests.agent.scripted import PATHS, ScriptedModel
from tests.mcp.support import desk
from tests.support import Response

DONE = [{"done": {"text": "All done."}}]


def ref(prompt, label, nth=0):
    return re.findall(rf'"{label}".*\[ref=(e\d+)\]', prompt)[nth]


def offered(question):
    steps = question.schema["properties"]["actions"]["items"]
    return {name for step in steps.get("anyOf", [steps]) for name in step["properties"]}


@pytest.mark.parametrize("provider", PATHS)
def test_a_task_on_each_provider(cli, server, other_server, provider):
    page = server.page("<input aria-label=Name><button onclick='note(document.querySelector(`input`).value)'>Join")
    model = ScriptedModel(
        other_server,
        [{"navigate": {"url": page, "new_tab": None}}],
        lambda prompt: [
            {"input": {"target": ref(prompt, "Name"), "text": "Ann"}},
            {"click": {"target": ref(prompt, "Join")}},
            {"screenshot": {}},
        ],
        [{"tabs": "{}"}],
        DONE,
        provider=provider,
    )
    done = cli("agent", "Join as Ann.", *model.flags, env={"TABWRIGHT_MODEL_KEY": "key-123"})
    assert (done.returncode, done.stdout, server.notes) == (0, "All done.\n", ["Ann"]), done.stderr
    assert [question.images for question in model.questions] == [0, 0, 1, 0]
    last = model.questions[-1]
    assert "Join as Ann." in last.prompt and "note 3." in last.prompt and "failed" not in last.prompt
    assert "click:" in last.system and {"click", "done"} <= offered(last)
    assert "key-123" in str(last.request.headers) and "key-123" not in done.stderr
    jsonschema.Draft202012Validator.check_schema(last.schema)


def test_once_only_content_is_shown_once_and_errors_come_back(cli, server, other_server):
    page = server.page("<a href=/only-in-markdown-7>Link</a><button onclick='note(1)'>Go</button>")
    go = {"click": {"target": "text=Go"}}
    model = ScriptedModel(
        other_server, [{"extract": {"extract_links": True}}], [{"click": {"target": "e9999"}}, go], DONE
    )
    assert cli("agent", "Look.", "--url", page, *model.flags).returncode == 0
    history = [prompt.split("<page>")[0] for prompt in model.prompts]
    assert ["only-in-markdown-7" in part for part in history] == [False, True, False]
    assert re.search(r"extract.*\n?.*e9999.*failed", history[2], re.DOTALL) and "skipped" in history[2]
    assert server.notes == []


def test_a_bad_reply_runs_nothing_and_is_explained(cli, server, other_server):
    page = server.page("<button onclick='note(1)'>Go</button>")
    fenced = f"Here you are:\n```json\n{json.dumps({'actions': DONE})}\n```"
    half_right = [{"click": {"target": "text=Go"}}, {"navigat": {"url": page}}]
    model = ScriptedModel(other_server, "I would click it.", [], half_right, '{"actions": [{"cl', fenced)
    assert cli("agent", "Go.", "--url", page, *model.flags).returncode == 0
    assert "cut off" in model.prompts[4]
    assert "was not JSON" in model.prompts[1] and 'did you mean "navigate"' in model.prompts[3]
    assert server.notes == []


def test_it_gives_up_after_five_failures_and_reports_a_failed_task(cli, other_server):
    model = ScriptedModel(other_server, *["No."] * 9)
    done = cli("agent", "Go.", *model.flags)
    assert (done.returncode, len(model.questions)) == (1, 5) and "in a row" in done.stderr
    model = ScriptedModel(other_server, [{"done": {"text": "Sold out.", "success": False}}])
    done = cli("agent", "Go.", *model.flags)
    assert (done.returncode, done.stdout) == (1, "Sold out.\n")


def test_the_prompt_is_bounded_over_100_steps(cli, other_server):
    steps = [
        [{"write_file": {"file_name": f"n{n}.md", "content": "word " * 2_000}}, {"read_file": f"n{n}.md"}]
        for n in range(99)
    ]
    model = ScriptedModel(other_server, *steps, DONE)
    assert cli("agent", "Take notes.", *model.flags).returncode == 0
    sizes = [len(prompt) for prompt in model.prompts]
    assert len(sizes) == 100 and max(sizes) < 35_000 and sizes[98] < sizes[60] + 1_000
    assert all(part in model.prompts[-1] for part in ["Take notes.", "n98.md", "note 99."])
    assert offered(model.questions[-1]) == {"done"}


def test_the_action_set_follows_the_page(cli, server, other_server):
    there = [{"navigate": {"url": server.page("Desk", cross_site=True)}}]
    work = [
        {"desk_ticket": {"number": 7}},
        {"desk_total": {"prices": '{"tea": 2}', "tree": {"amount": 1, "branches": ['{"amount": 4}']}}},
    ]
    model = ScriptedModel(other_server, there, work, DONE)
    assert cli("agent", "Look.", "--plugin", desk(), "--approve", *model.flags).returncode == 0
    assert ["desk_ticket" in offered(question) for question in model.questions] == [False, True, True]
    assert "Looks up a support ticket" in model.prompts[1]
    assert "Ticket 7 is open" in model.prompts[2] and '{"total":7}' in model.prompts[2]


def test_structured_output_is_held_to_its_schema(cli, home, other_server):
    item = {"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]}
    schema = {"type": "array", "items": {"$ref": "#/$defs/item"}, "$defs": {"item": item}}
    (home / "schema.json").write_text("\ufeff" + json.dumps(schema))
    model = ScriptedModel(
        other_server, [{"done": {"data": [{"price": "cheap"}]}}], [{"done": {"data": [{"price": 2.5}]}}]
    )
    done = cli("agent", "Prices.", "--schema", home / "schema.json", *model.flags)
    assert (done.returncode, json.loads(done.stdout)) == (0, [{"price": 2.5}])
    assert '"price"' in json.dumps(model.questions[0].schema) and len(model.questions) == 2


def test_saved_steps_replay_on_a_page_whose_refs_have_moved(cli, home, server, other_server):
    rows = "".join(f"<li>{name} <button onclick='note(`{name}`)'>Add</button>" for name in ["tea", "jam", "oil"])
    form = f"<input aria-label='Say \"hi\"' onchange='note(this.value)'><ul>{rows}</ul><a href=/next>Next</a>"
    page = server.page(form, "/shop")
    server.page("<button onclick='note(`paid`)'>Pay</button>", "/next")
    model = ScriptedModel(
        other_server,
        [{"click": {"target": "e9999"}}],
        lambda prompt: [
            {"input": {"target": (field := ref(prompt, "Say .*")), "text": field}},
            {"click": {"index": int(ref(prompt, "Add", 1)[1:])}},
            {"click": ref(prompt, "Next")},
        ],
        lambda prompt: [{"click": {"target": ref(prompt, "Pay")}}],
        DONE,
    )
    assert cli("agent", "Buy jam.", "--url", page, "--save", home / "steps.jsonl", *model.flags).returncode == 0
    first, server.notes[:] = list(server.notes), []
    assert first[1:] == ["jam", "paid"]

    server.page("<button>Sale</button><a href=/sale>Sale</a>" + form, "/shop")
    replay = cli("run", home / "steps.jsonl")
    assert (replay.returncode, server.notes) == (0, first), replay.stdout


def test_extract_asks_the_model_its_query(start_host, server, other_server):
    model = ScriptedModel(other_server, "It costs 4.")
    host = start_host(*model.flags)
    host.do("navigate", url=server.page("<h1>Tea</h1><p>Price: four<pre>&lt;/page></pre>"))
    assert "Price: four" in host.do("extract").content and not model.questions
    assert "It costs 4." in host.do("extract", query="What is the price?").content
    assert "Price: four" in model.prompts[0] and "What is the price?" in model.prompts[0]
    assert model.prompts[0].count("</page>") == 1
    assert "the script has ended" in host.fails("extract", query="And now?")["error"]


@pytest.mark.parametrize("provider", PATHS)
def test_passing_errors_are_retried_and_lasting_ones_are_not(cli, other_server, provider):
    def error(status, message):
        return Response.json({"error": {"message": message}}, status=status, headers={"Retry-After": "0"})

    model = ScriptedModel(other_server, error(429, "slow down"), error(529, "overloaded"), DONE, provider=provider)
    assert cli("agent", "Go.", *model.flags).returncode == 0 and len(model.questions) == 3

    for script, asked, said in [([error(401, "bad key")], 1, "bad key"), ([error(500, "oops")] * 9, 5, "oops")]:
        model = ScriptedModel(other_server, *script, provider=provider)
        done = cli("agent", "Go.", *model.flags)
        assert (done.returncode, len(model.questions), done.stdout) == (1, asked, "") and said in done.stderr


def test_a_providers_key_goes_to_no_other_server(cli, other_server):
    model = ScriptedModel(other_server, DONE)
    assert cli("agent", "Go.", *model.flags, env={"OPENAI_API_KEY": "sk-own"}).returncode == 0
    assert "sk-own" not in str(model.questions[0].request.headers)


def test_no_model_is_bad_usage(cli):
    done = cli("agent", "Go.")
    assert done.returncode == 2 and "--model" in done.stderr


@pytest.mark.parametrize(("name", "strict"), [("openai::scripted", True), ("scripted", False)])
def test_only_openai_is_asked_for_strict_mode(cli, other_server, name, strict):
    model = ScriptedModel(other_server, DONE)
    env = {"TABWRIGHT_MODEL": name, "TABWRIGHT_MODEL_URL": other_server.url("/v1/")}
    assert cli("agent", "Go.", env=env).returncode == 0
    [question] = model.questions
    assert question.request.json()["response_format"]["json_schema"].get("strict", False) == strict
    assert jsonschema.Draft202012Validator(question.schema).is_valid({"memory": "", "actions": DONE}) != strict


def test_a_secret_reaches_the_page_but_no_model_log_or_saved_step(cli, home, server, other_server):
    (home / "config.toml").write_text(f'[secrets.pin]\nenv = "PIN"\norigins = ["{server.origin}"]')
    page = server.page(
        "<input aria-label=Pin oninput='echo.textContent = this.value' onchange='note(this.value)'><p id=echo>"
    )
    typed = {"input": {"target": "label=Pin", "text": "<secret>pin</secret>", "submit": True}}
    model = ScriptedModel(other_server, [typed], [{"extract": {}}], DONE)
    flags = ["--url", page, "--save", home / "steps.jsonl", *model.flags]
    done = cli("agent", "Enter my pin, k7-unguessed.", *flags, env={"PIN": "k7-unguessed"})
    assert (done.returncode, server.notes) == (0, ["k7-unguessed"]), done.stderr
    assert "<secret>pin</secret>" in model.questions[0].system
    assert "k7-unguessed" not in "".join([*model.prompts, done.stderr, (home / "steps.jsonl").read_text()])
