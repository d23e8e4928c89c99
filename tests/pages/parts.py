"""Pieces of HTML and small readers that several kinds of test use."""

import struct
from html import escape
from pathlib import Path

from tests.support import Result

# A budget covers the outline; this is room for the line that says what is left.
SLACK = 500
VIEW_BUDGET = 12_000 + SLACK
REPLY_BUDGET = 60_000 + SLACK


def button(label: str, style: str = "") -> str:
    """Notes its label when it gets a trusted click."""
    return f"""<button style="{style}" onclick="note(event.isTrusted && '{label}')">{label}</button>"""


def gap(pixels: int) -> str:
    return f'<div style="height: {pixels}px"></div>'


def frame(url: str, style: str = "") -> str:
    return f'<iframe src="{url}" style="width: 600px; height: 400px; {style}"></iframe>'


def srcdoc(html: str) -> str:
    content = escape("<script>note = parent.note</script>" + html)
    return f'<iframe srcdoc="{content}" style="width: 600px; height: 400px"></iframe>'


def attachment(result: Result) -> Path:
    (path,) = result["attachments"]
    return Path(path)


def png_size(path: Path) -> tuple[int, int]:
    data = path.read_bytes()
    assert data.startswith(b"\x89PNG")
    return struct.unpack(">II", data[16:24])
