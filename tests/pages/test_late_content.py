"""The result shows what the action caused. Activity that it did not cause does not hold it up."""

from base64 import b64encode
from hashlib import sha1

import pytest

from tests.support import Response

PAGE = """<button id="go">Go</button><p id="out"></p><script>
const show = text => out.textContent = text;
const load = () => fetch("/data").then(response => response.text()).then(show);
const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
</script>"""

HANDLERS = {
    "fetch": "load()",
    "await": "show(await (await fetch('/data')).text())",
    "two fetches in a row": "await fetch('/data'); await load()",
    "xhr": "const r = new XMLHttpRequest; r.open('GET', '/data'); r.onload = () => show(r.response); r.send()",
    "timer": "setTimeout(show, 300, 'Arrived')",
    "timer, then fetch": "setTimeout(load, 500)",
    "fetch, then timer": "await fetch('/data'); await sleep(200); show('Arrived')",
    "animation frames": "requestAnimationFrame(() => requestAnimationFrame(load))",
    "message channel": "const c = new MessageChannel; c.port1.onmessage = load; c.port2.postMessage(0)",
    "slow body": "show(await (await fetch('/drip')).text())",
    "stream reader": "let s = ''; for await (const part of (await fetch('/drip')).body) s += new TextDecoder().decode(part); show(s)",
    "failed request": "try { await (await fetch('/data')).json() } catch { show('Arrived') }",
    "script tag": "document.head.append(Object.assign(document.createElement('script'), {src: '/code.js'}))",
    "dynamic import": "await import('/code.js')",
    "resize observer": "new ResizeObserver(load).observe(go)",
    "fetch, then intersection observer": "await fetch('/data'); new IntersectionObserver(load).observe(go)",
    "route change": "history.pushState(0, '', '/next'); load()",
    "hash change": "onhashchange = load; location.hash = 'next'",
    "going back": "history.pushState(0, '', '/next'); onpopstate = load; history.back()",
    "view transition": "document.startViewTransition(() => show('Arrived'))",
    "end of a transition": "go.ontransitionend = () => show('Arrived'); go.style = 'transition: opacity .2s; opacity: .5'",
    "end of an animation": "go.animate({opacity: .5}, 200).onfinish = load",
    "finished animation": "await go.animate({opacity: .5}, 200).finished; show('Arrived')",
    "database": "const r = indexedDB.open(Math.random()); r.onupgradeneeded = () => r.result.createObjectStore('s'); r.onsuccess = () => r.result.transaction('s').oncomplete = load",
    "database that refuses": "const r = indexedDB.open(Math.random()); r.onupgradeneeded = () => r.transaction.abort(); r.onerror = load",
    "digest": "await crypto.subtle.digest('SHA-256', new Uint8Array(9e6)); load()",
    "cache": "await (await caches.open('c')).match('/data'); load()",
    "lock": "navigator.locks.request('session', load)",
    "posted task": "scheduler.postTask(load, {delay: 100})",
    "stylesheet, then import": "document.head.append(Object.assign(document.createElement('link'), {rel: 'stylesheet', href: '/look.css', onload: () => import('/code.js')}))",
    "navigation": "location = '/landing'",
    "timer, then navigation": "setTimeout(() => location = '/landing', 300)",
    "fetch, then navigation": "await fetch('/data'); location = '/landing'",
}

POLLING = """<p id="clock"></p><style>@keyframes spin { to { rotate: 1turn } } #clock { animation: spin 1s infinite }</style>
<script>
(async () => { for (;;) { await fetch("/poll"); await sleep(20) } })();
(function tick() { clock.style.opacity = .5 + Math.random() / 2; requestAnimationFrame(tick) })();
setInterval(() => clock.dataset.now = Date.now(), 10);
</script>"""


@pytest.fixture(autouse=True)
def backend(server):
    def drip():
        yield b"Arr"
        server.closed.wait(0.2)
        yield b"ived"

    server.route("/data", Response("Arrived", delay=0.15))
    server.route("/drip", lambda _: Response(drip()))
    server.route("/look.css", Response("p {}", type="text/css", delay=0.15))
    server.route("/poll", Response(delay=0.05))
    server.route("/code.js", Response("show('Arrived')", type="text/javascript", delay=0.15))
    server.page("<h1>Arrived</h1>", "/landing", delay=0.15)


@pytest.mark.parametrize("handler", HANDLERS.values(), ids=HANDLERS)
def test_a_click_shows_what_it_caused(host, visit, handler):
    visit(f"{PAGE}<script>go.onclick = async () => {{ {handler} }}</script>")
    assert "Arrived" in host.do("click", target="#go").view


@pytest.mark.parametrize("observer", ["ResizeObserver", "IntersectionObserver"])
def test_a_panel_that_fills_itself_once_it_shows(host, visit, observer):
    visit(f"""{PAGE}<div id="panel" hidden>Empty</div><script>go.onclick = () => panel.hidden = false;
        new {observer}(() => panel.hidden || load()).observe(panel)</script>""")
    assert "Arrived" in host.do("click", target="#go").view


def test_a_new_page_that_imports_its_content(visit):
    assert "Arrived" in visit(f"{PAGE}<script>onload = () => import('/code.js')</script>")


def test_the_answer_of_a_worker(host, server, visit):
    server.route("/worker.js", Response("postMessage(0); onmessage = () => postMessage(1)", type="text/javascript"))
    visit(f"""{PAGE}<script>const worker = new Worker("/worker.js");
        worker.onmessage = ({{data}}) => data ? load() : show("Ready"); go.onclick = () => worker.postMessage(0)</script>""")
    host.do("wait", target="text=Ready")
    assert "Arrived" in host.do("click", target="#go").view


