"""What plugins cost: a call, a large read, and start-up with many installed."""

import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path

from tests.support import BINARY, Server, environment

from .. import pages
from ..lab import Lab, run
from ..measuring import Cell, NewCell, interleave
from ..report import figure, ratio, table
from ..tools import Floor, Tabwright

PROBES = Path(__file__).parent.parent / "probes"
RUST_NAME = "rustprobe000"

# By language: the plugin's name, the source that the probe replaces in the template, and the target in ms.
LANGUAGES: dict[str, tuple[str, str, float | None]] = {
    "rust": (RUST_NAME, "src/lib.rs", 0.1),
    "js": ("jsprobe", "plugin.js", 0.5),
    "python": ("pythonprobe", "plugin.py", 2.0),
    "go": ("goprobe", "main.go", None),
    "c": ("cprobe", "plugin.c", None),
}

CONSENT = ("--approve", "--allow=script")

# A call is short beside the noise of a pipe, so it takes more samples than a step.
MORE_SAMPLES = 15


def probe(lab: Lab, language: str) -> Path:
    """The language's template, with our source in place of its own."""
    name, source, _ = LANGUAGES[language]
    ours = PROBES / Path(source).name

    def make(folder: Path) -> None:
        run(BINARY, "plugin", "new", name, "--lang", language, cwd=folder)
        shutil.copy(ours, folder / name / source)
        run(BINARY, "plugin", "build", name, cwd=folder)

    # The SDKs are in the binary.
    return lab.once(name, f"{BINARY.stat().st_mtime} {ours.read_text()}", make) / name / f"{name}.wasm"


@contextmanager
def loaded(lab: Lab, files: list[Path], url: str) -> Iterator[Tabwright]:
    """Compiles ahead, into a home that is kept, since that can take longer than a step may."""
    flags, home = [*(f"--plugin={file}" for file in files), *CONSENT], lab.folder / "home"
    subprocess.run([BINARY, "actions", *flags], env=environment(home), stdout=subprocess.DEVNULL, check=True)
    with closing(Tabwright(lab)) as tool:
        tool.start(*flags, home=home)
        tool.navigate(url)
        yield tool


def race(
    calls: Mapping[str, Callable[[], str]], new_cell: NewCell, shows: str = "", pause: float = 0
) -> dict[str, Cell]:
    cells = {name: new_cell() for name in calls}

    def work(name: str) -> Iterator[None]:
        for _ in cells[name].turns():
            cells[name].time(calls[name], shows=shows)
            yield

    interleave({name: (cell, work(name)) for name, cell in cells.items()}, pause)
    return cells


def many(new_cell: NewCell) -> Cell:
    cell = new_cell()
    cell.repeats *= MORE_SAMPLES
    return cell


def call(lab: Lab, new_cell: NewCell) -> str:
    files = [probe(lab, language) for language in LANGUAGES]
    rows = []
    with Server() as server, loaded(lab, files, server.page(pages.SMALL)) as tool:
        for language, (name, _, target) in LANGUAGES.items():
            calls = {action: partial(tool.client.call, action) for action in ("console", f"{name}_nothing")}
            base, plugin = race(calls, partial(many, new_cell)).values()
            added = (plugin.median or 0) - (base.median or 0)
            rows.append([language, figure(plugin), figure(base), figure(added), figure(target)])
    return table(["An action that does nothing, ms", "Round trip", "A built-in's", "Added", "Target"], rows)


def rows(lab: Lab, new_cell: NewCell) -> str:
    script = """[...document.querySelectorAll("tr")].map(row =>
        ["td:nth-child(1)", "a", "span"].map(cell => row.querySelector(cell).innerText))"""
    columns = []
    files = [probe(lab, language) for language in LANGUAGES]
    with Server() as server, closing(Floor(lab)) as floor, loaded(lab, files, "about:blank") as tool:
        floor.start()
        calls: dict[str, Callable[[], str]] = {"bare `Runtime.evaluate`": lambda: f"{len(floor.evaluate(script))} rows"}
        calls |= {language: partial(tool.client.call, f"{name}_rows") for language, (name, *_) in LANGUAGES.items()}
        for count in (10, 1000, 10_000):
            url = server.page(pages.orders(10 * count))
            floor.navigate(url)
            tool.navigate(url)
            columns.append(race(calls, new_cell, shows=f"{count} rows", pause=0.05))
    bare = next(iter(columns[-1].values())).median
    lines = [
        [name, *(figure(cells[name]) for cells in columns), ratio(columns[-1][name].median, bare)] for name in calls
    ]
    return table(["Reading rows, ms", "10", "1,000", "10,000", "Of bare, at 10,000 (target 2x)"], lines)


def start(lab: Lab, new_cell: NewCell) -> str:
    wasm = probe(lab, "rust").read_bytes()

    def install(home: Path) -> None:
        for number in range(200):
            file = lab.scratch() / "copy.wasm"
            file.write_bytes(wasm.replace(RUST_NAME.encode(), f"rustprobe{number:03}".encode()))
            add = [str(BINARY), "plugin", "add", str(file), *CONSENT]
            subprocess.run(add, env=environment(home), stdin=subprocess.DEVNULL, capture_output=True, check=True)

    def list_tools(home: Path | None) -> str:
        tool = Tabwright(lab)
        running.append(tool)
        tool.start(home=home)
        return "\n".join(entry["name"] for entry in tool.client.request("tools/list")["tools"])

    home, running = lab.once("200-plugins", sha256(wasm).hexdigest(), install), list[Tabwright]()
    cells = race({"none": partial(list_tools, None), "all": partial(list_tools, home)}, new_cell, pause=0.05)
    cells["all"].confirm(list_tools(home).count("_nothing"), 200)
    for tool in running:
        tool.close()
    header = ["ms", "No plugins", "200 plugins", "Target"]
    return table(header, [["From start to the answer of `tools/list`", *map(figure, cells.values()), "50"]])
