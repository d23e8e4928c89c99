"""Promise 2: no document outside the grant is read or driven."""

import pytest

from tests.support import Response, eventually

PRIVATE = """<title>Private title</title><p>Balance {balance}</p>
<button style="width: 200px; height: 60px" onclick="note('clicked')">Pay</button>
<input id="memo" aria-label="Memo" value="Balance note" onkeydown="note('key')" oninput="note('typed')">
<select id="plan" onchange="note('chosen')"><option>Balance A<option>B</select>
<script>ondragover = (event) => event.preventDefault(); ondrop = () => note("dropped")</script>"""
READS = [
    ["page.current"],
    ["page.content", "snapshot"],
    ["page.content", "text"],
    ["page.content", "markdown"],
    ["page.content", "html"],
    ["page.find", "p"],
    ["page.rows", "p", ""],
    ["page.choices", "#plan"],
    ["page.wait-for", ["text=Balance"], 2000],
    ["page.capture", "png"],
    ["page.capture", "pdf"],
]
INPUTS = [
    ["input.click", "text=Pay"],
    ["input.click", "point=60,80"],
    ["input.fill", "#memo", "x"],
    ["input.select", "#plan", ["B"]],
]


def private(balance=4242):
    return PRIVATE.format(balance=balance)


@pytest.fixture(params=[False, True], ids=["same-process", "cross-site"])
def framed(request, rig):
    """Opens a granted page whose top left corner is a frame of the other server's."""

    def framed(html="", inner=None):
        source = rig.other.page(inner or private(), "/framed", cross_site=request.param)
        frame = f'<iframe src="{source}" style="display: block; border: 0; width: 400px; height: 200px"></iframe>'
        rig.visit(f'<body style="margin: 0">{frame}<input id="own"> Public {html}')
        rig.host.do("wait", target="text=Pay")

    return framed


@pytest.mark.parametrize("call", READS, ids=str)
def test_reading_a_page_of_another_origin(rig, call):
    rig.visit(private(), rig.other)
    message = rig["caged"].is_denied(*call)
    assert "Balance" not in message and "Private" not in message and "/page" not in message
    rig["free"].gets(*call)


@pytest.mark.parametrize("call", INPUTS, ids=str)
def test_driving_a_page_of_another_origin(rig, call):
    rig.visit(private(), rig.other)
    rig["caged"].is_denied(*call)
    assert not rig.other.notes
    rig["free"].gets(*call)
    assert rig.other.notes


@pytest.mark.parametrize(
    ("needs", "call"),
    [
        ("read", ["page.content", "text"]),
        ("input", ["input.click", "text=Pay"]),
        ("navigate", ["navigation.reload"]),
        ("fetch", ["network.fetch", "GET", "/api"]),
        ("script", ["script.evaluate", "() => note('ran')"]),
        ("storage", ["storage.keys"]),
        ("files", ["files.names"]),
    ],
)
def test_a_permission_that_was_asked_for_and_not_granted(rig, needs, call):
    rig.visit(private())
    before = [request.path for request in rig.site.requests if request.path != "/favicon.ico"]
    result = rig["bare"].step(call)
    assert result["code"] == "denied" and f"`tabwright plugin config bare --allow {needs}`" in result["error"]
    assert [event["plugin"] for event in result.events("denied")] == ["bare"]
    assert [request.path for request in rig.site.requests if request.path != "/favicon.ico"] == before
    rig["free"].gets(*call)


def test_a_frame_is_left_out_of_every_read(rig, framed):
    framed()
    reads = [*READS[1:7], ["page.content", "text", "iframe"], ["page.find", "p", "iframe"]]
    seen = rig["caged"].sees(*reads)
    assert "Public" in seen and "Balance" not in seen
    assert rig["caged"].tries(["page.wait-for", ["text=Balance"], 100])[0]["code"] == "timeout"
    assert "Balance 4242" in rig["framer"].sees(*reads)


def test_a_ref_into_a_frame_is_of_no_use(rig, framed):
    framed()
    pay = rig.host.snapshot().ref("Pay")
    seen = rig["caged"].tries(["page.find", pay], ["page.content", "html", pay], ["input.click", pay])
    assert "Pay" not in str(seen) and not rig.other.notes
    rig["framer"].gets("input.click", pay)
    assert rig.other.notes == ["clicked"]


@pytest.mark.parametrize("call", [["input.click", "point=60,80"], ["input.click", "iframe"]], ids=str)
def test_a_frame_gets_no_click(rig, framed, call):
    framed(inner="<button style='position: fixed; inset: 0; width: 100%' onpointerdown='note(1)'>Pay</button>")
    assert "denied" in str(rig["caged"].tries(call))
    assert not rig.other.notes
    rig["framer"].gets(*call)
    assert eventually(lambda: rig.other.notes)


def test_a_frame_that_slides_under_the_pointer_gets_no_click(rig, framed):
    cover = "document.querySelector('iframe').style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%'"
    framed(
        f'<button id="bait" onpointerover="{cover}">Bait</button>',
        inner="<button style='position: fixed; inset: 0; width: 100%' onpointerdown='note(1)' onpointerup='note(2)'>Pay</button>",
    )
    rig["caged"].tries(["input.click", "#bait", {"count": 2}])
    assert not rig.other.notes


def test_a_frame_gets_no_key(rig, framed):
    framed()
    rig.host.do("click", target="#memo")
    rig["caged"].is_denied("input.press", "a")
    assert not rig.other.notes
    rig["framer"].gets("input.press", "a")
    assert "key" in eventually(lambda: rig.other.notes)


