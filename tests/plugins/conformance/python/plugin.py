"""The conformance plugin. Its twins in the other languages do exactly the same."""

from dataclasses import dataclass
from typing import Literal

from tabwright_plugin import Failure, Outcome, Plugin, context, files, input, navigation, network, page, script, storage


@dataclass
class Settings:
    site: str
    greeting: str


plugin = Plugin(
    "conformance",
    version="1.2.3",
    description="Goes through every interface.",
    permissions=[
        *["origin:{settings.site}", "http:{settings.site}", "secret:token"],
        *["read", "input", "navigate", "fetch", "fetch-write", "script", "storage", "files"],
    ],
    settings=Settings,
)


@plugin.action(read_only=True)
def echo(text: str, times: int = 2, note: str | None = None) -> list[object]:
    """Returns its parameters.

    Args:
        text: Any text.
    """
    print("echoing", text, end="")
    return [text, times, note]


@plugin.action(domains=["{settings.site}"], start_url="{settings.site}/start", terminates_sequence=True)
def outcome() -> Outcome:
    """Fills every field."""
    files.write("report.txt", "done")
    return Outcome(page.current().title, True, "remembered", ["report.txt"], {"n": 1}, {"by": "plugin"})


@plugin.action
def fail(how: Literal["own", "native", "host", "caught"]) -> list[object]:
    """Fails."""
    if how == "own":
        raise Failure("sold-out", "none left")
    if how == "native":
        raise ValueError("out of order")
    try:
        network.send("http://localhost:1/")
    except Failure as failure:
        if how == "host":
            raise
        return [failure.code, failure.needs]
    return []


@plugin.action(timeout_ms=60_000)
def facts() -> list[object]:
    """Uses context."""
    import time
    from statistics import mean  # Nothing else imports it, and it must still be in the component.

    context.progress("halfway", mean([0, 1]))
    before = context.time_left()
    time.sleep(0.02)
    return [context.settings(Settings).greeting, 30 < context.time_left() < before]


@plugin.action
def read() -> list[object]:
    """Uses page."""
    [box] = page.find("input", within="#box", limit=1)
    return [
        page.current().title,
        page.content("text", within="h1"),
        page.content("markdown", within="#prose", links=True),
        [box.tag, box.role, box.name, box.value, box.attributes["id"], "visible" in box.states, box.bounds.width],
        [row.values for row in page.rows("li", ["b", ("a", "href")])],
        [[choice.label, choice.value, choice.selected] for choice in page.choices("select")],
        page.wait_for("#absent", "h1", timeout=5),
        page.screenshot(target="h1")[1:4].decode(),
        page.pdf(landscape=True)[1:4].decode(),
    ]


@plugin.action
def act() -> list[object]:
    """Uses input."""
    input.click("#twice", count=2, modifiers=["Shift"])
    input.hover("#hover")
    input.fill("#name", " Zoë", clear=False)
    input.press("End")
    input.select("select", "Large")
    input.set_checked("#agree")
    input.drag("#from", "#to")
    files.write("cv.txt", "hire me")
    input.upload("#file", "cv.txt")
    dialog = input.click("#ask").dialog
    input.answer_dialog(True, "blue")
    downloads = input.click("#save").downloads
    scrolled = input.scroll(y=50, within="#pane")
    input.scroll_to("#end")
    return [dialog, files.read(downloads[0]).decode(), scrolled.moved, scrolled.above]


@plugin.action
def travel() -> list[object]:
    """Uses navigation."""
    opened = navigation.open("/start")
    return [
        [opened.url, opened.navigated, opened.status],
        navigation.back().url,
        navigation.forward().url,
        navigation.reload().url,
        navigation.open("/", new_tab=True).url,
        navigation.close_tab().url,
    ]


@plugin.action
def request() -> list[object]:
    """Uses network."""
    posted = network.fetch("/echo", method="PUT", headers={"x-token": "<secret>token</secret>"}, body="dätä")
    site = context.settings(Settings).site
    sent = network.send(f"{site}/moved", timeout=20)
    held = network.send(f"{site}/moved", follow_redirects=False)
    return [posted.status, posted.headers["x-method"], posted.text, sent.url, held.status]


@plugin.action
def evaluate() -> list[object]:
    """Uses script."""
    return [script.evaluate("async ({n}) => [n + 1, document.title]", {"n": 41})]


@plugin.action
def store() -> list[object]:
    """Uses storage."""
    calls = storage.get("calls", 0) + 1
    storage.set("calls", calls)
    storage.set("scrap", True)
    keys = storage.keys()
    storage.remove("scrap")
    return [calls, keys, storage.get("scrap")]


@plugin.action
def keep() -> list[object]:
    """Uses files."""
    files.write("bytes.bin", b"\x00\xff")
    files.append("bytes.bin", b"\x07")
    content, listed = files.read("bytes.bin"), "bytes.bin" in files.names()
    files.remove("bytes.bin")
    return [list(content), listed, "bytes.bin" in files.names()]


@plugin.action(read_only=True)
def bulk() -> list[object]:
    """Takes in far more than its initial memory."""
    for _ in range(3):
        rows = page.rows("li", ["b", ""])
    return [len(rows), rows[-1].values[0]]
