"""Settings: a flag, then the environment, then the file, then the default."""

import json

import pytest


def names(done):
    assert done.returncode == 0, done.stderr
    return [line.split(":")[0] for line in done.stdout.splitlines()]


@pytest.mark.parametrize("start", ["", "\ufeff", "\r\n\r\n"])
def test_the_file_in_the_home_is_read_however_it_was_saved(cli, home, start):
    (home / "config.toml").write_bytes(f'{start}enable = ["evaluate"]\r\nexclude = ["search"]'.encode())
    listed = names(cli("actions"))
    assert "evaluate" in listed and "search" not in listed
    assert "search" in names(cli("actions", "--enable", "search"))
    assert "evaluate" not in names(cli("actions", "--exclude", "evaluate"))


def test_a_link_to_a_file_that_is_gone_is_not_taken_for_no_file(cli, home):
    (home / "config.toml").symlink_to(home / "moved.toml")
    done = cli("actions")
    assert done.returncode == 2 and "config.toml" in done.stderr


def test_the_working_directory_is_never_searched(cli, tmp_path):
    for name in ("config.toml", "tabwright.toml"):
        (tmp_path / name).write_text('enable = ["evaluate"]')
    assert "evaluate" not in names(cli("actions", cwd=tmp_path))
    assert "evaluate" in names(cli("actions", "--config", "config.toml", cwd=tmp_path))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n[browser]\nheadless = true", ["line 3", "headless", "headed"]),
        ("allowlist = ['https://a.test/path']", ["line 1", "origin pattern"]),
        ("version = 99", ["version 99"]),
        (None, ["cannot read"]),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(cli, tmp_path, text, words):
    file = tmp_path / "team.toml"
    if text:
        file.write_text(text)
    done = cli("run", "--config", file)
    assert done.returncode == 2 and all(word in done.stderr for word in [str(file), *words])


def test_a_flag_is_over_the_file_whose_paths_start_beside_it(cli, home, tmp_path):
    (home / "config.toml").write_text('workspace = "out"')
    step = json.dumps({"write_file": {"file_name": "a.md", "content": "x"}})
    assert json.loads(cli("run", stdin=step, cwd=tmp_path).stdout)["attachments"] == [str(home / "out/a.md")]
    flagged = cli("run", "--workspace", "here", stdin=step, cwd=tmp_path)
    assert json.loads(flagged.stdout)["attachments"] == [str(tmp_path / "here/a.md")]


def test_the_environment_is_over_the_file(start_host, home, server):
    (home / "config.toml").write_text("max_scroll = 100\n[browser]\nviewport = [500, 400]")
    host = start_host("--enable", "evaluate", env={"HYBRID_BROWSER_MAX_SCROLL_AMOUNT": "250"})
    host.do("navigate", url=server.page("<div style='height: 9000px'></div>"))
    assert host.send({"type": "scroll", "amount": 900})["details"]["actual_amount"] == 250
    assert host.js("[scrollY, innerWidth, innerHeight]") == [250, 500, 400]


def test_the_screen_is_as_large_as_the_viewport(host, visit):
    visit("<p>Words</p>")
    assert host.js("[screen.width, screen.height, matchMedia('(min-device-width: 1280px)').matches]") == [
        1280,
        720,
        True,
    ]


@pytest.mark.parametrize("name", ["DEFAULT_TIMEOUT", "SHORT_TIMEOUT", "NAVIGATION_TIMEOUT", "MAX_SCROLL_AMOUNT"])
def test_a_variable_that_is_no_number_is_named(cli, name):
    done = cli("run", env={f"HYBRID_BROWSER_{name}": "3s"})
    assert done.returncode == 2 and name in done.stderr
