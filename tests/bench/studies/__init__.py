"""Measurements other than the comparison of steps. Each returns Markdown."""

from collections.abc import Callable

from ..lab import Lab
from ..measuring import NewCell
from . import plugins, primitives, sizes, wide

Study = Callable[[Lab, NewCell], str]

STUDIES: dict[str, Study] = {
    "plugin-call": plugins.call,
    "plugin-rows": plugins.rows,
    "plugin-start": plugins.start,
    "size": sizes.snapshots,
}

# These run only when asked for.
WIDE: dict[str, Study] = {
    "wide-pages": wide.pages,
    "wide-interfaces": wide.interfaces,
    "wide-plugins": primitives.languages,
}
