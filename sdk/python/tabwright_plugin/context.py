"""Facts about the running call. Needs no permission."""

import json
from typing import TypeVar, cast

from wit_world.imports import context as host

from ._lower import text
from ._shapes import shape_of

T = TypeVar("T")


def settings(kind: type[T]) -> T:
    """The operator's settings, as the dataclass that the plugin declares under `settings`."""
    return cast(T, shape_of(kind).read(json.loads(host.settings())))


def progress(message: str, fraction: float | None = None) -> None:
    """Tells the caller how the action is getting on. `fraction` runs from 0 to 1."""
    host.progress(text(message, "message"), None if fraction is None else float(fraction))


def time_left() -> float:
    """The seconds until the host stops this call."""
    return host.time_left_ms() / 1000
