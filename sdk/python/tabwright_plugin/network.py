"""HTTP requests. Any status is a response; only a request that got no answer fails."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from wit_world.imports import network as host

from ._failure import call
from ._lower import encoded
from ._shapes import to_json


class Options(TypedDict, total=False):
    """The parts of a request."""

    method: str
    """GET, or POST when there is a body."""
    headers: Mapping[str, str]
    """`<secret>NAME</secret>` in a value sends that secret, given `secret:NAME`."""
    body: str | bytes
    json: object
    """A JSON body, sent with its content type."""
    timeout: float
    """Give up after these seconds, and not only at the call's own deadline."""
    follow_redirects: bool
    """True by default."""


@dataclass(frozen=True)
class Response:
    """A server's answer."""

    url: str
    """The address that answered, after redirects."""
    status: int
    headers: dict[str, str]
    """With names in lower case, and without `set-cookie`."""
    body: bytes

    @property
    def ok(self) -> bool:
        """Whether the status is 2xx."""
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        """The body as UTF-8."""
        return self.body.decode("utf-8-sig", "replace")

    def json(self) -> Any:
        """The body as JSON."""
        return json.loads(self.body)


def fetch(url: str, **options: Unpack[Options]) -> Response:
    """Sends a request as the logged-in user; the URL may be relative to the current page.

    Needs `fetch` for GET and HEAD, and `fetch-write` for any other method.
    """
    return _exchange(host.fetch, url, options)


def send(url: str, **options: Unpack[Options]) -> Response:
    """Sends a request with no cookies. Needs an `http:PATTERN` that matches the URL."""
    return _exchange(host.send, url, options)


def _exchange(via: Callable[[host.Request, str], host.Response], url: str, options: Options) -> Response:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"a request has no option {min(unknown)!r}")
    headers = {name.lower(): value for name, value in options.get("headers", {}).items()}
    body = options.get("body")
    if "json" in options:
        body = to_json(options["json"])
        headers.setdefault("content-type", "application/json")
    method = options.get("method", "GET" if body is None else "POST")
    request = host.Request(method, url, list(headers.items()), encoded(body or b""))
    timeout_ms = round(options["timeout"] * 1000) if "timeout" in options else None
    how = to_json({"timeout_ms": timeout_ms, "follow_redirects": options.get("follow_redirects")})
    response = call(via, request, how)
    joined: dict[str, str] = {}
    for name, value in response.headers:
        joined[name] = f"{joined[name]}, {value}" if name in joined else value
    return Response(response.url, response.status, joined, response.body)
