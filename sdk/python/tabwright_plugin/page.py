"""Reads the active tab, apart from frames outside the grant and fields that hold a secret. Needs `read`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wit_world.imports import page as host

from ._failure import call
from ._lower import listed
from ._shapes import to_json


@dataclass(frozen=True)
class Location:
    """Where the tab is."""

    url: str
    title: str


@dataclass(frozen=True)
class Bounds:
    """A box in CSS pixels."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Element:
    """An element that `find` matched."""

    target: str
    """A target that names this element for as long as it lives."""
    tag: str
    """The tag name, in lower case."""
    role: str
    """The ARIA role."""
    name: str
    """The accessible name."""
    text: str
    value: str | None
    """What a form field holds."""
    attributes: dict[str, str]
    states: list[str]
    """Such as `visible`, `checked` and `disabled`."""
    bounds: Bounds
    """Where it lies in the viewport."""


@dataclass(slots=True)
class Row:
    """One row of a listing."""

    target: str
    """A target that names the row's element."""
    values: list[str | None]
    """One for each column; `None` where the row has no such element or attribute."""


@dataclass(frozen=True)
class Choice:
    """One option of a dropdown."""

    label: str
    value: str
    selected: bool
    disabled: bool


def current() -> Location:
    """The address and the title."""
    location = call(host.current)
    return Location(location.url, location.title)


def content(
    format: Literal["snapshot", "markdown", "text", "html"],
    *,
    within: str | None = None,
    links: bool = False,
    images: bool = False,
) -> str:
    """The page, or the element at `within`. Markdown keeps `links` and `images` on request.

    `html` is the live DOM of one document or element: shadow roots are flattened, elements that
    are not displayed carry `hidden`, and frames are not inlined.
    """
    options = to_json({"links": links, "images": images}) if format == "markdown" else None
    return call(host.content, format, within, options)


def find(target: str, *, within: str | None = None, limit: int | None = None) -> list[Element]:
    """The matches in every granted frame, hidden ones included. It does not wait."""
    return [
        Element(e.ref, e.tag, e.role, e.name, e.text, e.value, dict(e.attributes), e.states, Bounds(**vars(e.bounds)))
        for e in call(host.find, target, within, _count(limit))
    ]


def rows(
    target: str, columns: Sequence[str | tuple[str, str]], *, within: str | None = None, limit: int | None = None
) -> list[Row]:
    """Like `find`, but reads only `columns` from each match: a whole listing in one call.

    A column is a CSS selector, for the text of its first match in the row, or a selector and an
    attribute, as in `("a", "href")`. The selector `""` is the row itself. URLs come back absolute.
    """
    wanted = [host.Column(it, None) if isinstance(it, str) else host.Column(*it) for it in listed(columns, "columns")]
    return [Row(row.ref, row.values) for row in call(host.rows, target, within, wanted, _count(limit))]


def choices(target: str) -> list[Choice]:
    """The options of a native or ARIA dropdown."""
    return [Choice(**vars(choice)) for choice in call(host.choices, target)]


def wait_for(*conditions: str, timeout: float | None = None) -> int:
    """Waits until one of `conditions` holds, and returns its index; or fails after `timeout` seconds.

    A condition is a target (it is visible), `gone:TARGET` or `url:GLOB`.
    """
    return call(host.wait_for, list(conditions), None if timeout is None else _count(timeout * 1000))


def screenshot(*, format: Literal["png", "jpeg"] = "png", target: str | None = None, full_page: bool = False) -> bytes:
    """An image of the viewport, of one element, or of the page from top to bottom."""
    return call(host.capture, format, to_json({"target": target, "full_page": full_page}))


def pdf(
    *,
    landscape: bool = False,
    print_background: bool = True,
    scale: float = 1,
    paper_inches: tuple[float, float] = (8.5, 11),
) -> bytes:
    """The page as a PDF."""
    options = {"landscape": landscape, "print_background": print_background, "scale": scale}
    return call(host.capture, "pdf", to_json(options | {"paper_inches": paper_inches}))


def _count(number: float | None) -> int:
    """A whole number that a `u32` holds. `None` is the most."""
    most = 0x7FFF_FFFF
    return most if number is None else round(min(max(number, 0), most))
