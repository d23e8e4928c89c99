"""Publishing to, and installing from, a real OCI registry on loopback."""

import json
import re
import subprocess
import urllib.request

import pytest

from tests.sandbox.rig import Probe, write_probe
from tests.support import eventually

# The bcrypt hash of "swordfish".
LOGIN = "ada:$2b$04$abcdefghijklmnopqrstuugIEnm3ZbWF6xb2GcoE3L1CoGJFMKtu."


def serve(folder, auth):
    config = {"version": 0.1, "storage": {"inmemory": {}}, "http": {"addr": "127.0.0.1:0"}, **auth}
    (folder / "registry.yml").write_text(json.dumps(config))
    log = folder / "registry.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            ["docker-registry", "serve", folder / "registry.yml"], stdout=output, stderr=output
        ) as process,
    ):
        try:
            yield eventually(lambda: re.search(r"listening on (127\.0\.0\.1:\d+)", log.read_text()))[1]
        finally:
            process.kill()


@pytest.fixture
def registry(tmp_path):
    yield from serve(tmp_path, {})


@pytest.fixture
def private_registry(tmp_path):
    (tmp_path / "logins").write_text(LOGIN)
    yield from serve(tmp_path, {"auth": {"htpasswd": {"realm": "plugins", "path": str(tmp_path / "logins")}}})


def test_push_add_and_update(cli, registry, start_host, tmp_path):
    reference = f"{registry}/team/notes:latest"
    pushed = cli("plugin", "push", write_probe(tmp_path / "notes.wasm", "storage"), reference)
    assert pushed.returncode == 0, pushed.stderr

    accept = {"Accept": "application/vnd.oci.image.manifest.v1+json"}
    request = urllib.request.Request(f"http://{registry}/v2/team/notes/manifests/latest", headers=accept)
    manifest = json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))
    assert manifest["config"]["mediaType"] == "application/vnd.wasm.config.v0+json"
    assert [layer["mediaType"] for layer in manifest["layers"]] == ["application/wasm"]

    assert cli(*pushed.stdout.splitlines()[-1].split()[1:], "--approve").returncode == 0
    assert Probe(start_host(), "notes").gets("storage.keys") == []

    cli("plugin", "push", write_probe(tmp_path / "notes.wasm", "storage", version="2.0.0"), reference)
    assert "notes 1.0.0" in cli("plugin", "list").stdout
    assert "Updated notes to 2.0.0" in cli("plugin", "update").stdout


def test_a_missing_tag(cli, registry):
    done = cli("plugin", "inspect", f"{registry}/team/nothing:1")
    assert done.returncode == 1 and "team/nothing:1" in done.stderr


def test_a_login_goes_to_its_own_registry_alone(cli, private_registry, tmp_path):
    push = ["plugin", "push", write_probe(tmp_path / "notes.wasm"), f"{private_registry}/notes:1"]
    assert cli(*push, env={"TABWRIGHT_REGISTRY_AUTH": "other.example=ada:swordfish"}).returncode == 1
    login = {"TABWRIGHT_REGISTRY_AUTH": f"{private_registry}=ada:swordfish"}
    assert cli(*push, env=login).returncode == 0
    assert "notes 1.0.0" in cli("plugin", "inspect", f"oci://{private_registry}/notes:1", env=login).stdout
