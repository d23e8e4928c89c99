"""A command that is killed while it writes leaves the old state or the new one, and the next one carries on."""

import fcntl
import os
import signal
import subprocess

import pytest

from tests.sandbox.rig import Probe, write_probe
from tests.support import BINARY, environment

MOMENTS = {"created": fcntl.DN_CREATE, "written": fcntl.DN_MODIFY, "renamed": fcntl.DN_RENAME}


def kill_at(moment, folder, home, *args):
    """Has the kernel kill the command when it first does that to a file in `folder`. Chance would seldom hit it."""

    def arm():
        watch = os.open(folder, os.O_RDONLY)
        os.set_inheritable(watch, True)
        fcntl.fcntl(watch, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(watch, fcntl.F_NOTIFY, MOMENTS[moment])

    done = subprocess.run([BINARY, *args], input=b"value", env=environment(home), preexec_fn=arm, close_fds=False)
    assert done.returncode == -signal.SIGKILL


def leftovers(home):
    return [path for path in home.rglob(".*") if path.stat().st_size]


@pytest.mark.parametrize("moment", MOMENTS)
def test_secret_set(cli, home, moment):
    cli("secret", "set", "old", "--origin", "shop.example", stdin="value")
    kill_at(moment, home / "data", home, "secret", "set", "new", "--origin", "shop.example")
    cli("secret", "set", "later", "--origin", "shop.example", stdin="value")
    names = {line.split(":")[0] for line in cli("secret", "list").stdout.splitlines()}
    assert names == ({"old", "new", "later"} if moment == "renamed" else {"old", "later"}) and not leftovers(home)


@pytest.mark.parametrize("moment", MOMENTS)
def test_plugin_add_and_update(cli, home, start_host, tmp_path, moment):
    file = write_probe(tmp_path / "notes.wasm", "storage")
    (home / "config.toml").write_text(config := "# Ours\nexclude = ['search']\n")
    for folder in ("cache", "data"):
        (home / folder).mkdir()
    kill_at(moment, home, home, "plugin", "add", file, "--approve")
    assert ((home / "config.toml").read_text() == config) == (moment != "renamed")
    assert cli("plugin", "add", file, "--approve").returncode == 0
    Probe(start_host(), "notes").gets("storage.set", "cursor", "7")

    [code] = (folder.parent for folder in home.glob("data/plugins/*/v1"))
    write_probe(file, "storage", version="2.0.0")
    for folder in (home / "cache/compiled", code, home):
        kill_at(moment, folder, home, "plugin", "update")
        assert Probe(start_host(), "notes").gets("storage.get", "cursor") == "7"
    assert cli("plugin", "update").returncode == 0 and "notes 2.0.0" in cli("plugin", "list").stdout
    assert "# Ours" in (home / "config.toml").read_text() and not leftovers(home)
