"""JSON values that outlive the call. Needs `storage`."""

import json
from typing import Any

from wit_world.imports import storage as host

from ._failure import call
from ._shapes import to_json


def keys() -> list[str]:
    """All keys, sorted."""
    return call(host.keys)


def get(key: str, default: object = None) -> Any:
    """The value of a key, or else `default`."""
    stored = call(host.get, key)
    return default if stored is None else json.loads(stored)


def set(key: str, value: object) -> None:
    """Stores a value at once, even if the action fails later."""
    call(host.set, key, to_json(value).encode())


def remove(key: str) -> None:
    """Deletes a key, if there is one."""
    call(host.set, key, None)
