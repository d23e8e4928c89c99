"""`tabwright secret`."""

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


def test_no_log_level_shows_a_secret(cli, start_host, server):
    cli("secret", "set", "token", "--origin", server.origin, stdin=VALUE)
    host = start_host(env={"TABWRIGHT_LOG": "trace"})
    host.do("navigate", url=server.page("<input oninput='note(this.value)'>"))
    host.do("input", target="input", text="<secret>token</secret>")
    assert server.notes == [VALUE] and VALUE not in host.stderr
