from collections.abc import Callable

from tabwright_plugin import Plugin, files, input, navigation, network, page, script, storage

plugin = Plugin(
    "pythonprobe", permissions=["origin:current", "read", "input", "navigate", "fetch", "script", "storage", "files"]
)


@plugin.action(read_only=True)
def nothing() -> str:
    """Does nothing."""
    return "ok"


@plugin.action(read_only=True)
def rows() -> str:
    """Reads three cells of each table row, and returns the number of rows."""
    return f"{len(page.rows('tr', ['td:nth-child(1)', 'a', 'span']))} rows"


def write_and_read() -> bytes:
    files.write("note.txt", "draft")
    return files.read("note.txt")


PRIMITIVES: dict[str, Callable[[], object]] = {
    "content": lambda: page.content("markdown"),
    "find": lambda: page.find("a", limit=1000),
    "choices": lambda: page.choices("#Size"),
    "wait-for": lambda: page.wait_for("#out"),
    "capture": page.screenshot,
    "click": lambda: input.click("#Count"),
    "hover": lambda: input.hover("#Load"),
    "fill": lambda: input.fill("#Note", "ten chars ten chars "),
    "press": lambda: input.press("Backspace"),
    "select": lambda: input.select("#Size", "Large"),
    "drag": lambda: input.drag("#Count", "#out"),
    "scroll": lambda: input.scroll(y=300),
    "reload": navigation.reload,
    "fetch": lambda: network.fetch("/megabyte"),
    "evaluate": lambda: script.evaluate("() => document.title"),
    "storage": lambda: storage.set("calls", storage.get("calls", 0) + 1),
    "files": write_and_read,
}


@plugin.action
def once(primitive: str) -> str:
    """Calls one primitive."""
    PRIMITIVES[primitive]()
    return "ok"
