"""A loopback web server for fixture pages, which keeps a log of what it was asked."""

import json
import mimetypes
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

# The request is synchronous, so a note has arrived by the time the handler that made it returns.
PRELUDE = """<!doctype html><meta charset="utf-8"><script>
function note(value) {
  const request = new XMLHttpRequest();
  request.open("POST", "/note", false);
  request.send(JSON.stringify(value ?? null));
}
</script>"""


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    @property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))

    def json(self) -> Any:
        return json.loads(self.body)


@dataclass
class Response:
    """A `body` that is an iterator of bytes is streamed. `delay` is in seconds, before the first byte."""

    body: str | bytes | Iterable[bytes] = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0

    @classmethod
    def json(cls, value: object, **options: Any) -> "Response":
        return cls(json.dumps(value), type="application/json", **options)

    @classmethod
    def redirect(cls, location: str, status: int = 302) -> "Response":
        return cls(status=status, headers={"Location": location})

    @classmethod
    def never(cls) -> "Response":
        """Keeps the request waiting until the server closes."""
        return cls(delay=3600)


Handler = Callable[[Request], Response]


class Server:
    """Serves on a free port under two names: `origin` (127.0.0.1) and `cross_origin` (localhost) are different sites.

    A page made by `page` can call `note(value)`, from any frame, to tell the test what happened; see `notes`.
    """

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.notes: list[Any] = []
        self.closed = threading.Event()
        self._routes: dict[str, Response | Handler] = {"/note": self._take_note}
        self._folders: dict[str, Path] = {}
        self._http = _Listener(self)
        self.port = self._http.server_port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.cross_origin = f"http://localhost:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path: str = "/", *, cross_site: bool = False) -> str:
        return (self.cross_origin if cross_site else self.origin) + path

    def route(self, path: str, answer: Response | Handler, *, cross_site: bool = False) -> str:
        """Answers `path` for any method and under both names. Returns its URL."""
        self._routes[path] = answer
        return self.url(path, cross_site=cross_site)

    def page(self, html: str, path: str | None = None, *, cross_site: bool = False, **options: Any) -> str:
        """Serves `html` after a doctype and the `note` function. `options` are those of `Response`."""
        path = path or f"/page{len(self._routes)}"
        return self.route(path, Response(PRELUDE + html, **options), cross_site=cross_site)

    def folder(self, directory: Path, prefix: str = "/") -> str:
        """Serves the files of `directory` under `prefix`, which ends in a slash."""
        self._folders[prefix] = directory
        return self.url(prefix)

    def hits(self, path: str) -> list[Request]:
        return [request for request in self.requests if request.path == path]

    def close(self) -> None:
        self.closed.set()
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def answer(self, request: Request) -> Response:
        self.requests.append(request)
        if route := self._routes.get(request.path):
            return route if isinstance(route, Response) else route(request)
        for prefix, directory in self._folders.items():
            file = directory / request.path.removeprefix(prefix)
            file = file / "index.html" if file.is_dir() else file
            if request.path.startswith(prefix) and ".." not in Path(request.path).parts and file.is_file():
                return Response(file.read_bytes(), type=mimetypes.guess_type(file)[0] or "application/octet-stream")
        return Response("Not found", status=404)

    def _take_note(self, request: Request) -> Response:
        self.notes.append(request.json())
        return Response()


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, site: Server) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.site = site


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Listener

    def handle(self) -> None:
        # Browsers drop connections at will.
        with suppress(ConnectionError):
            super().handle()

    def respond(self) -> None:
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        response = self.server.site.answer(Request(self.command, unquote(url.path), query, self.headers, body))
        if self.server.site.closed.wait(response.delay):
            self.close_connection = True
            return
        content = response.body.encode() if isinstance(response.body, str) else response.body
        framing = {"Content-Length": str(len(content))} if isinstance(content, bytes) else {"Connection": "close"}
        self.send_response(response.status)
        for name, value in {"Content-Type": response.type, **framing, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.writelines([content] if isinstance(content, bytes) else content)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = respond

    def log_message(self, format: str, *args: Any) -> None:
        """Stays quiet: `Server.requests` is the log."""
