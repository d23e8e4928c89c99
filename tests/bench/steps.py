"""The work on which all tools are compared. The page or the server confirms every action."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from tests.support import Request, Response, Server, eventually

from . import pages
from .channel import Failed
from .measuring import Cell, Work
from .tools import Tool

FETCH_SECONDS = 0.2


@contextmanager
def visit(tool: Tool, server: Server, cell: Cell, html: str) -> Iterator[tuple[str, dict[str, object]]]:
    """Gives the first observation and a dict to fill with what the page must report when it is left."""
    expected: dict[str, object] = {}
    server.route("/orders/seen", Response())
    yield tool.navigate(server.page(html, "/orders")), expected
    tool.navigate(server.page("<h1>Goodbye</h1>"))
    try:
        seen = eventually(lambda: server.hits("/orders/seen"), timeout=5)[-1].json()
    except AssertionError:
        raise Failed("the page did not report") from None
    cell.confirm({key: seen[key] for key in expected}, expected)


def cold_start(tool: Tool, server: Server, cell: Cell) -> Work:
    def start(fresh: Tool) -> str:
        fresh.start()
        return fresh.navigate(server.page(pages.SMALL))

    for _ in cell.turns():
        fresh = type(tool)(tool.lab)
        try:
            cell.time(start, fresh, shows="Ready")
        finally:
            fresh.close()
        yield


def navigate(tool: Tool, server: Server, cell: Cell) -> Work:
    for turn in cell.turns():
        url = server.page(pages.SMALL.replace("Ready", f"Visit {turn}"))
        cell.time(tool.navigate, url, shows=f"Visit {turn}")
        yield


def follow(tool: Tool, server: Server, cell: Cell) -> Work:
    server.page(pages.SMALL.replace("Ready", "Shipping"), "/next")
    for turn in cell.turns():
        link = tool.ref(tool.navigate(server.page(pages.SMALL)), "Next")
        yield
        cell.time(tool.follow, link, shows="Shipping")
        yield
        cell.confirm(len(server.hits("/next")), turn)


def click(tool: Tool, server: Server, cell: Cell, html: str = pages.SMALL) -> Work:
    with visit(tool, server, cell, html) as (page, expected):
        yield
        for turn in cell.turns():
            cell.time(tool.click, tool.ref(page, "Count"), shows=f"Clicked {turn} times")
            yield
            expected["clicks"] = turn


def type_text(tool: Tool, server: Server, cell: Cell) -> Work:
    with visit(tool, server, cell, pages.SMALL) as (page, expected):
        expected["notes"] = notes = []
        for turn in cell.turns():
            notes.append(f"Leave at door {turn:06}")
            cell.time(tool.type, tool.ref(page, "Note"), notes[-1])
            yield


def select(tool: Tool, server: Server, cell: Cell) -> Work:
    with visit(tool, server, cell, pages.SMALL) as (page, expected):
        expected["sizes"] = sizes = []
        for turn in cell.turns():
            sizes.append("Large" if turn % 2 else "Medium")
            cell.time(tool.select, tool.ref(page, "Size"), sizes[-1])
            yield


def scroll(tool: Tool, server: Server, cell: Cell) -> Work:
    with visit(tool, server, cell, pages.TALL) as (_, expected):
        for turn in cell.turns():
            cell.time(tool.scroll, 360)
            yield
            expected["scrolled"] = turn * 360


def slow_click(tool: Tool, server: Server, cell: Cell) -> Work:
    """Each sample starts when the server answers, so it is the time that the tool adds to the wait."""
    answered: list[float] = []

    def answer(_: Request) -> Response:
        time.sleep(FETCH_SECONDS)
        answered.append(time.perf_counter())
        return Response("ok")

    server.route("/slow", answer)
    with visit(tool, server, cell, pages.SMALL) as (page, expected):
        for turn in cell.turns():
            cell.time(tool.click, tool.ref(page, "Load"), shows=f"Loaded {turn} times")
            returned = time.perf_counter()
            cell.samples[-1] = max(0, returned - eventually(lambda: answered).pop()) * 1000
            expected["loads"] = turn
            yield


def form(tool: Tool, server: Server, cell: Cell) -> Work:
    values = {name: f"{name} of Ada" for name in pages.FIELDS}
    server.page(pages.SMALL.replace("Ready", "Thank you"), "/thanks")

    def fill(url: str) -> str:
        page = tool.navigate(url)
        return tool.submit({tool.ref(page, name): text for name, text in values.items()}, tool.ref(page, "Send"))

    for turn in cell.turns():
        cell.time(fill, server.page(pages.FORM), shows="Thank you")
        yield
        cell.confirm([request.form for request in server.hits("/thanks")], [values] * turn)


def snapshot(tool: Tool, server: Server, cell: Cell, elements: int) -> Work:
    tool.navigate(server.page(pages.orders(elements)))
    yield
    for _ in cell.turns():
        cell.time(tool.snapshot, shows="Order 3")
        yield


@dataclass
class Step:
    title: str
    work: Callable[[Tool, Server, Cell], Work]
    target: str


AHEAD = "ahead of every peer; within 1.25x of the floor"

STEPS = {
    "start": Step("Cold start to first snapshot", cold_start, AHEAD),
    "navigate": Step("Navigate", navigate, AHEAD),
    "follow": Step("Click that navigates", follow, AHEAD),
    "click": Step("Click", click, "2x"),
    "type": Step("Type 20 characters", type_text, "2x"),
    "select": Step("Select", select, "2x"),
    "scroll": Step("Scroll", scroll, "2x"),
    "fetch": Step("Click with a 200 ms fetch, from its answer", slow_click, "30 ms"),
    "form": Step("Open, fill and submit 10 fields", form, "ahead of every peer; 5x Playwright MCP; 20x browser-use"),
    "snapshot-5k": Step("Snapshot, 5,000 elements", partial(snapshot, elements=5000), "10x"),
    "click-5k": Step("Click, 5,000 elements", partial(click, html=pages.orders(5000)), "10x"),
    "snapshot-50k": Step("Snapshot, 50,000 elements", partial(snapshot, elements=50_000), "25x"),
}
