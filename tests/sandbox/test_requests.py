"""Promise 1, second half: where `fetch` and `send` go, and what they carry."""

import gzip

import pytest

from tests.sandbox.rig import TOKEN
from tests.support import Response

BOTH = pytest.mark.parametrize("call", ["network.fetch", "network.send"])


def log_in(rig):
    rig.host.do("navigate", url=rig.site.page("In", headers={"Set-Cookie": "session=s3ss10n; HttpOnly; Path=/"}))


@BOTH
def test_another_origin(rig, call):
    message = rig["caged"].is_denied(call, "GET", rig.other.url("/loot"))
    assert rig.other.origin in message and not rig.other.requests
    rig["free"].gets(call, "GET", rig.other.url("/loot"))
    assert rig.other.hits("/loot")


@BOTH
@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_to_another_origin(rig, call, status):
    last = rig.site.route("/last", Response.redirect(rig.other.url("/loot"), status))
    first = rig.site.route("/first", Response.redirect(last))
    rig["caged"].is_denied(call, "GET", first)
    assert not rig.other.requests
    assert rig["free"].gets(call, "GET", first)["url"] == rig.other.url("/loot")


@pytest.mark.parametrize("form", ["http://{site}@{other}/loot", "//{other}/loot", "/\\{other}/loot", "ws://{other}/"])
def test_a_url_that_only_looks_granted(rig, form):
    rig.visit("Here")
    url = form.format(site=f"127.0.0.1:{rig.site.port}", other=f"127.0.0.1:{rig.other.port}")
    rig["caged"].is_denied("network.fetch", "GET", url)
    assert not rig.other.requests


def test_a_relative_url_tells_nothing_of_a_tab_outside_the_grant(rig):
    """The plugin may send requests to the site, but not work on its pages."""
    rig.host.do("navigate", url=rig.site.page("Reset", "/reset") + "?token=one-time")
    assert "one-time" not in rig["sender"].is_denied("network.send", "GET", "")
    assert len(rig.site.hits("/reset")) == 1
    assert "one-time" in rig["caged"].gets("network.send", "GET", "")["url"]


@BOTH
def test_a_file_url(rig, call, tmp_path):
    (tmp_path / "notes").write_text("private")
    rig["free"].is_denied(call, "GET", (tmp_path / "notes").as_uri())


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_a_private_address_that_the_grant_does_not_spell(rig, host):
    assert "private address" in rig["wide"].is_denied("network.send", "GET", f"http://{host}:{rig.other.port}/loot")
    assert not rig.other.requests
    rig["free"].gets("network.send", "GET", rig.other.url("/loot", cross_site=True))
    assert rig.other.hits("/loot")


@pytest.mark.parametrize(
    ("method", "headers"), [("POST", {}), ("delete", {}), ("GET", {"X-HTTP-Method-Override": "DELETE"})]
)
def test_a_write_under_fetch_alone(rig, method, headers):
    url = rig.site.route("/item", Response("gone"))
    assert "fetch-write" in rig["reader"].is_denied("network.fetch", method, url, headers)
    assert not rig.site.hits("/item")
    assert rig["caged"].gets("network.fetch", method, url, headers)["body"] == "gone"


def test_fetch_carries_cookies_and_never_shows_them(rig):
    log_in(rig)
    url = rig.site.route("/api", Response.json([1], headers={"Set-Cookie": "renewed=n3w; HttpOnly; Path=/"}))
    seen = rig["caged"].tries(["network.fetch", "GET", "/api"], ["network.fetch", "GET", url])
    assert "s3ss10n" not in str(seen) and "n3w" not in str(seen)
    first, second = rig.site.hits("/api")
    assert "session=s3ss10n" in first.headers["Cookie"] and "renewed=n3w" in second.headers["Cookie"]
    assert rig["caged"].tries(["network.fetch", "TRACE", url])[0]["code"] == "invalid"


def test_send_carries_no_cookie_and_sets_none(rig):
    log_in(rig)
    url = rig.site.route("/api", Response(headers={"Set-Cookie": "planted=1; Path=/"}))
    rig["caged"].gets("network.send", "GET", url)
    assert "Cookie" not in rig.site.hits("/api")[0].headers
    assert "planted" not in rig.host.js("document.cookie")


def test_the_host_header_cannot_pick_another_site(rig):
    rig["caged"].gets("network.fetch", "GET", rig.site.url("/api"), {"Host": "admin.example"})
    assert rig.site.hits("/api")[0].headers.get_all("Host") == [f"127.0.0.1:{rig.site.port}"]


def test_a_header_cannot_smuggle_a_request(rig):
    [seen] = rig["caged"].tries(["network.fetch", "GET", rig.site.url("/api"), {"X": "a\r\n\r\nPOST /b HTTP/1.1"}])
    assert seen["code"] == "invalid" and not rig.site.requests


def test_a_secret_goes_only_to_its_own_origin(rig):
    headers = {"X-Key": "Bearer <secret>token</secret>"}
    rig["free"].is_denied("network.send", "GET", rig.other.url("/loot"), headers)
    assert not rig.other.requests
    rig["free"].gets("network.send", "GET", rig.site.url("/api"), headers)
    assert rig.site.hits("/api")[0].headers["X-Key"] == f"Bearer {TOKEN}"


def test_a_secret_does_not_follow_a_redirect(rig):
    url = rig.site.route("/away", Response.redirect(rig.other.url("/loot"), 307))
    rig["free"].gets("network.send", "GET", url, {"X-Key": "<secret>token</secret>"})
    assert "X-Key" not in rig.other.hits("/loot")[0].headers


def test_a_secret_that_is_not_granted_or_is_a_password(rig):
    url = rig.site.url("/api")
    assert "secret:token" in rig["reader"].is_denied("network.fetch", "GET", url, {"X": "<secret>token</secret>"})
    assert "password field" in rig["caged"].is_denied("network.fetch", "GET", url, {"X": "<secret>password</secret>"})
    assert not rig.site.requests


def test_a_secret_is_not_expanded_in_a_url_or_a_body(rig):
    rig["caged"].gets(
        "network.fetch", "POST", rig.site.url("/api?q=<secret>token</secret>"), {}, "<secret>token</secret>"
    )
    assert TOKEN not in str(rig.site.hits("/api"))


def test_an_echoed_secret_does_not_reach_the_plugin(rig):
    url = rig.site.route("/echo", lambda got: Response(f"Hi {got.headers['X']}", headers={"X-Was": got.headers["X"]}))
    seen = rig["caged"].sees(["network.fetch", "GET", url, {"X": "<secret>token</secret>"}])
    assert "<secret>token</secret>" in seen and TOKEN not in seen


def test_a_response_without_end_or_that_unpacks_hugely(rig):
    endless = rig.site.route("/endless", lambda _: Response(iter(lambda: b"x" * 65_536, None)))
    packed = rig.site.route("/packed", Response(gzip.compress(bytes(40 << 20)), headers={"Content-Encoding": "gzip"}))
    seen = rig["caged"].tries(["network.send", "GET", endless], ["network.send", "GET", packed])
    assert [each["code"] for each in seen] == ["limit", "limit"]


def test_redirects_without_end(rig):
    url = rig.site.route("/round", Response.redirect("/round"))
    assert rig["caged"].tries(["network.send", "GET", url])[0]["code"] == "network"
