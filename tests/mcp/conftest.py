from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.mcp.support import Stdio, desk, http_server


@pytest.fixture(scope="session")
def warm_home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A home that servers share, so that the plugin is compiled once."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def stdio(warm_home: Path) -> Iterator[Stdio]:
    with Stdio("--plugin", desk(), "--approve", home=warm_home) as client:
        yield client


@pytest.fixture(scope="module")
def http_url(warm_home: Path) -> Iterator[str]:
    with http_server("--plugin", desk(), "--approve", home=warm_home) as (url, _):
        yield url
