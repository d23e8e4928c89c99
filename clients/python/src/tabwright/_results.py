"""What comes back from the host."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NotRequired, Self, TypedDict


@dataclass(frozen=True)
class Result:
    """What one action did, and what changed on the page."""

    action: str = ""
    extracted_content: str | None = None
    long_term_memory: str | None = None
    include_extracted_content_only_once: bool = False
    error: str | None = None
    code: str | None = None
    attachments: list[str] = field(default_factory=list)
    images: list[dict[str, Any]] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    data: Any = None
    is_done: bool = False
    success: bool | None = None
    url: str | None = None
    title: str | None = None
    tab: str | None = None
    snapshot: str | None = None
    diff: str | None = None
    unchanged: bool = False
    unobserved: str | None = None
    events: list[dict[str, Any]] = field(default_factory=list)
    page_actions: list[dict[str, Any]] = field(default_factory=list)
    raw: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The host's JSON, as it came."""

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Self:
        return cls(**{known.name: raw[known.name] for known in fields(cls) if known.name in raw}, raw=raw)

    @property
    def ok(self) -> bool:
        return self.error is None


class Reply(TypedDict):
    """The answer to a step in CAMEL's form."""

    success: bool
    message: str
    details: dict[str, Any]
    snapshot: NotRequired[str]
    diff: NotRequired[str]


class TabwrightError(Exception):
    """The base of this package's errors."""


class HostError(TabwrightError):
    """The `tabwright` program is missing, refused its options or has ended."""


class ActionError(TabwrightError):
    """An action failed. The browser and its tabs are still there."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result
        self.code = result.code

    def __str__(self) -> str:
        return f"{self.result.error} [{self.code}]"
