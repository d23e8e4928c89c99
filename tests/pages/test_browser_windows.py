"""What makes the browser itself open a window, a menu or a prompt must not take the input that follows."""

import pytest

from tests.pages.parts import button
from tests.support import Response

OPENERS = {
    "mail link": "<a id=it href='mailto:someone@example.com'>Write</a>",
    "app link": "<a id=it href='someapp://open'>Open</a>",
    "print": "<button id=it onclick='print()'>Print</button>",
    "select": "<select id=it><option>One<option>Two</select>",
    "date picker": "<input id=it type=date onclick='showPicker()'>",
    "colour picker": "<input id=it type=color>",
    "permission": "<button id=it onclick='navigator.geolocation.getCurrentPosition(() => {})'>Locate</button>",
    "full screen": "<button id=it onclick='document.documentElement.requestFullscreen()'>Fill</button>",
    "no content": "<a id=it href='/empty'>Like</a>",
}
AFTERWARDS = button("Next") + "<input id=field onkeydown='note(event.key)'>"


def assert_takes_input(host, server):
    host.do("click", target="text=Next")
    host.do("input", target="#field", text="a")
    assert server.notes == ["Next", "a"]


@pytest.mark.parametrize("opener", OPENERS.values(), ids=OPENERS)
def test_after_a_click(host, server, visit, opener):
    server.route("/empty", Response("", status=204))
    visit(opener + AFTERWARDS)
    host.do("click", target="#it")
    assert_takes_input(host, server)


def test_a_link_to_another_program_is_named(host, visit):
    visit(OPENERS["mail link"])
    assert "mailto:someone@example.com" in host.do("click", target="#it").content


def test_after_a_right_click(host, server, visit):
    visit("<p>Words</p>" + AFTERWARDS)
    host.do("click", target="p", button="right")
    assert_takes_input(host, server)


def test_after_a_login(host, server, visit):
    server.page(AFTERWARDS, "/in")
    visit("<form action=/in method=post><input name=user><input name=pass type=password><button>In</button></form>")
    host.do("input", target="[name=user]", text="ada")
    host.do("input", target="[name=pass]", text="password", submit=True)
    assert_takes_input(host, server)


def test_a_server_that_asks_for_a_password(host, server, visit):
    url = server.route("/private", Response("No entry", status=401, headers={"WWW-Authenticate": "Basic realm=x"}))
    assert "401" in host.attempt("navigate", url=url).text
    visit(AFTERWARDS)
    assert_takes_input(host, server)


def test_the_browsers_own_objection_to_a_form_is_shown(host, visit):
    visit("<form><input aria-label=Mail type=email value=ada><button>Send</button></form>")
    assert "@" in host.do("click", target="text=Send").view
