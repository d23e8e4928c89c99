"""Promise 5: a plugin cannot take the host down. The `rig` fixture checks that it carries on."""

import pytest

from tests.sandbox.rig import ACTION, repeated, write_probe
from tests.support import Response

MB = 1 << 20


@pytest.mark.parametrize("call", [["spin"], ["sleep", 600_000], ["repeat", 10**12, ["context.settings"]]], ids=str)
def test_time(rig, call):
    result = rig["caged"].step(call, action="hasty")
    assert result["code"] == "timeout" and "500ms" in result["error"]


def test_time_spent_waiting_for_a_server_or_a_page(rig):
    rig.visit("Here")
    never = rig.site.route("/never", Response.never())
    for call in (["network.send", "GET", never], ["page.wait-for", ["#nothing"], 600_000]):
        assert rig["caged"].step(call, action="hasty")["code"] == "timeout"


def test_memory(rig):
    assert rig["caged"].gets("allocate", 64) == 64 * MB
    result = rig["caged"].step(["allocate", 1024])
    assert result["code"] == "limit" and "256 MB" in result["error"]


@pytest.mark.parametrize("call", [["recurse"], ["exit"], ["hoard_handles"], ["random", 1 << 40]], ids=str)
def test_a_trap_is_that_action_s_error(rig, call):
    assert rig["caged"].step(call)["code"] in ("trap", "limit")


def test_a_trap_shows_what_the_plugin_printed(rig):
    result = rig["caged"].step(["panic", "the table has no header"])
    assert result["code"] == "trap" and "the table has no header" in result["error"]


def test_a_flood_of_logs(rig):
    result = rig["caged"].step(["repeat", 50, ["print", repeated("x", MB)]], ["panic", "last words"])
    assert "last words" in result["error"] and len(result["error"]) < 5_000
    assert len(rig.host.stderr) < MB


def test_a_flood_of_denials(rig):
    result = rig["bare"].step(["repeat", 10**9, ["storage.keys"]])
    assert result["code"] == "limit" and len(result.text) < 100_000


def test_a_flood_of_progress(rig):
    assert rig["caged"].step(["repeat", 10**9, ["context.progress", "again"]])["code"] == "limit"


def test_output(rig):
    assert rig["caged"].step(content=repeated("x", 9 * MB))["code"] == "limit"
    assert len(rig["caged"].step(["fail", "mine", repeated("x", 9 * MB)])["error"]) < 5_000


@pytest.mark.parametrize(
    "call",
    [
        ["page.find", repeated("a ", MB)],
        ["input.fill", "#a", repeated("a", 2 * MB)],
        ["files.write", "a", repeated("a", 70 * MB)],
    ],
    ids=lambda call: call[0],
)
def test_a_huge_argument(rig, call):
    rig.visit('<input id="a">')
    assert rig["caged"].step(call)["code"] == "limit"


def test_quotas(rig):
    seen = rig["framer"].tries(*[["storage.set", f"key{n}", repeated("x", 6 * MB)] for n in range(3)])
    assert [each.get("code") for each in seen] == [None, None, "limit"]
    seen = rig["framer"].tries(*[["files.write", "big", repeated("x", 60 * MB), True]] * 5, ["files.remove", "big"])
    assert [each.get("code") for each in seen] == [None] * 4 + ["limit", None]


def schema(**keywords):
    return {"actions": [{**ACTION, "schema": {"type": "object", **keywords}}]}


DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": {}}
REFUSED = {
    "describe loops": ({"calls": [["spin"]]}, "time limit"),
    "describe hoards": ({"calls": [["allocate", 1024]]}, "256 MB"),
    "describe panics": ({"calls": [["panic", "no manifest today"]]}, "no manifest today"),
    "huge manifest": ({"description": repeated("x", 50 * MB)}, "limit"),
    "long description": ({"description": repeated("x", 3_000)}, "limit of 2000"),
    "many actions": ({"actions": [{**ACTION, "name": f"a{n}"} for n in range(101)]}, "limit of 100"),
    "schema is no JSON": ({"actions": [{**ACTION, "schema": "{"}]}, "not JSON"),
    "schema is wrong": (schema(properties={"a": {"type": "text"}}), "not valid JSON Schema"),
    "schema doubles": (schema(**{"$defs": DOUBLING, "$ref": "#/$defs/d0"}), "too large"),
    "schema nests": ({"actions": [{**ACTION, "schema": '{"not":' * 500 + "{}" + "}" * 500}]}, "recursion limit"),
    "unknown permission": ({"permissions": ["cookies"]}, '"cookies" is not a permission'),
    "broken pattern": ({"permissions": ["origin:example.*"]}, "not an origin pattern"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_manifest_that_is_refused(cli, tmp_path, case):
    manifest, reason = REFUSED[case]
    done = cli("plugin", "inspect", write_probe(tmp_path / "bad.wasm", **manifest))
    assert done.returncode != 0 and reason in done.stderr and len(done.stderr) < 6_000


def test_a_schema_reaches_neither_a_server_nor_a_file(cli, tmp_path, server):
    (tmp_path / "schema.json").write_text("{}")
    for reference in (server.route("/schema", Response.json({})), (tmp_path / "schema.json").as_uri()):
        done = cli("plugin", "inspect", write_probe(tmp_path / "bad.wasm", **schema(**{"$ref": reference})))
        assert done.returncode != 0 and "$ref" in done.stderr
    cli("plugin", "inspect", write_probe(tmp_path / "bad.wasm", **schema(**{"$schema": server.url("/schema")})))
    assert not server.requests


def test_a_schema_that_is_slow_to_check(start_host, tmp_path):
    """The plugin picks both its output schema and its data."""
    slow = {"type": "array", "items": {"not": {"anyOf": [{"pattern": r"^(a*)*\1b$"}] * 200}}}
    actions = [
        {**ACTION, "extra": {"output_schema": slow, "timeout_ms": 2000}},
        {**schema(allOf=[{"$ref": "#"}])["actions"][0], "name": "round"},
    ]
    host = start_host("--plugin", write_probe(tmp_path / "slow.wasm", actions=actions))
    assert host.fails("slow_do", extra={"data": [f"{'a' * 11}{n}" for n in range(20_000)]})["code"] == "limit"
    assert host.attempt("slow_round")["action"] == "slow_round"


def test_large_data_is_held_to_a_recursive_schema_with_patterns(start_host, tmp_path):
    tree = {"anyOf": [{"type": "string", "pattern": "^[a-z]+$"}, {"type": "array", "items": {"$ref": "#"}}]}
    actions = [{**ACTION, "extra": {"output_schema": tree}}]
    host = start_host("--plugin", write_probe(tmp_path / "tree.wasm", actions=actions))
    rows = [["tea", ["jam"]]] * 5_000
    assert host.do("tree_do", extra={"data": rows})["data"] == rows
    assert "outside its output schema" in host.fails("tree_do", extra={"data": [*rows, ["Oil"]]})["error"]


def test_the_size_of_the_file(cli, tmp_path):
    with (tmp_path / "huge.wasm").open("wb") as file:
        file.truncate(65 * MB)
    assert "limit of 64 MB" in cli("plugin", "inspect", tmp_path / "huge.wasm").stderr


def test_describe_is_granted_nothing(cli, tmp_path, server):
    calls = [["network.send", "GET", server.url("/loot")], ["storage.keys"], ["page.current"]]
    file = write_probe(tmp_path / "eager.wasm", f"http:{server.origin}", "storage", "read", calls=calls)
    assert "denieddenieddenied" in cli("plugin", "add", file, "--approve").stdout
    assert not server.requests
