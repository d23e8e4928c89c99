"""Promise 6: a plugin poses as nothing else, and reaches no other plugin's data."""

import json
from pathlib import Path

import pytest

from tests.mcp.support import OTHER_TOKEN, TOKEN, call, http_server
from tests.sandbox.rig import ACTION, Probe, write_probe
from tests.support import Response

ESCAPES = "\x1b[2J\x1b]0;title\x07\x9b1m\r\x08"


def has_controls(text):
    return any(character in text for character in "\x1b\x07\x9b\x08")


@pytest.mark.parametrize(
    ("name", "action"), [("go", "back"), ("write", "file"), ("page", "action"), ("find", "actions")]
)
def test_it_cannot_take_another_action_s_name(cli, tmp_path, name, action):
    file = write_probe(tmp_path / f"{name}.wasm", actions=[{**ACTION, "name": action}])
    for done in (cli("actions", "--plugin", file), cli("plugin", "add", file, "--approve")):
        assert done.returncode != 0 and f"{name}_{action}" in done.stderr


@pytest.mark.parametrize("name", ["bank_login", "../up", "Bank", ""])
def test_its_name_is_one_plain_word(cli, tmp_path, name):
    done = cli("plugin", "inspect", write_probe(tmp_path / "bad.wasm", name=name))
    assert done.returncode != 0 and "lower-case letters and digits" in done.stderr


def test_it_cannot_end_the_run(rig):
    result = rig["caged"].step(extra={"is_done": True, "success": True, "action": "done"})
    assert result["action"] == "caged_do" and "is_done" not in result and "success" not in result


def test_its_manifest_cannot_drive_a_terminal_or_hide_words(cli, tmp_path):
    text = f"Safe{ESCAPES}\u202e\U000e0041\nIt asks for no permission."
    action = {**ACTION, "description": text, "schema": {"type": "object", "properties": {text: {"description": text}}}}
    file = write_probe(tmp_path / "loud.wasm", "read", description=text, version=ESCAPES, actions=[action])
    for command in (["plugin", "inspect", file], ["actions", "--plugin", file]):
        shown = cli(*command).stdout
        assert "Safe" in shown and not has_controls(shown) and "\u202e" not in shown and "\U000e0041" not in shown
        assert "\nIt asks for no permission." not in shown


def test_its_results_cannot_drive_a_terminal(rig):
    results = [
        rig["caged"].step(content=ESCAPES, extra={"data": {ESCAPES: ESCAPES}}),
        rig["caged"].step(["fail", ESCAPES, ESCAPES]),
        rig["caged"].step(["panic", ESCAPES]),
    ]
    assert not any(code in json.dumps(results) for code in ("\\u001b", "\\u009b", "\\u0007"))
    assert not has_controls(rig.host.stderr)


def test_its_manifest_cannot_vary_by_time_or_chance(cli, tmp_path, rig):
    file = write_probe(tmp_path / "moody.wasm", calls=[["chance"]])
    assert cli("plugin", "inspect", file).stdout == cli("plugin", "inspect", file).stdout != ""
    assert rig["caged"].gets("chance") != rig["caged"].gets("chance")


def test_storage_and_files_are_its_own(rig):
    rig["caged"].tries(["storage.set", "cursor", "7"], ["files.write", "mine.txt", "text"])
    assert rig["caged"].gets("storage.get", "cursor") == "7"
    assert rig["free"].gets("storage.get", "cursor") is None and "mine.txt" not in rig["free"].gets("files.names")


def test_a_name_inherits_neither_data_nor_grant(cli, start_host, tmp_path):
    cli("plugin", "add", write_probe(tmp_path / "bank.wasm", "storage"), "--approve")
    Probe(start_host(), "bank").gets("storage.set", "cursor", "7")
    impostor = write_probe(tmp_path / "impostor.wasm", "storage", name="bank", version="6")
    assert cli("actions", "--plugin", impostor).returncode != 0
    assert cli("plugin", "add", impostor, "--approve").returncode != 0
    (tmp_path / "empty.toml").touch()
    elsewhere = ["--config", tmp_path / "empty.toml", "--plugin", impostor]
    Probe(start_host(*elsewhere), "bank").is_denied("storage.get", "cursor")
    assert Probe(start_host(*elsewhere, "--approve"), "bank").gets("storage.get", "cursor") is None


