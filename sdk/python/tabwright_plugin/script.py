"""JavaScript in the page, which is full control of the granted sites. Needs `script`."""

import json
from typing import Any

from wit_world.imports import script as host

from ._failure import call
from ._shapes import to_json


def evaluate(source: str, argument: object = None) -> Any:
    """Calls the function in `source`, such as `(n) => n + 1`, with `argument`, and awaits its result."""
    return json.loads(call(host.evaluate, source, to_json(argument), None))
