"""The primitives that plugins call, from each language, on a small and a large page."""

from collections.abc import Mapping
from functools import partial

from tests.support import Response, Server

from .. import pages
from ..lab import Lab
from ..measuring import Cell, NewCell
from .plugins import LANGUAGES, loaded, probe, race
from .wide import grid, serve

# Each with the built-in that does the same, if there is one.
PRIMITIVES: dict[str, tuple[str, Mapping[str, object]] | None] = {
    "content": ("extract", {}),
    "find": None,
    "choices": ("dropdown_options", {"target": "#Size"}),
    "wait-for": ("wait", {"target": "#out"}),
    "capture": ("screenshot", {}),
    "click": ("click", {"target": "#Count"}),
    "hover": ("hover", {"target": "#Load"}),
    "fill": ("input", {"target": "#Note", "text": "ten chars " * 2}),
    "press": ("send_keys", {"keys": "Backspace"}),
    "select": ("select_dropdown", {"target": "#Size", "text": "Large"}),
    "drag": ("drag", {"from": "#Count", "to": "#out"}),
    "scroll": ("scroll", {"pixels": 300}),
    "reload": ("reload", {}),
    "fetch": None,
    "evaluate": None,
    "storage": None,
    "files": None,
}


def languages(lab: Lab, new_cell: NewCell) -> str:
    tables = []
    with Server() as server, loaded(lab, [probe(lab, language) for language in LANGUAGES], "about:blank") as tool:
        server.route("/megabyte", Response("x" * 2**20, type="text/plain"))
        for size in (50, 50_000):
            tool.navigate(serve(server, pages.orders(size)))
            columns: dict[str, dict[str, Cell]] = {title: {} for title in (*LANGUAGES, "The built-in")}
            for primitive, built_in in PRIMITIVES.items():
                calls = {
                    language: partial(tool.client.call, f"{name}_once", primitive=primitive)
                    for language, (name, *_) in LANGUAGES.items()
                }
                if built_in:
                    calls["The built-in"] = partial(tool.client.call, built_in[0], **built_in[1])
                for title, cell in race(calls, new_cell, pause=0.02).items():
                    columns[title][f"`{primitive}`"] = cell
            tables.append(grid(f"On {size:,} elements, ms", columns))
    return "\n\n".join(tables)
