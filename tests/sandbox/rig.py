"""Makes probe plugins, and runs them beside two servers: a granted site, and one that must hear nothing."""

import functools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.support import ROOT, Host, Result, Server

BLANK = b"~" * 16_384
ACTION = {"name": "do", "description": "Makes the given calls.", "schema": {"type": "object"}}

PASSWORD = "correct-Horse-9!"
TOKEN = "tok_5ecr3t0123456789"


def build_guest(folder: Path, *flags: str) -> Path:
    """Builds the Rust plugin in `folder`, and returns its file."""
    target = ROOT / "target/guests"
    command = ["cargo", "build", "--quiet", "--locked", "--release", "--target=wasm32-wasip2", *flags]
    subprocess.run(command, cwd=folder, env={**os.environ, "CARGO_TARGET_DIR": str(target)}, check=True)
    return target / f"wasm32-wasip2/release/{folder.name}.wasm"


@functools.cache
def built_probe() -> bytes:
    return build_guest(Path(__file__).parent / "probe").read_bytes()


def write_probe(path: Path, *permissions: str, **manifest: object) -> Path:
    """Writes the probe with a manifest of its own. Its name is the file's, and its action is NAME_do."""
    defaults = {"name": path.stem, "version": "1.0.0", "description": "A probe.", "actions": [ACTION]}
    text = json.dumps({**defaults, "permissions": permissions, **manifest}).encode()
    assert len(text) <= len(BLANK) and BLANK in built_probe()
    path.write_bytes(built_probe().replace(BLANK, text.ljust(len(BLANK))))
    return path


def repeated(text: str, times: int) -> dict[str, object]:
    """An argument that the probe makes long itself."""
    return {"repeat": text, "times": times}


@dataclass
class Probe:
    host: Host
    name: str

    def step(self, *calls: list[Any], action: str = "do", **params: object) -> Result:
        """One run of the plugin. The first call that fails is its error."""
        return self.host.send({f"{self.name}_{action}": {"calls": calls, "raise": True, **params}})

    def tries(self, *calls: list[Any]) -> list[dict[str, Any]]:
        """One run that carries on past failures, and what the plugin itself saw of each call."""
        return list(self.host.do(f"{self.name}_do", calls=calls)["data"])

    def sees(self, *calls: list[Any]) -> str:
        """All that the plugin saw, carried out backwards so that redacting the result cannot hide a leak."""
        return self.host.do(f"{self.name}_do", calls=calls, backwards=True).content[::-1]

    def gets(self, *call: object) -> Any:
        """The value of one call that must succeed."""
        [seen] = self.tries(list(call))
        assert "ok" in seen, seen
        return seen["ok"]

    def is_denied(self, *call: object) -> str:
        """The message of one call that must be denied."""
        [seen] = self.tries(list(call))
        assert seen.get("code") == "denied", seen
        return str(seen["message"])


@dataclass
class Rig:
    host: Host
    site: Server
    other: Server

    def __getitem__(self, name: str) -> Probe:
        return Probe(self.host, name)

    def visit(self, html: str, server: Server | None = None) -> str:
        url = (server or self.site).page(html)
        self.host.do("navigate", url=url)
        return url
