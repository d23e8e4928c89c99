"""From a type annotation, its JSON Schema and the way to read such JSON.

Pydantic does this elsewhere, but its native core does not run in a component.
"""

import dataclasses
import enum
import inspect
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from datetime import date, datetime
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

Schema = dict[str, Any]

SCALARS: dict[object, str] = {str: "string", bool: "boolean", int: "integer", float: "number", NoneType: "null"}
REQUIRED: Any = inspect.Parameter.empty
OPTIONAL: Any = object()


@dataclass(frozen=True)
class Shape:
    schema: Schema
    read: Callable[[Any], Any] = lambda value: value


def shape_of(annotation: Any) -> Shape:
    origin, args = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Annotated:
        return _annotated(shape_of(args[0]), args[1:])
    if origin in (Required, NotRequired):
        return shape_of(args[0])
    if hasattr(annotation, "__value__"):  # A `type` alias.
        return shape_of(annotation.__value__)
    if origin in (Any, object):
        return Shape({})
    if origin in SCALARS:
        # JSON Schema counts 2.0 as an integer, and 2 as a number.
        return Shape({"type": SCALARS[origin]}, origin) if origin in (int, float) else Shape({"type": SCALARS[origin]})
    if origin in (date, datetime):
        return Shape({"type": "string", "format": "date" if origin is date else "date-time"}, origin.fromisoformat)
    if origin is Literal:
        return Shape(_one_of(args))
    if origin in (Union, UnionType):
        return _union([shape_of(arg) for arg in args])
    if origin in (list, Sequence, set) or (origin is tuple and args[-1:] == (...,)):
        item, kind = shape_of(args[0] if args else Any), list if origin is Sequence else origin
        return Shape({"type": "array", "items": item.schema}, lambda values: kind(map(item.read, values)))
    if origin is tuple and args:
        return _tuple([shape_of(arg) for arg in args])
    if origin in (dict, Mapping) and args[:1] in ((), (str,)):
        item = shape_of(args[1] if args else Any)
        schema = {"type": "object", "additionalProperties": item.schema}
        return Shape(schema, lambda values: {key: item.read(value) for key, value in values.items()})
    if isinstance(origin, enum.EnumMeta):
        return Shape(_one_of([member.value for member in origin.__members__.values()]), origin)  # type: ignore[var-annotated]
    if is_typeddict(origin):
        keys = {key: REQUIRED if key in origin.__required_keys__ else OPTIONAL for key in origin.__annotations__}
        return _object(origin, keys, get_type_hints(origin, include_extras=True))
    if isinstance(origin, type) and dataclasses.is_dataclass(origin):
        return shape_of_call(origin)
    raise TypeError(f"{annotation!r} has no JSON form; use a scalar, list, dict, Literal, Enum or dataclass")


def shape_of_call(function: Callable[..., Any]) -> Shape:
    """The arguments of a function or a dataclass, as an object. Reading one makes the call."""
    hints = get_type_hints(function, include_extras=True)
    defaults = {name: parameter.default for name, parameter in inspect.signature(function).parameters.items()}
    if untyped := defaults.keys() - hints.keys():
        raise TypeError(f"annotate the parameter {min(untyped)} of {function.__name__}")
    if dataclasses.is_dataclass(function):
        fields = dataclasses.fields(function)
        defaults |= {field.name: OPTIONAL for field in fields if field.default_factory is not dataclasses.MISSING}
    return _object(function, defaults, hints)


def split_docstring(documented: object) -> tuple[str, dict[str, str]]:
    """The description, and the entries of an `Args:` or `Attributes:` section."""
    text = inspect.cleandoc(documented.__doc__ or "")
    summary, *sections = re.split(r"^(Args|Attributes|Returns|Raises):\s*\n", text, flags=re.MULTILINE)
    described: dict[str, str] = {}
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title in ("Args", "Attributes"):
            entries = re.split(r"^(\w+)(?: \(.*?\))?:", inspect.cleandoc("\n" + body), flags=re.MULTILINE)
            described |= {
                name: " ".join(words.split()) for name, words in zip(entries[1::2], entries[2::2], strict=True)
            }
    return " ".join(summary.split()), described


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Set | ValuesView | Iterator):
        return list(value)
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def _object(build: Callable[..., Any], defaults: dict[str, Any], hints: dict[str, Any]) -> Shape:
    try:
        shapes = {name: shape_of(hints[name]) for name in defaults}
    except RecursionError:
        raise TypeError(f"{build.__name__} holds itself, which has no schema here; use dict at that place") from None
    described = split_docstring(build)[1]
    properties, required = {}, []
    omitted: dict[str, None] = {}
    for name, default in defaults.items():
        schema = properties[name] = dict(shapes[name].schema)
        if name in described:
            schema.setdefault("description", described[name])
        if default is REQUIRED and {"type": "null"} in schema.get("anyOf", ()):
            omitted[name] = None  # Models send null for "not given", and the host drops it.
        elif default is REQUIRED:
            required.append(name)
        elif default is not OPTIONAL and default is not None:
            schema["default"] = default
    return Shape(
        {"type": "object", "properties": properties, "required": required, "additionalProperties": False},
        lambda values: build(**omitted | {name: shapes[name].read(value) for name, value in values.items()}),
    )


def _annotated(shape: Shape, notes: Iterable[object]) -> Shape:
    schema = dict(shape.schema)
    for note in notes:
        if isinstance(note, str):
            schema["description"] = note
        elif isinstance(note, dict):
            schema |= note
    return Shape(schema, shape.read)


def _one_of(values: Sequence[object]) -> Schema:
    kinds = {SCALARS[type(value)] for value in values}
    return ({"type": kinds.pop()} if len(kinds) == 1 else {}) | {"enum": list(values)}


def _tuple(shapes: list[Shape]) -> Shape:
    size = {"minItems": len(shapes), "maxItems": len(shapes)}
    return Shape(
        {"type": "array", "prefixItems": [shape.schema for shape in shapes], **size},
        lambda values: tuple(shape.read(value) for shape, value in zip(shapes, values, strict=True)),
    )


def _union(shapes: list[Shape]) -> Shape:
    def read(value: Any) -> Any:
        return next((shape.read(value) for shape in shapes if _fits(shape.schema, value)), value)

    return Shape({"anyOf": [shape.schema for shape in shapes]}, read)


def _fits(schema: Schema, value: Any) -> bool:
    """Which member of a union a valid value belongs to."""
    kind = {**SCALARS, list: "array", dict: "object"}[type(value)]
    if schema.get("type", kind) not in (kind, "number" if kind == "integer" else kind):
        return False
    if "properties" not in schema:
        return "enum" not in schema or value in schema["enum"]
    properties = schema["properties"]
    return set(schema["required"]) <= value.keys() <= properties.keys() and all(
        "enum" not in properties[name] or field in properties[name]["enum"] for name, field in value.items()
    )
