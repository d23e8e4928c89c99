import json
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from componentize_py_types import Err

from ._lower import arguments

P = ParamSpec("P")
T = TypeVar("T")


class Failure(Exception):
    """Why a call to the host, or an action, did not happen. Other exceptions get the code `failed`."""

    def __init__(self, code: str, message: str, needs: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        """A stable name for programs, such as `not-found`, `timeout` or `denied`, or one of your own."""
        self.message = message
        """The cause, and what to do next."""
        self.needs = needs
        """For a denial, the permission that would lift it."""


def call(imported: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    try:
        return imported(*arguments(imported, args), **kwargs)
    except Err as error:
        failure = error.value
        raise Failure(failure.code, failure.message, json.loads(failure.extra or "{}").get("needs")) from None