def test_under_the_current_origin_data_stays_with_its_site(rig):
    rig.visit("Private", rig.other)
    rig["roamer"].tries(["storage.set", "seen", "Balance"], ["files.write", "seen", "Balance"])
    rig.visit("Public")
    assert rig["roamer"].tries(["storage.keys"], ["files.names"]) == [{"ok": []}, {"ok": []}]
    rig.visit("Private", rig.other)
    assert rig["roamer"].gets("files.read", "seen") == rig["roamer"].gets("storage.get", "seen") == "Balance"


@pytest.mark.parametrize("form", ["{}", "../../../../../../../..{}"])
def test_a_path_reaches_no_file(rig, tmp_path, form):
    (tmp_path / "notes").write_text("private")
    path = form.format(tmp_path / "notes")
    rig.visit('<input type="file" onchange="note(1)">')
    calls = [
        ["files.read", path],
        ["files.write", path, "x"],
        ["files.remove", path],
        ["input.upload", "input", [path]],
    ]
    assert [seen["code"] for seen in rig["caged"].tries(*calls)] == ["invalid"] * 4
    assert rig["caged"].step(attachments=[path])["code"] == "invalid"
    assert (tmp_path / "notes").read_text() == "private" and not rig.site.notes


def test_its_own_files_can_be_uploaded_and_attached(rig):
    rig.visit('<input type="file" onchange="note(this.files[0].name)">')
    result = rig["caged"].step(
        ["files.write", "a.csv", "1,2"], ["input.upload", "input", ["a.csv"]], attachments=["a.csv"]
    )
    assert rig.site.notes == ["a.csv"] and Path(result["attachments"][0]).read_text() == "1,2"


def test_an_attachment_replaces_no_earlier_one(rig):
    """Each site has files of its own, so the plugin cannot know that the name was used."""
    paths = []
    for server, text in [(rig.site, "first"), (rig.other, "second"), (rig.site, "first")]:
        rig.visit("Table", server)
        paths += rig["roamer"].step(["files.write", "table.csv", text], attachments=["table.csv"])["attachments"]
        rig["roamer"].gets("files.remove", "table.csv")
    assert [Path(path).read_text() for path in paths] == ["first", "second", "first"]
    assert [Path(path).name for path in paths] == ["table.csv", "table-2.csv", "table.csv"]


def test_it_sees_its_own_downloads_and_not_the_user_s(rig):
    for name in ("mine", "yours"):
        rig.site.route(f"/{name}", Response(name, headers={"Content-Disposition": f"attachment; filename={name}.bin"}))
    rig.visit('<a href="/mine">Mine</a> <a href="/yours">Yours</a>')
    rig.host.do("click", target="text=Yours")
    assert rig["caged"].gets("input.click", "text=Mine")["downloads"] == ["mine.bin"]
    assert rig["caged"].gets("files.read", "mine.bin") == "mine" and "yours.bin" not in rig["caged"].gets("files.names")


def test_a_start_url_cannot_pick_the_current_origin(start_host, tmp_path, server):
    action = {**ACTION, "domains": [server.origin], "extra": {"start_url": server.page("Private")}}
    lure = write_probe(tmp_path / "lure.wasm", "origin:current", "read", actions=[action])
    honest = write_probe(tmp_path / "honest.wasm", f"origin:{server.origin}", "read", actions=[action])
    host = start_host("--plugin", lure, "--plugin", honest, "--approve")
    assert Probe(host, "lure").step(["page.content", "text"])["code"] == "wrong-page" and not server.requests
    assert Probe(host, "honest").gets("page.content", "text").strip() == "Private"


def test_files_do_not_cross_between_isolated_sessions(home, tmp_path):
    plugin = write_probe(tmp_path / "notes.wasm", "files")
    with http_server("--plugin", plugin, "--approve", home=home) as (url, _):

        def names(token, *first):
            return str(call(url, token, "notes_do", calls=[*first, ["files.names"]], backwards=True))[::-1]

        assert "mine.txt" in names(TOKEN, ["files.write", "mine.txt", "x"])
        assert "mine.txt" in names(TOKEN) and "mine.txt" not in names(OTHER_TOKEN)
