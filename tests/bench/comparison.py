"""Runs the steps on every tool, and tabulates time and memory."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from tests.support import Server

from .measuring import Cell, NewCell, Work, interleave
from .report import MARKS, figure, ratio, table
from .steps import STEPS, Step
from .tools import TOOLS, Tool

# By step, then by tool.
Results = dict[str, dict[str, Cell]]

MEMORY_AFTER = {"form": "After the small pages", "snapshot-50k": "After 50,000 elements"}


def compare(tools: Mapping[str, Tool], steps: Sequence[str], new_cell: NewCell) -> tuple[Results, str]:
    """Returns the times, and a table of memory."""
    results: Results = {}
    memory: list[list[str]] = []
    running: set[str] = set()

    def work(name: str, step: Step, server: Server, cell: Cell) -> Work:
        # A cold start makes its own instance.
        if name not in running and step is not STEPS["start"]:
            tools[name].start()
            running.add(name)
            tools[name].navigate(server.page("<h1>Hello</h1>"))
            yield
        yield from step.work(tools[name], server, cell)

    try:
        for key in steps:
            print(STEPS[key].title, file=sys.stderr)
            cells = results[key] = {name: new_cell() for name in tools}
            with ExitStack() as stack:
                servers = {name: stack.enter_context(Server()) for name in tools}
                interleave({name: (cell, work(name, STEPS[key], servers[name], cell)) for name, cell in cells.items()})
            for name in [name for name in running if cells[name].failure]:
                running.remove(name)
                tools[name].close()
            if key in MEMORY_AFTER:
                sizes = (tools[name].megabytes() if name in running and name != "floor" else None for name in tools)
                memory.append([MEMORY_AFTER[key], *map(figure, sizes)])
    finally:
        for name in running:
            tools[name].close()
    return results, table(["PSS without the browser, MB", *(tool.title for tool in tools.values())], memory)


def fastest_peer(cells: Mapping[str, Cell]) -> tuple[str, float] | None:
    """Right or not. One that returned before the work began has no time, and is left out."""
    peers = [
        (TOOLS[name].title, cell.median)
        for name, cell in cells.items()
        if name not in ("tabwright", "floor") and cell.median
    ]
    return min(peers, key=lambda peer: peer[1], default=None)


def times(results: Results) -> str:
    def row(key: str, cells: Mapping[str, Cell]) -> list[str]:
        ours, floor = (cells[name].median if name in cells else None for name in ("tabwright", "floor"))
        peer = fastest_peer(cells)
        ratios = [ratio(peer[1] if peer else None, ours), ratio(ours, floor)]
        return [STEPS[key].title, *map(figure, cells.values()), *ratios, STEPS[key].target]

    titles = [TOOLS[name].title for name in next(iter(results.values()))]
    header = ["Median of a step, ms", *titles, "Fastest peer / ours", "Ours / floor", "Target"]
    return table(header, [row(key, cells) for key, cells in results.items()]) + "\n\n" + MARKS
