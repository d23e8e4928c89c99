"""MiniWoB++ (Shi et al. 2017, Liu et al. 2018; MIT licence, from the `miniwob` package), judged by each page's reward."""

import subprocess
from importlib.metadata import distribution
from pathlib import Path

import pytest

from tests.miniwob.episode import Episode
from tests.miniwob.solvers import SOLVERS
from tests.support import ROOT, Host, Response, Server

PAGES = Path(distribution("miniwob").locate_file("miniwob/html"))
SEEDS = range(5)


@pytest.fixture(scope="module")
def tasks():
    core = (PAGES / "core/core.js").read_bytes() + b";\n" + (Path(__file__).parent / "referee.js").read_bytes()
    with Server() as server:
        server.folder(PAGES)
        server.route("/core/core.js", Response(core, type="text/javascript"))
        yield server


@pytest.fixture(scope="module")
def player(tmp_path_factory):
    subprocess.run(["make", "-C", ROOT / "plugins", "tables"], check=True)
    with Host(
        "--plugin", ROOT / "plugins/tables/tables.wasm", "--approve", home=tmp_path_factory.mktemp("home")
    ) as host:
        yield host


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("task", SOLVERS)
def test_the_task_is_solved(player, tasks, task, seed):
    player.do("navigate", url=tasks.url(f"/miniwob/{task}.html?seed={seed}"))
    tasks.notes.clear()
    SOLVERS[task](Episode(player))
    assert tasks.notes[:1] == [pytest.approx(1)]
