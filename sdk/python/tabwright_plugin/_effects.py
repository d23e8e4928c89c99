import json
from collections.abc import Callable
from dataclasses import dataclass

from wit_world.imports import types

from ._failure import P, call


@dataclass(frozen=True)
class Effects:
    """What an input or a navigation caused, once the page had settled."""

    url: str
    """The address of the active tab."""
    navigated: bool
    """Whether the tab now shows another page."""
    dialog: str | None
    """The message of a dialog that waits for `input.answer_dialog`."""
    downloads: list[str]
    """Downloads that finished, by their names in `files`."""
    status: int | None
    """The HTTP status of the page that was loaded."""
    opened_tab: bool
    """Whether a tab opened, and is now the active one."""
    notes: list[str]
    """Caveats, such as a field that holds other text than was typed."""
    moved: tuple[int, int] | None
    """After a scroll, the pixels that the pane moved rightwards and downwards."""
    above: int | None
    """After a scroll, the pixels above the pane's visible part."""
    below: int | None
    """After a scroll, the pixels below the pane's visible part."""


def act(imported: Callable[P, types.Effects], *args: P.args, **kwargs: P.kwargs) -> Effects:
    effects = call(imported, *args, **kwargs)
    extra = json.loads(effects.extra or "{}")
    moved = extra.get("moved")
    return Effects(
        url=effects.url,
        navigated=effects.navigated,
        dialog=effects.dialog,
        downloads=effects.downloads,
        status=extra.get("status"),
        opened_tab=bool(extra.get("opened_tab")),
        notes=extra.get("notes") or [],
        moved=moved and tuple(moved),
        above=extra.get("above"),
        below=extra.get("below"),
    )
