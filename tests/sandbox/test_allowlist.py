"""The session's allowlist covers whatever a page or a plugin can send."""

import socket
import time

import pytest

from tests.sandbox.rig import Probe, write_probe
from tests.support import Host, Response, Server, eventually

WAYS = {
    "image": '<img src="LOOT">',
    "script": '<script src="LOOT"></script>',
    "style": '<link rel="stylesheet" href="LOOT">',
    "frame": '<iframe src="LOOT"></iframe>',
    "fetch": '<script>fetch("LOOT")</script>',
    "redirected fetch": '<script>fetch("/hop")</script>',
    "beacon": '<script>navigator.sendBeacon("LOOT")</script>',
    "event source": '<script>new EventSource("LOOT")</script>',
    "web socket": '<script>new WebSocket("LOOT".replace("http", "ws"))</script>',
    "worker": '<script>new Worker("/worker.js")</script>',
    "shared worker": '<script>new SharedWorker("/worker.js")</script>',
    "service worker": '<script>navigator.serviceWorker.register("/worker.js")</script>',
    "web socket in a worker": '<script>new Worker("/socket.js")</script>',
    "navigation": '<script>location = "LOOT"</script>',
}


@pytest.fixture(scope="module")
def fenced(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    plugin = write_probe(
        home / "wide.wasm", "http:http://127.0.0.1:*", "origin:http://127.0.0.1:*", "fetch", "navigate"
    )
    with (
        Server() as site,
        Server() as friend,
        Host(
            "--allow-origin", site.origin, "--allow-origin", friend.origin, "--plugin", plugin, "--approve", home=home
        ) as host,
    ):
        yield host, site, friend


@pytest.mark.parametrize("way", WAYS)
def test_a_page_reaches_listed_origins_alone(fenced, other_server, way):
    host, site, friend = fenced
    friend.requests.clear()
    for server in (other_server, friend):
        loot = server.url("/loot")
        site.route("/hop", Response.redirect(loot))
        site.route("/worker.js", Response(f"fetch({loot!r})", type="text/javascript"))
        site.route("/socket.js", Response(f"new WebSocket({loot.replace('http', 'ws')!r})", type="text/javascript"))
        host.attempt(
            "navigate", url=site.page(WAYS[way].replace("LOOT", loot).replace("worker.js", f"worker.js?{server.port}"))
        )
        time.sleep(0.2)
    assert eventually(lambda: friend.hits("/loot"))
    assert not other_server.requests


def test_a_page_sends_no_datagram(fenced):
    host, site, _ = fenced
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(1)
        script = f"""call = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{listener.getsockname()[1]}"}}]}});
            call.createDataChannel("x"); call.setLocalDescription()"""
        host.do("navigate", url=site.page(f"<script>{script}</script>"))
        with pytest.raises(TimeoutError):
            listener.recv(1)


def test_navigating_elsewhere_names_the_allowlist(fenced, other_server):
    result = fenced[0].fails("navigate", url=other_server.url("/loot"))
    assert result["code"] == "denied" and "allowlist" in result["error"] and not other_server.requests


def test_it_binds_a_plugin_whatever_its_grant(fenced, other_server):
    host, site, friend = fenced
    host.do("navigate", url=site.page("Here"))
    for call in (["network.send", "GET"], ["network.fetch", "GET"], ["navigation.open"]):
        Probe(host, "wide").is_denied(*call, other_server.url("/loot"))
        Probe(host, "wide").gets(*call, friend.page("Friend"))
    assert not other_server.requests
