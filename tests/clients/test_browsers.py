"""Browsers that outlive a run: one attached with --cdp-url, and a profile kept by --profile and `login`."""

import json
import socket
import socketserver
import subprocess
import threading
import urllib.request
from contextlib import suppress

import pytest

from tests.mcp.support import OTHER_TOKEN, TOKEN, call, http_server
from tests.support import BINARY, Response, Server, environment, eventually
from tests.support.browser import running_browser


class Running:
    """A user's own browser, with one tab open."""

    def __init__(self, port, site):
        self.port, self.site, self.url = port, site, f"http://127.0.0.1:{port}"

    def get(self, path):
        with urllib.request.urlopen(f"{self.url}/json/{path}") as answer:
            return json.load(answer)

    def tabs(self):
        return [tab["url"] for tab in self.get("list") if tab["type"] == "page"]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Server() as site:
        own = site.page("<title>Mine</title>", "/mine", headers={"Set-Cookie": "user=ann"})
        with running_browser(tmp_path_factory.mktemp("profile"), own) as port:
            eventually(lambda: site.hits("/mine"))
            yield Running(port, site)


def show_cookies(server):
    return server.route("/show", lambda request: Response(f"<p>Cookies: [{request.headers.get('Cookie', '')}]"))


@pytest.mark.parametrize("scheme", ["http", "ws"])
def test_attaching_uses_the_login_and_leaves_the_users_tab(running, start_host, scheme):
    url = running.url if scheme == "http" else running.get("version")["webSocketDebuggerUrl"]
    host = start_host("--cdp-url", url)
    assert "/mine" in host.do("tabs").content
    assert "user=ann" in host.do("navigate", url=show_cookies(running.site)).view
    assert host.close() == 0
    eventually(lambda: running.tabs() == [running.site.url("/mine")])


def test_tokens_on_one_attached_browser_see_nothing_of_its_user(running, home):
    with http_server("--cdp-url", running.url, home=home) as (url, _):
        assert "[]" in call(url, TOKEN, "navigate", url=show_cookies(running.site))
        assert not any(path in call(url, OTHER_TOKEN, "tabs") for path in ["/mine", "/show"])
    eventually(lambda: running.tabs() == [running.site.url("/mine")])


@pytest.mark.parametrize("scheme", ["http", "ws"])
def test_headers_go_with_every_request(running, start_host, scheme):
    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Gate(socketserver.BaseRequestHandler):
        """A browser farm's front door."""

        def handle(self):
            head = self.request.recv(65536)
            if b"x-key: open-sesame" not in head.lower():
                return self.request.sendall(b"HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n")
            let_in.append(head.split()[1])
            with socket.create_connection(("127.0.0.1", running.port)) as browser:
                browser.sendall(head)
                threading.Thread(target=pump, args=(self.request, browser), daemon=True).start()
                return pump(browser, self.request)

    let_in = []
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Gate) as gate:
        gate.daemon_threads = True
        threading.Thread(target=gate.serve_forever, daemon=True).start()
        url = running.url if scheme == "http" else running.get("version")["webSocketDebuggerUrl"]
        url = url.replace(f":{running.port}", f":{gate.server_address[1]}") + "?key=hush"
        refusal = start_host("--cdp-url", url).fails("tabs")["error"]
        assert "401" in refusal and "hush" not in refusal
        assert "/mine" in start_host("--cdp-url", url, "--cdp-header", "X-Key: open-sesame").do("tabs").content
        assert let_in[-1].startswith(b"/devtools/browser/")
        gate.shutdown()


def test_a_profile_keeps_a_login_and_no_profile_keeps_none(start_host, server, tmp_path):
    with start_host("--profile", tmp_path / "kept") as host:
        host.do("navigate", url=server.page("In", headers={"Set-Cookie": "user=ann; Max-Age=3600"}))
        host.do("navigate", url=server.page("Second", "/second"), new_tab=True)
        assert "profile" in start_host("--profile", tmp_path / "kept").fails("snapshot")["error"]
    assert "[user=ann]" in start_host("--profile", tmp_path / "kept").do("navigate", url=show_cookies(server)).view
    assert len(server.hits("/second")) == 1
    assert "[]" in start_host().do("navigate", url=show_cookies(server)).view


@pytest.mark.parametrize("ending", ["enter", "window"])
def test_login_keeps_even_a_session_cookie(home, start_host, server, tmp_path, ending):
    page, profile = server.page("In", "/in", headers={"Set-Cookie": "user=ann"}), tmp_path / "kept"
    # A real window, drawn on no screen, with a port through which to close it as the user would.
    switches = ["--browser-arg=--ozone-platform=headless", "--browser-arg=--remote-debugging-port=0"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [BINARY, "login", page, "--profile", profile, *switches]
    with subprocess.Popen(command, env=environment(home), text=True, **pipes) as login:
        try:
            assert "close the window" in login.stderr.readline()
            if ending == "window":
                window = Running(int((profile / "DevToolsActivePort").read_text().split()[0]), server)
                [tab] = [tab["id"] for tab in window.get("list") if tab["type"] == "page"]
                urllib.request.urlopen(f"{window.url}/json/close/{tab}").close()
            said, _ = login.communicate("\n" if ending == "enter" else "", timeout=60)
        finally:
            login.kill()
    assert login.returncode == 0 and f"--profile {profile}" in said
    assert "[user=ann]" in start_host("--profile", profile).do("navigate", url=show_cookies(server)).view
    assert len(server.hits("/in")) == 1
