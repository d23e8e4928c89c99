"""Readies values for the bindings, which trap, with no traceback, on a wrong type or half a surrogate pair."""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from typing import Any, TypeVar, Union, get_args, get_origin

T = TypeVar("T")


def arguments(function: Callable[..., object], values: Iterable[object]) -> list[Any]:
    """The values for a generated function or record, each checked against its annotation."""
    hints = function.__annotations__.items()
    return [_lower(value, hint, name) for value, (name, hint) in zip(values, hints, strict=False)]


def text(value: str, name: str = "text") -> str:
    if not isinstance(value, str):
        raise _mistyped(value, str, name)
    return value.encode(errors="replace").decode()


def encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else bytes(memoryview(content))


def listed(values: Iterable[T], name: str) -> list[T]:
    """A string is iterable too, and would quietly become its letters."""
    if isinstance(values, str):
        raise _mistyped(values, list, name)
    return list(values)


def _lower(value: Any, hint: Any, name: str) -> object:
    if hint is str:
        return text(value, name)
    kind, args = get_origin(hint) or hint, get_args(hint)
    if kind is Union:
        return None if value is None else _lower(value, args[0], name)
    if not isinstance(value, kind):
        raise _mistyped(value, kind, name)
    if kind is list:
        return [_lower(item, args[0], f"each of {name}") for item in value]
    if kind is tuple:
        return tuple(_lower(item, arg, name) for item, arg in zip(value, args, strict=True))
    return kind(*arguments(kind, vars(value).values())) if isinstance(kind, type) and is_dataclass(kind) else value


def _mistyped(value: object, kind: type, name: str) -> TypeError:
    advice = "; pass its `target`" if hasattr(value, "target") else ""
    return TypeError(f"{name} must be {kind.__name__}, not {type(value).__name__}{advice}")
