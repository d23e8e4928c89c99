"""However the host ends, no browser outlives it and its files are whole."""

import itertools
import random
import signal
import subprocess
import threading
import time
import tomllib
from contextlib import suppress

import pytest

from tests.faults.processes import descendants, is_alive, using
from tests.sandbox.rig import Probe, write_probe
from tests.support import BINARY, environment, eventually


def profiles(*folders):
    return [path for folder in folders for path in folder.rglob("Default") if path.is_dir()]


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=str)
def test_an_orderly_end_leaves_nothing(start_host, home, scratch, server, ending):
    host = start_host(env={"TMPDIR": str(scratch)})
    host.do("navigate", url=server.page("Open"))
    children = descendants(host.process.pid)
    assert children and profiles(scratch, home)
    if ending:
        host.write({"wait": 30})
        host.process.send_signal(ending)
        assert host.process.wait(60) == 128 + ending
    else:
        assert host.close() == 0
    eventually(lambda: not any(map(is_alive, children)))
    assert not profiles(scratch, home)


def test_a_second_host_sweeps_only_what_is_dead(start_host, home, scratch, server):
    first, second = (start_host(env={"TMPDIR": str(scratch)}) for _ in range(2))
    first.do("navigate", url=server.page("First"))
    second.do("navigate", url=server.page("Second"))
    assert len(profiles(scratch, home)) == 2
    assert "First" in first.do("reload").view


def test_a_locked_profile_is_named(start_host, scratch, server):
    first, second = (start_host("--profile", scratch / "logins") for _ in range(2))
    first.do("navigate", url=server.page("First"))
    assert str(scratch / "logins") in second.fails("navigate", url="about:blank")["error"]
    first.close()
    second.do("navigate", url="about:blank")


def keep_busy(host, url):
    with suppress(OSError, ValueError):
        for letter in itertools.cycle("abc"):
            host.write({"write_file": {"file_name": "big.txt", "content": letter * 500_000}})
            host.write({"keeper_do": {"calls": [["storage.set", "big", letter * 50_000]]}})
            if letter == "a":
                host.write({"navigate": url})


def keep_editing(home, killed):
    """Rewrites the config file and the secrets until `killed` is set, and kills the command that is at work then."""
    for letter in itertools.cycle("def"):
        setting = ["plugin", "config", "keeper", f"big={letter * 50_000}"]
        secret = ["secret", "set", "big", "--origin", "shop.example", "--from-env", "BIG"]
        for command in (setting, secret):
            env = environment(home, {"BIG": letter * 20})
            with subprocess.Popen([BINARY, *command], env=env, stdout=subprocess.DEVNULL) as process:
                while process.poll() is None:
                    if killed.wait(0.001):
                        return process.kill()
    return None


@pytest.mark.parametrize("rounds", [5, pytest.param(100, marks=pytest.mark.soak)])
def test_kills_at_random_moments(cli, start_host, home, scratch, server, tmp_path, rounds):
    added = cli(
        "plugin", "add", write_probe(tmp_path / "keeper.wasm", "storage"), "--approve", "--set", f"big={'z' * 50_000}"
    )
    assert added.returncode == 0, added.stderr
    url, chance = server.page("Open"), random.Random(rounds)
    env = {"TMPDIR": str(scratch)}

    host = start_host(env=env)
    host.do("write_file", file_name="big.txt", content="z" * 500_000)
    Probe(host, "keeper").gets("storage.set", "big", "z" * 50_000)
    for _ in range(rounds):
        killed = threading.Event()
        writers = [
            threading.Thread(target=keep_busy, args=(host, url)),
            threading.Thread(target=keep_editing, args=(home, killed)),
        ]
        for writer in writers:
            writer.start()
        time.sleep(chance.uniform(0, 1.5))
        children = descendants(host.process.pid)
        host.process.kill()
        killed.set()
        for writer in writers:
            writer.join()
        eventually(lambda children=children: not any(map(is_alive, children)) and not using(scratch))

        host = start_host(env=env)
        text, stored = (home / "data/workspace/big.txt").read_text(), Probe(host, "keeper").gets("storage.get", "big")
        assert text == text[0] * 500_000 + "\n" and stored == stored[0] * 50_000
        setting = tomllib.loads((home / "config.toml").read_text())["plugins"]["keeper"]["settings"]["big"]
        assert setting == setting[0] * 50_000

    assert setting[0] != "z" and "big" in cli("secret", "list").stdout
    host.do("navigate", url=url)
    eventually(lambda: len(profiles(scratch, home)) == 1)
    host.do("write_file", file_name="big.txt", content="")
    host.close()
    assert not profiles(scratch, home)
    assert [file.name for file in (home / "data/workspace").iterdir() if file.stat().st_size] == ["big.txt"]
