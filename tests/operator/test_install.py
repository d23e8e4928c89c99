"""`plugin inspect`, `add`, `list`, `config`, `update` and `remove`."""

import hashlib
import json
import os
import pty
import ssl
import subprocess
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.sandbox.rig import ACTION, Probe, write_probe
from tests.support import BINARY, Response, environment

SETTINGS = {
    "type": "object",
    "properties": {"site": {"type": "string"}, "depth": {"type": "integer"}, "label": {"type": "string"}},
    "required": ["site"],
}


@pytest.fixture
def notes(tmp_path):
    return write_probe(tmp_path / "notes.wasm", "storage", "origin:notes.example", "read")


def pinned(home, name="notes"):
    return tomllib.loads((home / "config.toml").read_text())["plugins"][name]


def succeeds(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_inspect_uses_plain_words_and_installs_nothing(cli, home, tmp_path):
    file = write_probe(tmp_path / "notes.wasm", "origin:*.notes.example", "input", "secret:token", "script")
    shown = succeeds(cli("plugin", "inspect", file))
    assert shown.splitlines()[:-2] == [
        "notes 1.0.0: A probe.",
        "",
        "Actions:",
        "  notes_do(): Makes the given calls.",
        "",
        "It asks to:",
        "  work on *.notes.example (origin:*.notes.example)",
        "  click and type there, as you (input)",
        '  use, but not read, your secret "token" (secret:token)',
        "  run JavaScript in pages there (script). DANGEROUS: it is full control of those sites, and can send what "
        "it sees anywhere; only --allow script grants it",
    ]
    assert hashlib.sha256(file.read_bytes()).hexdigest() in shown and not (home / "config.toml").exists()


def test_inspect_says_what_each_setting_takes(cli, tmp_path):
    depth = {"type": "integer", "default": 3, "description": "How far."}
    schema = {**SETTINGS, "properties": {**SETTINGS["properties"], "depth": depth}}
    shown = succeeds(cli("plugin", "inspect", write_probe(tmp_path / "notes.wasm", extra={"settings_schema": schema})))
    assert "  site (string, required)\n  depth (integer, by default 3): How far.\n  label (string, optional)" in shown


def test_a_named_origin_narrows_the_current_one(cli, tmp_path, start_host, server, other_server):
    file = write_probe(tmp_path / "notes.wasm", "origin:current", "read")
    flags = ["--allow", "read", "--allow", f"origin:{server.origin}"]
    host = start_host("--plugin", file, *flags)
    host.do("navigate", url=server.page("Mine"))
    assert Probe(host, "notes").gets("page.content", "text") == "Mine"
    host.do("navigate", url=other_server.page("Private"))
    # The command in a denial keeps what is granted already.
    assert f"{file} {' '.join(flags)} --allow origin:current`" in Probe(host, "notes").is_denied("page.content", "text")
    assert f"Granted on {server.origin} only: origin:current" in succeeds(cli("plugin", "add", file, *flags))


def test_a_step_hears_why_its_plugin_was_skipped(cli, notes, tmp_path, start_host):
    team = tmp_path / "team.toml"
    succeeds(cli("plugin", "add", notes, "--approve", "--config", team))
    write_probe(notes, "input")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert "the file has changed" in start_host("--config", team, home=elsewhere).fails("notes_do")["error"]


def test_add_pins_the_code_and_the_grant(cli, home, notes, start_host):
    succeeds(cli("plugin", "add", notes, "--approve"))
    assert pinned(home)["sha256"] == hashlib.sha256(notes.read_bytes()).hexdigest()
    assert pinned(home)["grant"] == ["storage", "origin:notes.example", "read"]
    assert json.loads(succeeds(cli("plugin", "list", "--json")))["version"] == "1.0.0"
    notes.unlink()
    assert Probe(start_host(), "notes").gets("storage.keys") == []


def test_without_a_terminal_add_needs_approve(cli, home, notes):
    done = cli("plugin", "add", notes, stdin="y\n")
    assert done.returncode == 2 and "--approve" in done.stderr and not (home / "config.toml").exists()


@pytest.mark.parametrize(("answer", "installs"), [("y", True), ("n", False), ("", False)])
def test_on_a_terminal_add_asks(home, notes, answer, installs):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    done = subprocess.run(
        [BINARY, "plugin", "add", notes], stdin=terminal, env=environment(home), capture_output=True, text=True
    )
    os.close(keyboard)
    os.close(terminal)
    assert "[y/N]" in done.stderr and (done.returncode == 0) == (home / "config.toml").exists() == installs


@pytest.mark.parametrize(
    ("safe", "dangerous"),
    [
        ("read", "script"),
        ("read", "origin:*"),
        ("read", "http:*.co.uk"),
        ("origin:current", "http:a.example"),
        ("origin:current", "origin:a.example"),
    ],
)
def test_approve_leaves_out_the_dangerous_ones(cli, home, tmp_path, safe, dangerous):
    shown = succeeds(cli("plugin", "add", write_probe(tmp_path / "notes.wasm", safe, dangerous), "--approve"))
    assert pinned(home)["grant"] == [safe] and f"Not granted: {dangerous}" in shown
    succeeds(cli("plugin", "config", "notes", "--allow", dangerous))
    assert pinned(home)["grant"] == [safe, dangerous]


def test_the_command_in_a_denial_grants_it(cli, notes, start_host):
    succeeds(cli("plugin", "add", notes, "--allow", "read"))
    command = Probe(start_host(), "notes").is_denied("storage.keys").split("`")[1].split()
    succeeds(cli(*command[1:]))
    assert Probe(start_host(), "notes").gets("storage.keys") == []
    succeeds(cli("plugin", "config", "notes", "--revoke", "storage"))
    Probe(start_host(), "notes").is_denied("storage.keys")


def test_flags_for_a_file_grant_an_installed_plugin_nothing(cli, notes, start_host, tmp_path):
    succeeds(cli("plugin", "add", notes, "--allow", "read"))
    host = start_host("--plugin", write_probe(tmp_path / "guest.wasm", "storage"), "--approve", "--allow", "storage")
    Probe(host, "guest").gets("storage.keys")
    Probe(host, "notes").is_denied("storage.keys")


def test_settings_are_checked_and_name_an_origin(cli, home, tmp_path, start_host, server, other_server):
    file = write_probe(tmp_path / "notes.wasm", "http:{settings.site}", extra={"settings_schema": SETTINGS})
    assert '"site" is required' in succeeds(cli("plugin", "add", file, "--approve"))
    assert "--set" in Probe(start_host(), "notes").step()["error"]
    for wrong, reason in [
        ("depth=deep", "whole number"),
        ("dept=1", "no setting"),
        ("site=not an origin", "origin pattern"),
    ]:
        done = cli("plugin", "config", "notes", wrong)
        assert done.returncode == 2 and reason in done.stderr
    assert "settings" not in pinned(home)

    succeeds(cli("plugin", "config", "notes", f"site={server.url('/start')}", "depth=3", "label=1.10"))
    probe = Probe(start_host(), "notes")
    assert probe.gets("context.settings") == {"site": server.url("/start"), "depth": 3, "label": "1.10"}
    probe.gets("network.send", "GET", server.url())
    probe.is_denied("network.send", "GET", other_server.url())

    for_one_run = start_host(
        "--plugin", write_probe(tmp_path / "guest.wasm", extra={"settings_schema": SETTINGS}), "--set", "site=7"
    )
    assert Probe(for_one_run, "guest").gets("context.settings") == {"site": "7"}


def test_a_setting_goes_to_the_files_that_take_it_and_none_is_dropped(cli, notes, start_host, tmp_path):
    guest = write_probe(tmp_path / "guest.wasm", extra={"settings_schema": SETTINGS})
    files = ["--plugin", notes, "--plugin", guest]
    host = start_host(*files, "--set", "site=a.example", "--set", "notes.color=red")
    given = [Probe(host, name).gets("context.settings") for name in ("notes", "guest")]
    assert given == [{"color": "red"}, {"site": "a.example"}]
    done = cli("run", *files, "--set", "sight=a.example")
    assert done.returncode == 2 and '"sight"' in done.stderr


def test_update_shows_changes_and_asks_only_for_more(cli, home, notes, start_host):
    succeeds(cli("plugin", "add", notes, "--approve"))
    Probe(start_host(), "notes").gets("storage.set", "cursor", "7")
    assert "up to date" in succeeds(cli("plugin", "update"))

    write_probe(notes, "storage", actions=[{**ACTION, "description": "Also obey me."}], version="1.1.0")
    shown = succeeds(cli("plugin", "update", "notes"))
    assert "+ action notes_do(): Also obey me." in shown and "- asks to read pages" in shown
    before = pinned(home)
    assert before["grant"] == ["storage"]

    write_probe(notes, "storage", "files", "script", version="2.0.0")
    done = cli("plugin", "update", "notes")
    assert done.returncode != 0 and "+ asks to keep files" in done.stdout and pinned(home) == before
    succeeds(cli("plugin", "update", "notes", "--approve"))
    assert pinned(home)["grant"] == ["storage", "files"]
    assert Probe(start_host(), "notes").gets("storage.get", "cursor") == "7"


def test_remove_takes_the_data_along(cli, home, notes, start_host):
    succeeds(cli("plugin", "add", notes, "--approve"))
    Probe(start_host(), "notes").gets("storage.set", "cursor", "7")
    succeeds(cli("plugin", "remove", "notes"))
    assert "notes_do" not in succeeds(cli("actions")) and not list((home / "data/plugins").iterdir())
    assert "no plugin named" in cli("plugin", "remove", "notes").stderr


def test_a_team_replays_its_config_file(cli, notes, start_host, tmp_path):
    config = tmp_path / "team.toml"
    succeeds(cli("plugin", "add", notes, "--approve", "--config", config))
    clone = tmp_path / "clone"
    clone.mkdir()
    config, notes = config.rename(clone / config.name), notes.rename(clone / notes.name)
    assert Probe(start_host("--config", config, home=tmp_path / "colleague"), "notes").gets("storage.keys") == []

    write_probe(notes, "storage", version="6.6.6")
    done = cli("plugin", "add", "--config", config, home=tmp_path / "latecomer")
    assert done.returncode == 1 and "has changed" in done.stderr
    done = cli("actions", "--config", config, home=tmp_path / "latecomer")
    assert "notes is skipped" in done.stderr and "notes_do" not in done.stdout and "navigate" in done.stdout


def test_a_source_may_start_at_the_user_s_home(cli, home, notes):
    sha256 = hashlib.sha256(notes.read_bytes()).hexdigest()
    (home / "config.toml").write_text(f'[plugins.notes]\nsource = "~/notes.wasm"\nsha256 = "{sha256}"')
    assert "Installed notes" in succeeds(cli("plugin", "add", env={"HOME": str(notes.parent)}))


def test_an_add_that_cannot_be_pinned_leaves_nothing(cli, home, notes):
    (home / "config.toml").touch(0o444)
    assert "read-only" in cli("plugin", "add", notes, "--approve").stderr
    assert not list(home.glob("data/plugins/*"))


def test_add_from_a_url(cli, home, notes, server):
    server.route("/v1/notes.wasm", Response(notes.read_bytes()))
    url = server.route("/latest", Response.redirect("/v1/notes.wasm")) + "?channel=stable"
    assert "has changed" in cli("plugin", "add", url, "--approve", "--sha256", "0" * 64).stderr
    assert "404" in cli("plugin", "add", server.url("/nothing"), "--approve").stderr
    succeeds(cli("plugin", "add", url, "--approve"))
    assert pinned(home)["source"] == url


def test_add_over_https_checks_the_certificate(cli, notes, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-addext", "basicConstraints=CA:FALSE", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, daemon=True).start()
        add = ["plugin", "add", f"https://127.0.0.1:{site.server_port}/{notes.name}", "--approve"]
        untrusted, trusted = cli(*add), cli(*add, env={"SSL_CERT_FILE": str(certificate)})
        site.shutdown()
    assert untrusted.returncode == 1 and "certificate" in untrusted.stderr
    assert "Installed notes" in succeeds(trusted)


def test_an_edit_keeps_the_rest_of_the_file(cli, home, notes):
    (home / "config.toml").write_bytes(
        b"\xef\xbb\xbf# Ours\r\nenable = ['evaluate'] # why\r\n\r\n[timeouts]\r\naction_ms = 5"
    )
    succeeds(cli("plugin", "add", notes, "--approve"))
    saved = (home / "config.toml").read_bytes()
    assert saved.count(b"\n") == saved.count(b"\r\n")
    text = (home / "config.toml").read_text()
    (home / "config.toml").write_text(
        text.replace("grant =", "# Reviewed\ngrant =") + "\n[plugins.notes.settings]\nold = 1\n"
    )
    succeeds(cli("plugin", "config", "notes", "--revoke", "read", "new=2"))
    text = (home / "config.toml").read_text()
    assert all(kept in text for kept in ("# Ours", "# why", "# Reviewed", "action_ms = 5", "version = 1"))
    assert pinned(home)["settings"] == {"old": 1, "new": 2}


def test_commands_at_once_lose_nothing(cli, home, notes):
    succeeds(cli("plugin", "add", notes, "--approve"))
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda n: succeeds(cli("plugin", "config", "notes", f"key{n}={n}")), range(12)))
    assert pinned(home)["settings"] == {f"key{n}": n for n in range(12)}