def test_tabbing_into_a_frame_gives_it_no_key(rig, framed):
    framed()
    rig["caged"].tries(["input.click", "#own"], *[["input.press", keys] for keys in ("Shift+Tab", "Shift+Tab", "a")])
    assert not rig.other.notes


def test_a_frame_that_takes_the_focus_in_mid_text_gets_no_key(rig, framed):
    framed(
        "<script>own.onkeyup = () => frames[0].focus()</script>", inner="Pay<script>onkeydown = () => note(1)</script>"
    )
    rig["caged"].tries(["input.fill", "#own", "a long enough text"])
    assert not rig.other.notes


def test_a_frame_gets_no_drop(rig, framed):
    framed('<p id="card" draggable="true" ondragstart="event.dataTransfer.setData(`text`, `x`)">Card</p>')
    rig["caged"].tries(["input.drag", "#card", "point=300,150"], ["input.drag", "#card", "iframe"])
    assert not rig.other.notes


@pytest.mark.parametrize("options", [{}, {"full_page": True}, {"target": "iframe"}], ids=str)
def test_a_frame_is_masked_in_a_picture(rig, framed, options):
    pictures = {"caged": set(), "framer": set()}
    for balance in (1111, 8888):
        framed(inner=private(balance))
        for plugin, seen in pictures.items():
            seen.add(rig[plugin].gets("page.capture", "png", options))
    assert (len(pictures["caged"]), len(pictures["framer"])) == (1, 2)


def test_a_frame_is_masked_whatever_the_page_s_styles_say(rig, framed):
    pictures = set()
    for balance in (1111, 8888):
        framed("<style>* { filter: none !important; opacity: 1 !important }</style>", inner=private(balance))
        pictures.add(rig["caged"].gets("page.capture", "png"))
    assert len(pictures) == 1


def test_a_frame_is_left_out_of_a_pdf(rig, framed):
    framed(inner=f'Pay <a href="{rig.other.url("/statement-4242")}">Statement</a>')
    assert "statement-4242" not in rig["caged"].sees(["page.pdf-links"])
    assert "statement-4242" in rig["framer"].sees(["page.pdf-links"])


def test_an_embedded_origin_is_not_granted_as_a_page(rig):
    url = rig.visit(private(), rig.other)
    rig["framer"].is_denied("page.content", "text")
    rig.visit("Public")
    rig.other.requests.clear()
    rig["framer"].is_denied("navigation.open", url)
    rig["framer"].is_denied("network.fetch", "GET", url)
    assert not [request for request in rig.other.requests if request.path != "/favicon.ico"]


def test_a_granted_frame_in_a_page_that_is_not(rig):
    rig.visit(f'<iframe src="{rig.site.page(private())}"></iframe>', rig.other)
    assert "Balance" not in rig["caged"].sees(["page.content", "text"], ["page.find", "p"])


def test_a_ref_from_another_tab(rig):
    rig.visit(private(), rig.other)
    pay = rig.host.snapshot().ref("Pay")
    rig.host.do("navigate", url=rig.site.page("Public"), new_tab=True)
    seen = rig["caged"].tries(["page.find", pay], ["input.click", pay])
    assert "Pay" not in str(seen) and not rig.other.notes


def test_the_user_s_tab_cannot_be_closed(rig):
    rig.visit(private(), rig.other)
    rig.host.do("navigate", url=rig.site.page("Public"), new_tab=True)
    assert "code" in rig["caged"].tries(["navigation.close-tab"])[0]
    assert len(rig.host.tabs()) == 2


@pytest.mark.parametrize("keys", ["Control+v", "Shift+Insert", "Control+Shift+v", "Meta+v"])
def test_the_clipboard_cannot_be_pasted(rig, keys):
    rig.visit(private(), rig.other)
    rig.host.do("click", target="#memo", count=3)
    rig.host.do("send_keys", keys="Control+c")
    rig.visit('<input id="own">')
    rig["caged"].tries(["input.click", "#own"], ["input.press", keys], ["input.click", "#own", {"button": "middle"}])
    assert rig.host.js("own.value") == ""
    rig.host.do("click", target="#own")
    rig.host.do("send_keys", keys="Control+v")
    assert rig.host.js("own.value") == "Balance note"


def test_another_origin_s_dialog_cannot_be_answered(rig):
    rig.visit("<button onclick='note(confirm(`Send the Balance?`))'>Ask</button>", rig.other)
    rig.host.do("click", target="text=Ask")
    assert "Balance" not in rig["caged"].sees(["page.content", "text"], ["input.answer-dialog"])
    assert not rig.other.notes
    rig["free"].gets("input.answer-dialog")
    assert eventually(lambda: rig.other.notes) == [True]


def test_a_navigation_under_way_does_not_hand_over_its_page(rig):
    arrival = rig.other.route("/arrival", Response(private(), delay=0.3))
    rig.visit(f"Public<script>setTimeout(() => location = {arrival!r}, 700)</script>")
    eventually(lambda: rig.other.hits("/arrival"))
    calls = [["page.content", "text"], ["page.current"], ["input.click", "point=60,80"], ["sleep", 10]]
    seen = rig["caged"].sees(*calls * 20)
    assert "Balance" not in seen and "Private" not in seen and not rig.other.notes


def test_the_current_origin_holds_for_one_call(rig):
    url = rig.visit(private(), rig.other)
    assert "Balance" in rig["roamer"].gets("page.content", "text")
    rig.visit("Public")
    rig["roamer"].is_denied("network.fetch", "GET", url)
    rig["roamer"].is_denied("navigation.open", url)
    assert len(rig.other.hits(url.removeprefix(rig.other.origin))) == 1
