"""`doctor` and `completions`."""

import json
import re
import subprocess

import pytest

from tests.support import BINARY


def test_doctor_passes_and_prints_what_clients_need(cli):
    done = cli("doctor")
    assert done.returncode == 0 and "FAIL" not in done.stdout, done.stdout
    assert f"claude mcp add tabwright -- {BINARY} mcp" in done.stdout
    cursor, code = map(json.loads, re.findall(r"\{.*\}", done.stdout))
    server = {"tabwright": {"type": "stdio", "command": str(BINARY), "args": ["mcp"]}}
    assert (cursor, code) == ({"mcpServers": server}, {"servers": server})


@pytest.mark.parametrize(
    ("config", "fault"),
    [
        ('[browser]\nexecutable = "/no/such/browser"', "browser .*/no/such/browser"),
        ('[browser]\nexecutable = "/bin/false"', "browser "),
        ("\nhedded = true", "config .*line 2"),
        ('[toolsets.gone]\ncommand = "/no/such/server"', "actions .*gone"),
    ],
)
def test_doctor_names_what_is_wrong(cli, home, config, fault):
    (home / "config.toml").write_text(config)
    done = cli("doctor", env={"TABWRIGHT_BROWSER": ""} if "browser" in config else None)
    assert done.returncode == 1 and re.search(f"FAIL +{fault}", done.stdout), done.stdout


def test_bash_completes_commands_and_flags(cli):
    ask = '\nCOMP_WORDS=(tabwright mcp --wat); COMP_CWORD=2; _tabwright tabwright --wat mcp; echo "$COMPREPLY"'
    done = subprocess.run(["bash"], input=cli("completions", "bash").stdout + ask, capture_output=True, text=True)
    assert done.stdout == "--watch\n"
    assert all("doctor" in cli("completions", shell).stdout for shell in ["zsh", "fish"])
