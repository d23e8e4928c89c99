"""Every action, through every interface and on pages of every shape."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing

from tests.support import Server

from .. import interfaces as ways
from .. import pages as own
from ..channel import Failed
from ..documents import documents
from ..lab import Lab
from ..measuring import Cell, NewCell
from ..report import figure, table
from ..tools import Floor, Tabwright

# A title, an action and its parameters.
Script = Iterator[tuple[str, str, Mapping[str, object]]]

DOORS = {
    "`run`": ways.run_command,
    "MCP, stdio": ways.mcp_stdio,
    "MCP, HTTP": ways.mcp_http,
    "Python client": ways.python_client,
    "Rust library": ways.rust_library,
}

EXTRAS = """<input id="File" type="file"> <button id="Ask" onclick="confirm('Sure?')">Ask</button>"""


def on_the_page(ref: str) -> Script:
    """The actions whose cost may grow with the page."""
    yield "`snapshot`", "snapshot", {}
    yield "`snapshot`, page scope", "snapshot", {"scope": "page"}
    yield "`click` a ref", "click", {"target": ref}
    yield "`click` by CSS", "click", {"target": "#Count"}
    yield "`click` by text", "click", {"target": "text=Count"}
    yield "`click` by role", "click", {"target": 'role=button[name="Count"]'}
    yield "`input`, 10,000 characters", "input", {"target": "#Note", "text": "ten chars " * 1000}
    yield "`input`, 20 characters", "input", {"target": "#Note", "text": "ten chars " * 2}
    yield "`send_keys`", "send_keys", {"keys": "Backspace"}
    yield "`dropdown_options`", "dropdown_options", {"target": "#Size"}
    yield "`select_dropdown`", "select_dropdown", {"target": "#Size", "text": "Large"}
    fields = [{"target": "#Note", "value": "Fragile"}, {"target": "#Size", "value": "Small"}]
    yield "`fill_form`", "fill_form", {"fields": fields}
    yield "`hover`", "hover", {"target": "#Load"}
    yield "`drag`", "drag", {"from": ref, "to": "#out"}
    yield "`wait`", "wait", {"target": "#out"}
    yield "`find_text`", "find_text", {"text": "Last words"}
    yield "`scroll`", "scroll", {"down": False, "pixels": 300}
    yield "`search_page`", "search_page", {"pattern": "Last words"}
    yield "`find_elements`", "find_elements", {"selector": "a"}
    yield "`extract`", "extract", {}
    yield "`screenshot`", "screenshot", {}


def the_rest(url: str, turn: int) -> Script:
    yield "`save_as_pdf`", "save_as_pdf", {"file_name": "page.pdf"}
    yield "`upload_file`", "upload_file", {"target": "#File", "path": "page.pdf"}
    yield "`click` that asks", "click", {"target": "#Ask"}
    yield "`dialog`", "dialog", {"accept": True}
    yield "`evaluate`", "evaluate", {"code": "document.title"}
    yield "`console`", "console", {}
    yield "`reload`", "reload", {}
    yield "`click` a link", "click", {"target": "#Next"}
    yield "`go_back`", "go_back", {}
    yield "`go_forward`", "go_forward", {}
    yield "`navigate` in a new tab", "navigate", {"url": url, "new_tab": True}
    yield "`tabs`", "tabs", {}
    yield "`switch`", "switch", {"tab_id": "t1"}
    yield "`close`", "close", {"tab_id": f"t{turn + 1}"}
    yield "`find_actions`", "find_actions", {"query": "table"}


def not_over_mcp() -> Script:
    yield "`done`", "done", {"text": "Filed"}
    yield "`write_file`", "write_file", {"file_name": "notes.md", "content": "draft"}
    yield "`replace_file`", "replace_file", {"file_name": "notes.md", "old_str": "draft", "new_str": "final"}
    yield "`read_file`", "read_file", {"file_name": "notes.md"}


def play(act: ways.Act, url: str, new_cell: NewCell, more: Callable[[int], Script] | None = None) -> dict[str, Cell]:
    """Goes through the actions again and again, within twice a cell's seconds."""
    cells: dict[str, Cell] = defaultdict(new_cell)
    rounds = new_cell()
    rounds.seconds *= 2

    def step(title: str, action: str, params: Mapping[str, object]) -> str:
        try:
            text, milliseconds = act(action, params)
        except Failed as error:
            cells[title].failure = "fails"
            print(f"  {title}: {error!s:.300}", file=sys.stderr)
            return ""
        except TimeoutError:
            cells[title].failure = "no answer"
            raise
        cells[title].samples.append(milliseconds)
        rounds.samples.append(milliseconds)
        return text

    try:
        for turn in rounds.turns():
            ref = re.search(r'"Count".*?ref=(\w+)', step("`navigate`", "navigate", {"url": url}))
            for entry in (*on_the_page(ref[1] if ref else "#Count"), *(more(turn) if more else ())):
                step(*entry)
    except TimeoutError:
        pass
    return dict(cells)


