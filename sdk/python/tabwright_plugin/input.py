"""The mouse and the keyboard. Needs `input`.

Each call waits until its target can take the input, and then for what the input caused.
"""

from collections.abc import Sequence
from typing import Literal

from wit_world.imports import input as host

from ._effects import Effects, act
from ._shapes import to_json


def click(
    target: str, *, button: Literal["left", "right", "middle"] = "left", count: int = 1, modifiers: Sequence[str] = ()
) -> Effects:
    """Clicks an element. `modifiers` are keys held down, such as `Shift`."""
    return act(host.click, target, to_json({"button": button, "count": count, "modifiers": modifiers}))


def hover(target: str) -> Effects:
    """Moves the pointer onto an element."""
    return act(host.hover, target)


def fill(target: str, text: str, *, clear: bool = True, submit: bool = False) -> Effects:
    """Types into a field, and with `submit` presses Enter.

    `<secret>NAME</secret>` types that secret, given `secret:NAME`.
    """
    return act(host.fill, target, text, to_json({"clear": clear, "submit": submit}))


def select(target: str, *choices: str) -> Effects:
    """Picks options of a native or ARIA dropdown, each by its label or value."""
    return act(host.select, target, list(choices))


def set_checked(target: str, checked: bool = True) -> Effects:
    """Brings a checkbox, radio button or switch into the given state."""
    return act(host.set_checked, target, bool(checked))


def press(keys: str) -> Effects:
    """Presses a key or a chord, such as `Enter` or `Control+a`, on the focused element."""
    return act(host.press, keys)


def scroll(*, x: int = 0, y: int = 0, within: str | None = None) -> Effects:
    """Scrolls by pixels, rightwards and downwards: the pane at `within`, or else the main one."""
    return act(host.scroll, within, round(x), round(y))


def scroll_to(target: str) -> Effects:
    """Scrolls whichever panes it takes to bring an element into view."""
    return act(host.scroll_to, target)


def drag(source: str, destination: str) -> Effects:
    """Drags one element onto another."""
    return act(host.drag, source, destination)


def upload(target: str, *names: str) -> Effects:
    """Gives some of the plugin's `files` to a file input, or to the button that opens one."""
    return act(host.upload, target, list(names))


def answer_dialog(accept: bool, text: str | None = None) -> Effects:
    """Accepts or dismisses the waiting dialog. `text` answers a prompt."""
    return act(host.answer_dialog, bool(accept), text)
