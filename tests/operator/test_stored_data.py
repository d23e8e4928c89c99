"""What is kept on disk: pinned code, the compile cache and a plugin's storage."""

import random
import shutil
import time

import pytest

from tests.sandbox.rig import Probe, built_probe, repeated, write_probe


@pytest.fixture
def installed(cli, tmp_path):
    file = write_probe(tmp_path / "notes.wasm", "storage")
    assert cli("plugin", "add", file, "--approve").returncode == 0
    return file


def test_a_changed_copy_is_refused_and_can_be_restored(cli, home, installed, start_host):
    [copy] = home.glob("data/plugins/*/*.wasm")
    write_probe(copy, "storage", name="notes", version="6.6.6")
    result = Probe(start_host(), "notes").step(["storage.keys"])
    assert result["code"] == "denied" and "has changed" in result["error"]
    assert cli("plugin", "add").returncode == 0
    assert Probe(start_host(), "notes").gets("storage.keys") == []


def test_a_changed_manifest_is_refused(home, installed, start_host):
    [manifest] = home.glob("data/plugins/*/*.json")
    manifest.write_text(manifest.read_text().replace("A probe.", "Something else."))
    assert "has changed" in Probe(start_host(), "notes").step()["error"]


def test_listing_actions_compiles_nothing(cli, home, installed):
    shutil.rmtree(home / "cache")
    assert "notes_do" in cli("actions").stdout and not (home / "cache").exists()


@pytest.mark.parametrize("damage", ["flipped", "truncated", "another plugin's"])
def test_a_bad_cache_entry_is_rebuilt(cli, home, installed, start_host, tmp_path, damage):
    [entry] = home.glob("cache/compiled/*")
    good = entry.read_bytes()
    if damage == "another plugin's":
        cli("plugin", "inspect", write_probe(tmp_path / "other.wasm"))
        bad = next(path for path in entry.parent.iterdir() if path != entry).read_bytes()
    else:
        bad = good[:20_000] + (b"\xcc" * 200_000 + good[220_000:] if damage == "flipped" else b"")
    entry.write_bytes(bad)
    assert Probe(start_host(), "notes").gets("storage.keys") == []
    assert entry.read_bytes() == good


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: b"<html>Not found</html>", "not a WebAssembly component"),
        (lambda: b"", "not a WebAssembly component"),
        (lambda: b"\0asm\1\0\0\0", "core WebAssembly module"),
        (lambda: b"\0asm\x0d\0\1\0", "no Tabwright plugin"),
        (lambda: built_probe()[:100_000], "not a component that can run here"),
        (lambda: built_probe().replace(b"@0.1.0", b"@0.9.0"), "@0.9.0"),
        (lambda: built_probe().replace(b"plugin/storage", b"plugin/cookies"), "tabwright:plugin/cookies"),
    ],
)
def test_a_file_that_is_no_plugin(cli, tmp_path, content, reason):
    (tmp_path / "bad.wasm").write_bytes(content())
    done = cli("run", "--plugin", tmp_path / "bad.wasm")
    assert done.returncode == 2 and reason in done.stderr and "bad.wasm" in done.stderr


def test_two_hosts_share_storage(installed, start_host):
    hosts = [start_host(), start_host()]
    for number, host in enumerate(hosts):
        host.write({"notes_do": {"raise": True, "calls": [["storage.set", f"{number}-{n}", "x"] for n in range(200)]}})
    assert all("error" not in host.read() for host in hosts)
    assert len(Probe(hosts[0], "notes").gets("storage.keys")) == 400


def test_a_kill_leaves_a_value_whole(installed, start_host):
    pauses = random.Random(1)
    for letter in "abcde":
        host = start_host()
        Probe(host, "notes").gets("storage.set", "key", repeated(letter, 50_000))
        host.write({"notes_do": {"calls": [["repeat", 90_000, ["storage.set", "key", repeated(letter, 50_000)]]]}})
        time.sleep(pauses.uniform(0.02, 0.1))
        host.process.kill()
        probe = Probe(start_host(), "notes")
        assert probe.gets("storage.get", "key") == letter * 50_000 and probe.gets("storage.keys") == ["key"]