def test_the_answer_of_a_socket(host, server, visit):
    def answer():
        # This server cannot hear the question, so it keeps answering.
        while not server.closed.wait(0.05):
            yield b"\x81\x02ok"

    def accept(request):
        proof = sha1(f"{request.headers['Sec-WebSocket-Key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
        headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Accept": b64encode(proof).decode()}
        return Response(answer(), status=101, headers=headers)

    server.route("/socket", accept)
    visit(f"""{PAGE}<script>const socket = new WebSocket("/socket"); socket.onopen = () => show("Ready");
        go.onclick = () => {{ socket.send("hello"); socket.addEventListener("message", load, {{once: true}}) }}</script>""")
    host.do("wait", target="text=Ready")
    assert "Arrived" in host.do("click", target="#go").view


def test_a_worker_holds_nothing_up(host, server, visit):
    server.route("/worker.js", Response("", type="text/javascript"))
    server.route("/later", Response("Too late", delay=3))
    visit(f"""{PAGE}<script>go.onclick = () => {{
        new Worker("/worker.js"); setTimeout(async () => show(await (await fetch("/later")).text()), 600) }}</script>""")
    assert "Too late" not in host.do("click", target="#go").view


def test_a_new_page_that_fills_what_is_in_view(visit):
    assert "Arrived" in visit(f"{PAGE}<script>new IntersectionObserver(load).observe(go)</script>")


@pytest.mark.parametrize("kind", ["await", "xhr", "timer, then fetch", "message channel"])
def test_a_busy_page_does_not_hide_the_cause(host, visit, kind):
    visit(f"{PAGE}{POLLING}<script>go.onclick = async () => {{ {HANDLERS[kind]} }}</script>")
    assert "Arrived" in host.do("click", target="#go").view


def test_background_work_is_not_waited_for(host, server, visit):
    """The page asks again and again for an answer that takes a second; a click that waited would see one come."""
    server.route("/slow", Response(delay=1))
    visit(
        f"""{PAGE}{POLLING}<script>var answers = 0;
        (async () => {{ for (;;) {{ await fetch("/slow"); answers++ }} }})();
        go.onclick = () => note(answers)</script>"""
    )
    for _ in range(8):
        host.do("click", target="#go")
    assert len(set(server.notes)) < 8


def test_a_long_timer_is_left_to_wait(host, visit):
    visit(f"{PAGE}<script>go.onclick = () => {{ show('Saved'); setTimeout(show, 20000, 'Faded') }}</script>")
    assert "Saved" in host.do("click", target="#go").view


@pytest.mark.parametrize(
    "forever",
    ["setInterval(load, 50)", "(function again() { load().then(again) })()"]
    + ["(function again() { show('Arrived'); requestAnimationFrame(again) })()"],
)
def test_a_click_that_starts_something_endless_returns(host, visit, forever):
    visit(f"{PAGE}<script>go.onclick = () => {{ go.textContent = 'Running'; {forever} }}</script>")
    assert "Running" in host.do("click", target="#go").view


@pytest.mark.parametrize(
    ("event", "action", "params"),
    [
        ("input", "input", {"target": "input", "text": "several keys"}),
        ("change", "select_dropdown", {"target": "select", "text": "Two"}),
        ("keydown", "send_keys", {"keys": "Enter"}),
        ("mouseover", "hover", {"target": "#go"}),
        ("scroll", "scroll", {"pixels": 30}),
    ],
)
def test_every_action_waits_for_a_debounced_request(host, visit, event, action, params):
    visit(
        f"""<body style="height: 3000px; margin-top: 200px">{PAGE}<input><select><option>One<option>Two</select><script>
        let timer; addEventListener("{event}", () => {{ clearTimeout(timer); timer = setTimeout(load, 250) }})</script>"""
    )
    assert "Arrived" in host.do(action, **params).view


@pytest.mark.parametrize(
    "script", ["load()", "onload = load", "addEventListener('DOMContentLoaded', load)", "location.replace('/landing')"]
)
def test_navigating_shows_what_the_page_loads_first(visit, script):
    assert "Arrived" in visit(f"{PAGE}<script>{script}</script>")


def test_a_form_that_posts_and_redirects(host, server, visit):
    server.route("/order", Response(status=303, headers={"Location": "/landing"}, delay=0.15))
    visit("<form method=post action=/order><button>Order</button></form>")
    result = host.do("click", target="text=Order")
    assert (result["url"], len(server.hits("/order"))) == (server.url("/landing"), 1)
    assert "Arrived" in result["snapshot"]


def test_a_link_that_answers_with_no_content(host, server, visit):
    server.route("/nothing", Response(status=204))
    visit("<a href=/nothing>Vote</a>")
    host.do("click", target="text=Vote")
    assert server.hits("/nothing")
    assert "Vote" in host.snapshot()


def test_going_back_within_a_single_page(host, visit):
    visit(f"{PAGE}<script>go.onclick = () => history.pushState(0, '', '/next'); onpopstate = load</script>")
    host.do("click", target="#go")
    assert "Arrived" in host.do("go_back").view


def test_waiting_for_something_to_come_and_go(host, visit):
    visit(
        f"{PAGE}<script>go.onclick = () => {{ setTimeout(show, 900, 'Arrived'); setTimeout(() => go.remove(), 1400) }}</script>"
    )
    host.do("click", target="#go")
    host.do("wait", target="text=Arrived")
    assert host.js("out.textContent") == "Arrived"
    host.do("wait", target="#go", gone=True)
    assert host.js("document.querySelector('#go')") is None