def grid(corner: str, columns: Mapping[str, Mapping[str, Cell | float]]) -> str:
    titles = dict.fromkeys(title for column in columns.values() for title in column)
    return table([corner, *columns], [[title, *(figure(c.get(title)) for c in columns.values())] for title in titles])


def serve(server: Server, html: str, path: str | None = None) -> str:
    return server.page(html + "<div style='height: 1000px'></div><p>Last words</p>", path)


def bare(lab: Lab, url: str, new_cell: NewCell) -> dict[str, Cell]:
    """What the page costs the browser alone."""
    load, click = new_cell(), new_cell()
    with closing(Floor(lab)) as floor:
        floor.start()
        floor.channel.limit *= 5
        for _ in load.turns():
            load.time(floor.navigate, url)
            click.time(floor.click, "Count")
    return {"Bare CDP: navigate": load, "Bare CDP: click": click}


def pages(lab: Lab, new_cell: NewCell) -> str:
    shapes = {f"{count:,} elements": own.orders(count) for count in (50, 5000, 50_000, 500_000)}
    shapes |= {"25 trees 400 deep": own.deep(25), "100 frames": own.frames(100)}
    shapes |= {f"{count:,} shadow roots": own.shadow_roots(count) for count in (500, 5000)}
    columns: dict[str, dict[str, Cell | float]] = {}
    with Server() as server:
        urls = {title: serve(server, html) for title, html in shapes.items()}
        urls |= {title: serve(server, own.CONTROLS + html, path) for title, path, html in documents(lab, server)}
        for title, url in urls.items():
            print(f"  {title}", file=sys.stderr)
            with closing(Tabwright(lab)) as tool:
                tool.start()
                tool.channel.limit *= 5
                tool.navigate("about:blank")
                columns[title] = {**play(ways.over_mcp(tool.client), url, new_cell), "Host PSS, MB": tool.megabytes()}
            columns[title] |= bare(lab, url, new_cell)
    return grid("Through `mcp`, ms", columns)


def interfaces(lab: Lab, new_cell: NewCell) -> str:
    def more(turn: int) -> Script:
        yield from the_rest(small, turn)
        # MCP clients have file tools of their own, and end their own runs.
        yield from () if "MCP" in title else not_over_mcp()

    on_small, on_large = {}, {}
    with Server() as server:
        small, large = serve(server, own.SMALL + EXTRAS), serve(server, own.orders(50_000))
        server.page(own.SMALL, "/next")
        for title, door in DOORS.items():
            with door(lab) as act:
                on_small[title], on_large[title] = play(act, small, new_cell, more), play(act, large, new_cell)
    return f"{grid('On a small page, ms', on_small)}\n\n{grid('On 50,000 elements, ms', on_large)}"
