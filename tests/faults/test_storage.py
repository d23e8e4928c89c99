"""A full disk, an unwritable home and a closed pipe each give a clear error and no panic."""

import json
import os
import resource
import signal
import subprocess

import pytest

from tests.faults.processes import using
from tests.mcp.support import HELLO
from tests.sandbox.rig import write_probe
from tests.support import BINARY, Response, environment, eventually


def without_room(home, *args, env=None):
    """Runs a command that can write no file of more than a few bytes."""
    return subprocess.run(
        [BINARY, *args],
        input="value",
        env=environment(home, env),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )


def test_a_write_that_does_not_fit_leaves_the_old_file(start_host, tmp_path):
    folder = tmp_path / "work"
    host = start_host("--workspace", folder)
    host.do("write_file", file_name="a.txt", content="old")
    # Stops a write midway as a full disk does, and needs no mount.
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (50_000, 50_000))
    result = host.fails("write_file", file_name="a.txt", content="x" * 100_000)
    assert result["code"] == "io" and "a.txt" in result["error"] and "space" in result["error"]
    assert [file.read_text() for file in folder.iterdir()] == ["old\n"]
    host.do("write_file", file_name="a.txt", content="new")


def test_a_record_that_does_not_fit_spoils_no_later_one(start_host, home):
    host, log = start_host(), home / "data/audit.jsonl"
    # Long enough that the limit leaves room for a warning on standard error.
    for _ in range(20):
        host.do("done", text="Fits")
    for limit in (log.stat().st_size + 20, resource.RLIM_INFINITY):
        resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        host.do("find_actions")
    assert "audit log is incomplete" in host.stderr
    assert json.loads(log.read_text().splitlines()[-1])["name"] == "find_actions"


@pytest.mark.parametrize(
    "command", [["plugin", "config", "notes", "key=value"], ["secret", "set", "more", "--origin", "shop.example"]]
)
def test_an_edit_that_does_not_fit_changes_nothing(cli, home, tmp_path, command):
    cli("plugin", "add", write_probe(tmp_path / "notes.wasm"), "--approve")
    cli("secret", "set", "token", "--origin", "shop.example", stdin="value")
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    done = without_room(home, *command)
    assert done.returncode == 1 and "free some space" in done.stderr
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before


def test_an_unwritable_home_still_lets_one_browse(start_host, server, tmp_path):
    # A file in the way stops root too, which permissions would not.
    (tmp_path / "file").touch()
    host = start_host(home=tmp_path / "file/home")
    assert "Hello" in host.do("navigate", url=server.page("Hello")).view
    for result in (host.fails("write_file", file_name="a.txt", content=""), host.fails("screenshot")):
        assert result["code"] == "io" and "TABWRIGHT_HOME" in result["error"]
    file = server.route("/file", Response("rows", headers={"Content-Disposition": "attachment"}))
    assert "cannot be written" in host.fails("navigate", url=file)["error"]
    assert "panic" not in host.stderr


@pytest.mark.parametrize("command", ["run", "actions"])
@pytest.mark.parametrize("output", ["closed", "full"])
def test_output_that_cannot_be_written(home, scratch, command, output):
    if output == "closed":
        reader, writer = os.pipe()
        os.close(reader)
    else:
        writer = os.open("/dev/full", os.O_WRONLY)
    done = subprocess.run(
        [BINARY, command],
        input='{"navigate": "about:blank"}',
        stdout=writer,
        stderr=subprocess.PIPE,
        env=environment(home, {"TMPDIR": str(scratch)}),
        text=True,
        timeout=90,
    )
    os.close(writer)
    assert done.returncode == 1 and "standard output" in done.stderr and "panic" not in done.stderr
    eventually(lambda: not using(scratch))


@pytest.mark.parametrize("answered", [0, 1])
def test_an_mcp_client_that_stops_reading_ends_the_server(home, answered):
    requests = [{"method": "initialize", "params": HELLO}, {"method": "tools/list"}]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [BINARY, "mcp"], stdin=pipe, stdout=pipe, stderr=pipe, env=environment(home), text=True
    ) as host:
        for number, request in enumerate(requests[: answered + 1]):
            if number == answered:
                host.stdout.close()
            print(json.dumps({"jsonrpc": "2.0", "id": number, **request}), file=host.stdin, flush=True)
            if number < answered:
                host.stdout.readline()
        assert host.wait(60) == 1 and "standard output is closed" in host.stderr.read()


def test_doctor_sees_that_nothing_fits(home):
    done = without_room(home, "doctor", env={"TABWRIGHT_BROWSER": "/no/browser/is/needed"})
    assert "FAIL  data" in done.stdout and "free some space" in done.stdout


def test_a_reader_that_stalls_does_not_keep_a_signal_out(home):
    with subprocess.Popen(
        [BINARY, "run"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment(home)
    ) as host:
        try:
            # Each reply is more than a pipe holds.
            host.stdin.write(b'{"done": "%s"}\n' % ("€" * 50_000).encode())
            host.stdin.flush()
            host.stdout.read(1)
            host.terminate()
            assert host.wait(60) == 128 + signal.SIGTERM
        finally:
            host.kill()
