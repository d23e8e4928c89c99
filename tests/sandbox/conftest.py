from collections.abc import Iterator

import pytest

from tests.sandbox.rig import ACTION, PASSWORD, TOKEN, Rig, write_probe
from tests.support import Host, Server, tabwright

ABILITIES = ["read", "input", "navigate", "fetch", "fetch-write", "storage", "files"]
SECRETS = ["secret:password", "secret:token", "secret:elsewhere"]


@pytest.fixture(scope="package")
def shared_rig(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Rig]:
    home = tmp_path_factory.mktemp("home")

    def run(*args: object, stdin: str = "") -> None:
        done = tabwright(*map(str, args), home=home, stdin=stdin)
        assert done.returncode == 0, done.stderr

    def install(name: str, *granted: str, asked: list[str] | None = None) -> None:
        hasty = {**ACTION, "name": "hasty", "extra": {"timeout_ms": 500}}
        file = write_probe(home / f"{name}.wasm", *(asked or granted), actions=[ACTION, hasty])
        run("plugin", "add", file, *(f"--allow={permission}" for permission in granted))

    with Server() as site, Server() as other:
        here = f"origin:{site.origin}"
        there = [other.origin, other.cross_origin]
        caged = [here, f"http:{site.origin}", *ABILITIES, *SECRETS]
        # Everything but `script`, on the site alone.
        install("caged", *caged)
        # The control: the same, and the other server too.
        install("free", *caged, "script", *(f"{kind}:{origin}" for kind in ("origin", "http") for origin in there))
        install("bare", here, asked=[*caged, "script"])
        install("reader", here, "read", "input", "fetch")
        install("framer", *caged, *(f"embedded:{origin}" for origin in there))
        install("roamer", "origin:current", *ABILITIES)
        install("sender", f"http:{site.origin}")
        install("wide", "http:*")
        run("secret", "set", "password", "--origin", site.origin, stdin=PASSWORD)
        run("secret", "set", "token", "--origin", site.origin, stdin=TOKEN)
        run("secret", "set", "elsewhere", "--origin", other.origin, stdin="meant-for-the-other")
        with Host("--enable", "evaluate", home=home, env={"CANARY": "in-the-environment"}) as host:
            yield Rig(host, site, other)


@pytest.fixture
def rig(shared_rig: Rig) -> Iterator[Rig]:
    """A blank tab and empty logs. Whatever the test tried, the host must then carry on as usual."""
    shared_rig.host.reset()
    for server in (shared_rig.site, shared_rig.other):
        server.requests.clear()
        server.notes.clear()
    yield shared_rig
    shared_rig.host.attempt("dialog", accept=False)
    shared_rig.visit("<title>Still here</title>")
    assert shared_rig["caged"].gets("page.current")["title"] == "Still here"
