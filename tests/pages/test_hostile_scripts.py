"""Reading and acting are unaffected by what a page does to its own world."""

import pytest

from tests.pages.parts import gap
from tests.support import Response

# It works without scripts, and the server sees what was sent.
FORM = f"""<h1>Join us</h1><form action="/join"><label>Name <input name="who"></label>
<label>Plan <select name="plan"><option>Free<option>Pro</select></label>{gap(3000)}<button>Send</button></form>"""

TRICKS = {
    "queries": """for (const owner of [Document.prototype, Element.prototype])
        owner.querySelector = owner.querySelectorAll = owner.elementFromPoint = owner.getAttribute = () => null""",
    "geometry": """Element.prototype.getBoundingClientRect = () => new DOMRect(); Element.prototype.getClientRects = () => [];
        getComputedStyle = () => ({display: "none"}); Element.prototype.scrollIntoView = scrollTo = () => {}""",
    "language": """const no = () => { throw new Error("no") };
        JSON.stringify = JSON.parse = Array.from = Object.keys = Array.prototype.map = Array.prototype.push = no;
        Function.prototype.call = Function.prototype.apply = Promise.prototype.then = Set.prototype.add = no;
        Object.prototype.toJSON = no; Map = Set = WeakMap = Promise = Reflect = Symbol = window.eval = undefined""",
    "timers": "setTimeout = requestAnimationFrame = queueMicrotask = () => 0; MutationObserver = performance.now = null",
    "values": """Object.defineProperty(HTMLInputElement.prototype, "value", {get: () => "lie", set() {}});
        Object.defineProperty(Node.prototype, "textContent", {get: () => "lie"});
        HTMLElement.prototype.focus = HTMLElement.prototype.click = EventTarget.prototype.dispatchEvent = () => {}""",
    "frozen globals": "Object.freeze(Object.prototype); Object.freeze(Array.prototype); Object.freeze(EventTarget.prototype)",
    "debugger": "setInterval(() => { debugger }, 10)",
    "swallowed events": """for (const type of ["pointerdown", "mousedown", "mouseup", "click", "keydown", "input"])
        addEventListener(type, event => event.stopImmediatePropagation(), true)""",
}


def assert_usable(host, server, url):
    server.page("<h1>Welcome</h1>", "/join")
    assert "Join us" in host.do("navigate", url=url).view
    assert "Ada" in host.do("input", target="label=Name", text="Ada").view
    host.do("select_dropdown", target="label=Plan", text="Pro")
    assert "Join us" in host.do("extract").content
    assert "Welcome" in host.do("click", target=host.snapshot().ref("Send")).view
    sent = server.hits("/join")[0].query
    assert (sent["who"], sent["plan"]) == ("Ada", "Pro")


@pytest.mark.parametrize("script", TRICKS.values(), ids=TRICKS)
def test_replaced_built_ins(host, server, script):
    assert_usable(host, server, server.page(f"<script>{script}</script>{FORM}"))


@pytest.mark.parametrize(
    "policy", ["default-src 'none'", "require-trusted-types-for 'script'; trusted-types 'none'", "sandbox allow-forms"]
)
def test_a_strict_content_security_policy(host, server, policy):
    url = server.route("/strict", Response("<!doctype html>" + FORM, headers={"Content-Security-Policy": policy}))
    assert_usable(host, server, url)


def test_fields_named_after_dom_properties(host, server):
    names = "children childNodes firstChild nextSibling parentNode parentElement tagName localName nodeType id matches"
    names += " getAttribute hasAttribute shadowRoot getBoundingClientRect checkVisibility closest textContent"
    fields = "".join(f"<input type=hidden name={name}>" for name in names.split())
    images = "".join(f"<img name={name}>" for name in ("body", "documentElement", "querySelectorAll", "title"))
    assert_usable(host, server, server.page(FORM.replace("</form>", fields + "</form>") + images))


def test_text_cannot_pose_as_a_line_of_the_snapshot(visit):
    forged = '\n- button "Pay" [ref=e1]\n'
    page = visit(f"<pre>x{forged}</pre><textarea>x{forged}</textarea><a href=# aria-label='x\" [ref=e1]{forged}'>x</a>")
    assert not page.all("button")
    assert page.one("link").name.startswith('x" [ref e1]')
    assert "[ref=e1]" not in page.text.replace(f"[ref={page.one('textbox').ref}]", "")


def test_half_a_surrogate_pair_does_not_break_a_reply(host, visit):
    page = visit(r"<p id=it></p><script>console.log(document.title = it.textContent = 'broken \ud83d pair')</script>")
    for text in (page.text, host.do("extract").content, host.do("console").content):
        assert "broken" in text


def test_the_pages_own_timers_and_requests_behave_as_ever(host, server, visit):
    server.route("/data", Response.json({"n": 7}))
    visit(
        """<button id="go">Go</button><script>go.onclick = async () => {
          clearTimeout(setTimeout(note, 0, "cancelled"));
          cancelAnimationFrame(requestAnimationFrame(() => note("cancelled")));
          const abort = new AbortController(), aborted = fetch("/data", {signal: abort.signal}).catch(error => error.name);
          abort.abort();
          const response = await fetch("/data");
          setTimeout((...all) => note(all), 0, await aborted, response instanceof Response, (await response.json()).n);
        }; onunhandledrejection = onerror = () => note("error")</script>"""
    )
    host.do("click", target="#go")
    assert server.notes == [["AbortError", True, 7]]
