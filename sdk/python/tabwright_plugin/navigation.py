"""Moves the active tab, inside the granted origins. Needs `navigate`."""

from wit_world.imports import navigation as host

from ._effects import Effects, act
from ._shapes import to_json


def open(url: str, *, new_tab: bool = False) -> Effects:
    """Loads a URL, which may be relative to the current page. A new tab becomes the active one."""
    return act(host.open, url, to_json({"new_tab": new_tab}))


def back() -> Effects:
    """Goes one entry back in the tab's history."""
    return act(host.back)


def forward() -> Effects:
    """Goes one entry forward in the tab's history."""
    return act(host.forward)


def reload() -> Effects:
    """Loads the current page again."""
    return act(host.reload)


def close_tab() -> Effects:
    """Closes the newest tab that this call opened, and makes its opener active again."""
    return act(host.close_tab)
