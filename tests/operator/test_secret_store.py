"""`tabwright secret`, and the audit log."""

import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.sandbox.rig import Probe, write_probe

VALUE = "tok_5ecr3t0123456789"


def sent(start_host, tmp_path, server, *flags, **options):
    plugin = write_probe(tmp_path / "api.wasm", f"http:{server.origin}", "secret:token")
    host = start_host("--plugin", plugin, "--approve", *flags, **options)
    Probe(host, "api").gets("network.send", "GET", server.url("/api"), {"X-Key": "<secret>token</secret>"})
    return server.hits("/api")[-1].headers["X-Key"]


@pytest.mark.parametrize("given", [VALUE, f"{VALUE}\n", f"\ufeff{VALUE}\r\n"])
def test_a_value_from_standard_input(cli, home, start_host, tmp_path, server, given):
    done = cli("secret", "set", "token", "--origin", server.origin, stdin=given)
    assert VALUE not in done.stdout + done.stderr + cli("secret", "list").stdout
    assert stat.S_IMODE((home / "data/secrets.json").stat().st_mode) == 0o600
    assert sent(start_host, tmp_path, server) == VALUE


def test_a_value_from_a_variable(cli, start_host, tmp_path, server):
    cli("secret", "set", "token", "--origin", server.origin, "--from-env", "KEY", env={"KEY": VALUE})
    assert sent(start_host, tmp_path, server) == VALUE


def test_a_config_file_can_name_a_variable(home, start_host, tmp_path, server):
    (home / "config.toml").write_text(f'[secrets.token]\nenv = "KEY"\norigins = ["{server.origin}"]')
    assert sent(start_host, tmp_path, server, env={"KEY": VALUE}) == VALUE


@pytest.mark.parametrize(
    ("args", "given", "reason"),
    [
        (["token", VALUE], "", "command line"),
        ([f"token={VALUE}"], "x", "name of 1 to 64"),
        (["token"], "\n", "empty"),
        (["a_bu_2fa_code"], "123 not base32!", "base32"),
    ],
)
def test_what_is_refused(cli, home, args, given, reason):
    done = cli("secret", "set", *args, "--origin", "shop.example", stdin=given)
    assert done.returncode == 2 and reason in done.stderr and VALUE not in done.stderr
    assert not (home / "data/secrets.json").exists()


def test_commands_at_once_lose_nothing(cli):
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda n: cli("secret", "set", f"key{n}", "--origin", "shop.example", stdin=VALUE), range(12)))
    assert cli("secret", "remove", "key0").returncode == 0 and cli("secret", "remove", "key0").returncode == 1
    assert len(cli("secret", "list").stdout.splitlines()) == 11


def test_a_damaged_store_is_reported_and_left_alone(cli, home):
    cli("secret", "set", "token", "--origin", "shop.example", stdin=VALUE)
    store = home / "data/secrets.json"
    store.write_text(damaged := store.read_text()[:-5])
    for done in (cli("run"), cli("secret", "set", "more", "--origin", "shop.example", stdin="x")):
        assert done.returncode == 1 and "damaged" in done.stderr and VALUE not in done.stderr
    assert store.read_text() == damaged


def test_the_audit_log(cli, home, start_host, tmp_path, server):
    cli("secret", "set", "token", "--origin", server.origin, stdin=VALUE)
    host = start_host("--plugin", write_probe(tmp_path / "api.wasm", "origin:current", "input", "read"), "--approve")
    host.do("navigate", url=server.page("<input>") + f"?key={VALUE}")
    Probe(host, "api").step(["input.fill", "input", "private words"], ["page.find", f"text={VALUE}"], ["storage.keys"])
    host.fails("navigate", url=(tmp_path / "page.html").as_uri())

    text = (home / "data/audit.jsonl").read_text()
    records = [json.loads(line) for line in text.splitlines()]
    assert [(each["kind"], each.get("name") or each["needs"], each.get("code")) for each in records[:6]] == [
        ("action", "navigate", None),
        ("primitive", "input.fill", None),
        ("primitive", "page.find", None),
        ("primitive", "storage.keys", "denied"),
        ("denial", "storage", None),
        ("action", "api_do", "denied"),
    ]
    assert records[1]["plugin"] == "api" and records[2]["subject"] == "text=<secret>token</secret>"
    assert records[-1]["code"] == "denied" and VALUE not in text and "private words" not in text


def test_the_audit_log_names_the_subject_in_any_spelling(cli, home):
    steps = [{"read_file": "a.md"}, {"click": {"index": 7}}, {"type": "click", "ref": 8}]
    cli("run", stdin="\n".join(map(json.dumps, steps)), env={"TABWRIGHT_BROWSER": "/no/browser/is/needed"})
    records = map(json.loads, (home / "data/audit.jsonl").read_text().splitlines())
    assert [record["subject"] for record in records] == ["a.md", "e7", "e8"]


def test_the_audit_log_can_be_moved_or_turned_off(cli, home, tmp_path):
    step = json.dumps({"done": {"text": "Fine"}})
    cli("run", "--audit-log", tmp_path / "log.jsonl", stdin=step)
    assert json.loads((tmp_path / "log.jsonl").read_text())["name"] == "done"
    (home / "config.toml").write_text("[audit]\ndisabled = true")
    assert cli("run", stdin=step).returncode == 0 and not (home / "data/audit.jsonl").exists()


def test_no_log_level_shows_a_secret(cli, start_host, server):
    cli("secret", "set", "token", "--origin", server.origin, stdin=VALUE)
    host = start_host(env={"TABWRIGHT_LOG": "trace"})
    host.do("navigate", url=server.page("<input oninput='note(this.value)'>"))
    host.do("input", target="input", text="<secret>token</secret>")
    assert server.notes == [VALUE] and VALUE not in host.stderr
