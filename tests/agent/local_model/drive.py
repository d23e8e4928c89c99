"""Starts llama.cpp and a page, lets the agent take a few steps, and replays what it saved."""

import socket
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import suppress
from pathlib import Path

from tests.support import Server, eventually, tabwright


def is_ready(url: str) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"{url}/health"):
        return True
    return False


def drive(cache: Path, home: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, saved = f"http://127.0.0.1:{port}", home / "steps.jsonl"
    options = f"--port {port} --threads 1 --parallel 1 --ctx-size 8192 --predict 200 --seed 1 --log-disable".split()
    llama = subprocess.Popen([cache / "llama/bin/llama-server", "--model", cache / "model.gguf", *options])
    try:
        eventually(lambda: is_ready(url), timeout=120)
        with Server() as site:
            page = site.page("<h1>News</h1><button onclick=\"note('subscribed')\">Subscribe</button>")
            flags = ["--model", "small", "--model-url", f"{url}/v1", "--url", page, "--max-steps", "4"]
            # Whatever address the model makes up, the browser stays on our page.
            flags += ["--allow-origin", site.origin, "--exclude", "search", "--save", str(saved)]
            done = tabwright("agent", "Click the Subscribe button.", *flags, home=home, timeout=900)
            print(done.stderr, done.stdout, f"The page noted: {site.notes}", sep="\n")
            # The first saved step is the one that opened the page.
            assert len(saved.read_text().splitlines()) > 1 or done.stdout, "no step of the model's ran"
            replay = tabwright("run", saved, "--allow-origin", site.origin, home=home)
            print(f"Replayed, with status {replay.returncode}:", saved.read_text(), sep="\n")
            assert replay.returncode == 0, replay.stdout + replay.stderr
    finally:
        llama.terminate()
        llama.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        drive(Path(sys.argv[1]), Path(folder))
