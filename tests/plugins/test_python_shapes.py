"""How the Python SDK turns annotations into schemas and reads JSON back. This part runs on any Python."""

import enum
import runpy
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest

from tests.support import ROOT

# Not imported, which would leave bytecode in a folder that the binary embeds.
shapes = runpy.run_path(str(ROOT / "sdk/python/tabwright_plugin/_shapes.py"), run_name="shapes")
shape_of, shape_of_call, to_json = shapes["shape_of"], shapes["shape_of_call"], shapes["to_json"]


class Size(enum.Enum):
    SMALL = "s"


class Span(TypedDict):
    start: Annotated[int, "From 0."]
    end: NotRequired[int]


@dataclass
class Line:
    """One line.

    Attributes:
        size: How big,
            roughly: a guess.
    """

    size: Size
    note: str | None
    tags: list[str] = field(default_factory=list)


@dataclass
class Gift:
    to: str


@dataclass
class Tree:
    children: list["Tree"]


@pytest.mark.parametrize(
    ("annotation", "sent", "read"),
    [
        (int, 2.0, 2),
        (float, 2, 2.0),
        (date | None, "2024-05-06", date(2024, 5, 6)),
        (tuple[Size, ...], ["s"], (Size.SMALL,)),
        (tuple[Size, float], ["s", 2], (Size.SMALL, 2.0)),
        (dict[str, Line], {"a": {"size": "s"}}, {"a": Line(Size.SMALL, None)}),
        (list[Line | Gift | str], [{"to": "x"}, "y"], [Gift("x"), "y"]),
        (Literal["all"] | int, 3, 3),
        (Span, {"start": 1}, {"start": 1}),
    ],
)
def test_reading(annotation, sent, read):
    assert repr(shape_of(annotation).read(sent)) == repr(read)


def test_schemas():
    def order(line: Line, span: Span, count: Annotated[int, "How many.", {"minimum": 1}] = 1): ...

    line, span, count = shape_of_call(order).schema["properties"].values()
    assert count == {"type": "integer", "description": "How many.", "minimum": 1, "default": 1}
    assert (line["required"], span["required"]) == (["size"], ["start"])
    assert line["properties"]["size"] == {"type": "string", "enum": ["s"], "description": "How big, roughly: a guess."}
    assert span["properties"]["start"]["description"] == "From 0."
    assert to_json(Line(Size.SMALL, "é")) == '{"size":"s","note":"é","tags":[]}'


def test_what_has_no_schema_is_named():
    with pytest.raises(TypeError, match="annotate the parameter url"):
        shape_of_call(lambda url: None)
    with pytest.raises(TypeError, match="bytes"):
        shape_of(bytes)
    with pytest.raises(TypeError, match="Tree holds itself"):
        shape_of(Tree)
