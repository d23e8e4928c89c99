"""The demo shows what it says it shows."""

import subprocess

from tests.support import BINARY, ROOT


def test_the_demo():
    done = subprocess.run(["make", "-C", ROOT / "demo", f"TABWRIGHT={BINARY}"], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    for words in ("1041,Teapot,1,24.00", "denied: ", "timeout: ", "reached the other origin: 0"):
        assert words in done.stdout
