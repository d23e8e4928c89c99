"""The audit log."""

import json

from tests.sandbox.rig import TOKEN, Probe, write_probe


def test_the_audit_log(cli, home, start_host, tmp_path, server):
    cli("secret", "set", "token", "--origin", server.origin, stdin=TOKEN)
    host = start_host("--plugin", write_probe(tmp_path / "api.wasm", "origin:current", "input", "read"), "--approve")
    host.do("navigate", url=server.page("<input>") + f"?key={TOKEN}")
    Probe(host, "api").step(["input.fill", "input", "private words"], ["page.find", f"text={TOKEN}"], ["storage.keys"])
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
    assert records[-1]["code"] == "denied" and TOKEN not in text and "private words" not in text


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
