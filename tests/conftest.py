"""Fixtures for every area."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

import pytest

from tests.support import Host, Outline, Server, tabwright


@pytest.fixture
def server() -> Iterator[Server]:
    with Server() as server:
        yield server


@pytest.fixture
def other_server() -> Iterator[Server]:
    """A second origin, with a request log of its own."""
    with Server() as server:
        yield server


@pytest.fixture
def home(tmp_path: Path) -> Path:
    """An empty TABWRIGHT_HOME, shared by `cli` and `start_host` within one test."""
    path = tmp_path / "home"
    path.mkdir()
    return path


@pytest.fixture
def cli(home: Path) -> Callable[..., CompletedProcess[str]]:
    """Runs one `tabwright` command to its end."""
    return partial(tabwright, home=home)


@pytest.fixture
def start_host(home: Path) -> Iterator[Callable[..., Host]]:
    """Starts hosts of this test's own, with any flags."""
    with ExitStack() as hosts:
        yield lambda *args, **options: hosts.enter_context(Host(*args, **{"home": home, **options}))


@pytest.fixture(scope="session")
def shared_hosts() -> Iterator[list[Host]]:
    hosts: list[Host] = []
    yield hosts
    for host in hosts:
        host.close()


@pytest.fixture
def host(shared_hosts: list[Host], tmp_path_factory: pytest.TempPathFactory) -> Host:
    """The host that tests share, on a new blank tab, at default settings but for `evaluate`."""
    if shared_hosts:
        try:
            shared_hosts[0].reset()
            return shared_hosts[0]
        except (AssertionError, BrokenPipeError):
            # A test that broke the host has failed already; the rest need not.
            shared_hosts.pop().close()
    shared_hosts.append(Host("--enable", "evaluate", home=tmp_path_factory.mktemp("home")))
    return shared_hosts[0]


@pytest.fixture
def visit(host: Host, server: Server) -> Callable[..., Outline]:
    """Serves some HTML, opens it in the shared host, and returns the snapshot that `navigate` showed."""

    def visit(html: str, **options: Any) -> Outline:
        return Outline(host.do("navigate", url=server.page(html, **options)).view)

    return visit
