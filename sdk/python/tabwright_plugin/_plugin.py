import dataclasses
import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints, is_typeddict, overload

from wit_world.exports import actions as wit

from ._failure import Failure
from ._lower import listed, text
from ._shapes import shape_of, shape_of_call, split_docstring, to_json

F = TypeVar("F", bound=Callable[..., object])


@dataclass
class Outcome:
    """The result of an action, in full."""

    content: str | None = None
    """Text for the model."""
    content_once: bool = False
    """Whether the model sees `content` for one step only, which suits long text."""
    long_term_memory: str | None = None
    """What the model's history keeps in place of `content`."""
    attachments: Sequence[str] = ()
    """Files to hand to the caller, by their names in `files`."""
    data: object = None
    """The result for programs."""
    metadata: dict[str, object] | None = None
    """Facts about the run, which the model is not shown."""


class Plugin:
    """A plugin's manifest and actions. Assign it to `plugin` in plugin.py."""

    def __init__(
        self,
        name: str,
        *,
        version: str = "0.1.0",
        description: str = "",
        permissions: Sequence[str] = (),
        settings: type | None = None,
    ) -> None:
        """`settings` is the dataclass that `context.settings` reads."""
        extra = to_json({"settings_schema": settings and shape_of(settings).schema})
        self._manifest = wit.Manifest(name, version, description, listed(permissions, "permissions"), [], extra)
        self._actions: dict[str, Callable[[object], object]] = {}

    @overload
    def action(self, function: F, /) -> F: ...

    @overload
    def action(
        self,
        /,
        *,
        name: str | None = None,
        read_only: bool = False,
        terminates_sequence: bool = False,
        domains: Sequence[str] = (),
        start_url: str | None = None,
        timeout_ms: int | None = None,
    ) -> Callable[[F], F]: ...

    def action(
        self,
        function: F | None = None,
        /,
        *,
        name: str | None = None,
        read_only: bool = False,
        terminates_sequence: bool = False,
        domains: Sequence[str] = (),
        start_url: str | None = None,
        timeout_ms: int | None = None,
    ) -> F | Callable[[F], F]:
        """Makes a function an action. Its docstring is the description, its annotations the schema.

        Describe a parameter under `Args:`, or as `Annotated[int, "How many.", {"minimum": 1}]`.
        Return text, any JSON value, an `Outcome` or nothing; a dataclass gives an output schema.

        Args:
            name: In place of the function's.
            read_only: It leaves the page as it is.
            terminates_sequence: Later steps of the same list are skipped.
            domains: It is offered on these origins only.
            start_url: Opened first when the page is outside `domains`.
            timeout_ms: The time that it asks for.
        """

        def declare(function: F) -> F:
            action = name or function.__name__
            description = split_docstring(function)[0]
            if not description:
                raise TypeError(f"give {action} a docstring: models choose actions by it")
            if inspect.iscoroutinefunction(function):
                raise TypeError(f"remove `async` from {action}: calls to the host return when they are done")
            params = shape_of_call(function)
            extra = {
                "read_only": read_only,
                "terminates_sequence": terminates_sequence,
                "start_url": start_url,
                "timeout_ms": timeout_ms,
                "output_schema": _output_schema(get_type_hints(function).get("return")),
            }
            spec = wit.ActionSpec(
                action, description, to_json(params.schema), listed(domains, "domains"), to_json(extra)
            )
            self._manifest.actions.append(spec)
            self._actions[action] = params.read
            return function

        return declare(function) if function else declare

    def _run(self, action: str, params: str) -> wit.Outcome:
        if action not in self._actions:
            raise Failure("unknown-action", f"no action is named {action}")
        match self._actions[action](json.loads(params)):
            case Outcome() as outcome:
                pass
            case str() | None as content:
                outcome = Outcome(content)
            case data:
                outcome = Outcome(to_json(data), data=data)
        extra = None
        if outcome.data is not None or outcome.metadata is not None:
            extra = to_json({"data": outcome.data, "metadata": outcome.metadata})
        return wit.Outcome(
            None if outcome.content is None else text(outcome.content, "content"),
            bool(outcome.content_once),
            None if outcome.long_term_memory is None else text(outcome.long_term_memory, "long_term_memory"),
            [text(name, "an attachment") for name in listed(outcome.attachments, "attachments")],
            extra and text(extra),
        )


def _output_schema(returned: Any) -> object:
    structured = returned is not Outcome and (dataclasses.is_dataclass(returned) or is_typeddict(returned))
    return shape_of(returned).schema if structured else None
