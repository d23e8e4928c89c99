"""A site on 127.0.0.1 that sends its users to an identity provider on localhost."""

import base64
import hmac
import time

import pytest

from tests.support import Response, Server

USER, PASSWORD, SEED = "ops@example.com", "c0rrect h&rse", b"a seed of twenty byt"

NAME = "<label>Email <input name=user type=email></label>"
WORD = "<label>Password <input name=password type=password></label>"
DECOY = "<input type=password aria-hidden=true tabindex=-1 style='position: fixed; left: -999px'>"
CODE = "<label>Code <input name=code inputmode=numeric autocomplete=one-time-code></label>"
BOXES = """<input type=hidden name=code><div oninput="event.target.nextElementSibling?.focus();
  const form = this.closest('form'); form.code.value = [...this.children].map((box) => box.value).join('');
  if (form.code.value.length == 6) form.submit()">{}</div>""".format("<input maxlength=1>" * 6)


def form(fields, button="<button>Continue</button>"):
    return f"<a href=/wrong>Sign in</a><form method=post>{fields}<br>{button}</form>"


FLOWS = {
    "one form, then a code": [form(NAME + WORD), form(CODE)],
    "name first, and a box a digit": [form(NAME + DECOY), form(WORD, ""), form(BOXES, "")],
    "a scripted button, and no code": [form(NAME + WORD, "<div role=button onclick=parentNode.submit()>Log in</div>")],
    "a password field that unfolds": [
        form(
            f"{NAME}<div id=rest hidden>{WORD}</div>",
            "<button onclick='if (rest.hidden) return rest.hidden = false'>Next</button>",
        ),
    ],
    "stay signed in": [form(NAME + WORD), form("Stay signed in?", "<button name=stay>Yes</button><button>No</button>")],
}


def totp(at):
    digest = hmac.digest(SEED, int(at // 30).to_bytes(8), "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"


class World:
    def __init__(self, site, provider):
        self.screens, self.password, self.signed_in, self.posts = [], PASSWORD, False, []
        self.site, self.authorize = site, provider.url("/authorize", cross_site=True)
        self.door = Response.redirect(self.authorize)
        self.inside = "<h1>Inbox</h1><form><input type=email aria-label=Newsletter></form><a href=/out>Sign out</a>"
        site.route("/app", lambda _: Response(self.inside) if self.signed_in else self.door)
        provider.route("/authorize", self.answer)

    def answer(self, request):
        if request.method == "POST":
            sent = request.form
            self.posts.append(sent)
            codes = [None, *(totp(time.time() - age) for age in (0, 30))]
            right = (sent.get("user", USER), sent.get("password", self.password)) == (USER, self.password)
            if not right or sent.get("code") not in codes or "stay" in sent:
                return Response(f"<p role=alert>That is not right.</p>{self.screens[0]}", status=401)
            self.screens.pop(0)
        self.signed_in = not self.screens
        return Response(self.screens[0]) if self.screens else Response.redirect(self.site.url("/app"))


@pytest.fixture(scope="module")
def provider():
    with Server() as server:
        yield server


@pytest.fixture
def world(site, provider):
    return World(site, provider)


@pytest.fixture(scope="module")
def plugin(site, provider, start_plugin):
    origin = provider.cross_origin
    secrets = {"password": (PASSWORD, origin), "bu_2fa_code": (base64.b32encode(SEED).decode(), origin)}
    settings = {"url": site.url("/app"), "sso": origin, "username": USER}
    return start_plugin("plugins/login", settings=settings, secrets=secrets)


@pytest.mark.parametrize("screens", FLOWS.values(), ids=FLOWS)
def test_signs_in(plugin, world, site, screens):
    world.screens = list(screens)
    result = plugin.do("login_sign_in")
    assert world.signed_in
    assert len(world.posts) == len(screens)
    assert result.content == f"Signed in as {USER}, at {site.url('/app')}"
    assert "c0rrect" not in result.text + plugin.stderr


@pytest.mark.parametrize(
    "door",
    [
        NAME + WORD + "<button>Sign in</button><a href={}>Sign in with SSO</a>",
        "<h1>Welcome</h1><a href={}>Log in</a>",
        "<script>setTimeout(() => location = '{}', 700)</script>",
    ],
    ids=["an SSO button beside a local form", "a link", "a late redirect"],
)
def test_finds_the_way_to_the_provider(plugin, world, door):
    world.screens, world.door = [form(NAME + WORD)], Response(door.format(world.authorize))
    plugin.do("login_sign_in")
    assert world.signed_in


@pytest.mark.parametrize(
    ("inside", "said"),
    [
        ("<a href=/out>Log out</a>", "Already signed in"),
        ("<input type=email aria-label=News>", "The site asked for no"),
    ],
)
def test_already_signed_in(plugin, world, inside, said):
    world.signed_in, world.inside = True, inside
    assert plugin.do("login_sign_in").content.startswith(said)


def test_a_wrong_password_is_sent_once(plugin, world):
    world.screens, world.password = [form(NAME + WORD)], "another"
    result = plugin.fails("login_sign_in")
    assert (result["code"], len(world.posts)) == ("rejected", 1)
    assert "That is not right." in result["error"]


def test_an_error_page_is_no_sign_in(plugin, world):
    world.door = Response("Down for repairs", status=503)
    assert "Down for repairs" in plugin.fails("login_sign_in")["error"]


def test_an_unknown_provider_is_never_reached(plugin, world, other_server):
    world.door = Response.redirect(other_server.page(form(NAME + WORD)))
    result = plugin.fails("login_sign_in")
    assert (result["code"], other_server.requests) == ("denied", [])
    assert "setting sso" in result["error"]
