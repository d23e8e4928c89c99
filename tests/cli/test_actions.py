"""`tabwright actions`, and the built-ins that no kind of page test covers."""

import base64
import json
from pathlib import Path

import pytest

from tests.support import Response


def test_every_view_lists_the_same_actions_without_a_browser(cli):
    env = {"TABWRIGHT_BROWSER": "/no/such/browser"}
    names = [line.split(":")[0] for line in cli("actions", env=env).stdout.splitlines()]
    assert {"navigate", "click", "write_file", "done"} < set(names) and "evaluate" not in names
    for form in ("json-schema", "openai", "anthropic", "gemini"):
        tools = json.loads(cli("actions", "--format", form, env=env).stdout)
        assert [tool.get("function", tool)["name"] for tool in tools] == names
    output = json.loads(cli("actions", "--output", env=env).stdout)
    assert len(output["properties"]["actions"]["items"]["anyOf"]) == len(names)
    assert cli("actions", "--url", "https://shop.test/").stdout == ""
    for flag in ("--url", "--cdp-url", "--model-url"):
        short = cli("actions", flag, "localhost:9222")
        assert short.returncode == 2 and "write the whole URL" in short.stderr


def test_actions_that_are_off_do_not_run(start_host):
    host = start_host("--exclude", "write_file")
    assert "--enable evaluate" in host.fails("evaluate", code="1")["error"]
    assert "excluded" in host.fails("write_file", file_name="a.md", content="")["error"]


def test_history(host, server):
    first, second = server.page("First"), server.page("Second")
    host.do("navigate", url=first)
    host.do("navigate", url=second)
    assert [host.do(action)["url"] for action in ("go_back", "go_forward")] == [first, second]
    host.fails("go_forward")
    assert "Second" in host.do("reload").view


def test_a_page_with_an_error_status_says_so(host, server):
    result = host.do("navigate", url=server.route("/gone", Response("No such shelf", status=404)))
    assert "404" in result.content and "No such shelf" in result.view


def test_browser_use_spellings(host, server, visit):
    page = visit("<input aria-label=Name oninput='window.typed = value'><button onclick='note(typed)'>Go</button>")
    name, go = (int(page.ref(label)[1:]) for label in ("Name", "Go"))
    assert "Ada" not in host.do("input", index=name, text="Ada", clear="true").content
    host.send({"click": {"index": str(go), "coordinate_x": None, "coordinate_y": None}, "input": None})
    assert server.notes == ["Ada"]


def test_wait_for_an_element_to_come_and_go(host, visit):
    visit("<p id=old>Old</p><script>later = () => setTimeout(() => old.outerHTML = '<p id=new>New</p>', 900)</script>")
    assert host.fails("wait", target="#new", seconds=0.2)["code"] == "timeout"
    host.js("later()")
    host.do("wait", target="#old", gone=True)
    assert host.js("document.body.innerText") == "New"


def test_fill_form_says_where_it_stopped(host, visit):
    visit("<input id=a><input id=b disabled><input id=c>")
    result = host.fails("fill_form", fields=[{"target": f"#{name}", "value": 7} for name in "abc"])
    assert result["code"] == "disabled" and "field 2 of 3" in result["error"]
    assert host.js("[a.value, c.value]") == ["7", ""]


def test_find_text_takes_the_first_of_several_and_text_in_quotes(host, visit):
    visit("<div style='height: 3000px'></div><p id=it>He said 'tea' twice<div style='height: 3000px'></div>'tea'.")
    host.do("find_text", text="'tea'")
    assert 0 < host.js("it.getBoundingClientRect().y / innerHeight") < 1
    assert host.do("scroll", pages=1e300)["metadata"]["below"] == 0


def test_search_page(host, visit):
    visit("<p>Größe: 4.5 cm</p><p id=more>GRÖßE: 405 mm</p>")

    def total(**params):
        return host.do("search_page", **params)["metadata"]["total"]

    assert [total(pattern="größe"), total(pattern="Größe", case_sensitive=True)] == [2, 1]
    assert [total(pattern="4.5"), total(pattern="4.5", regex=True), total(pattern="cm", css_scope="#more")] == [1, 2, 0]
    assert host.do("search_page", pattern="4.5", context_chars=3).content.endswith("- …e: 4.5 cm…")
    assert host.do("search_page", pattern=r"(?<=: )\d\.5(?= cm)", regex=True, context_chars=0).content.endswith("…4.5…")
    assert host.fails("search_page", pattern="(", regex=True)["code"] == "invalid"


def test_find_elements_gives_attributes_and_refs_that_work(host, server, visit):
    visit("<a href='#tea' class=item onclick='note(1)'>Tea</a>")
    found = host.do("find_elements", selector="a", attributes=["href"]).content
    assert f'href="{host.js("location.href")}#tea"' in found and "Tea" in found and "item" not in found
    assert "Tea" not in host.do("find_elements", selector="a", include_text=False).content
    host.do("click", target=found.split("[ref=")[1].split("]")[0])
    assert server.notes == [1]


def test_extract_is_shown_once_and_leaves_links_out_unless_asked(host, server, visit):
    visit("<h1>Tea</h1><a href='/green'>Green</a>")
    result = host.do("extract", query="What is sold?")
    assert "# Tea" in result.content and "/green" not in result.content
    assert result["include_extracted_content_only_once"] and not result.view
    assert f"[Green]({server.url('/green')})" in host.do("extract", extract_links=True).content


@pytest.mark.parametrize(
    ("action", "name", "saved", "magic"),
    [
        ("screenshot", None, "screenshot", b"\x89PNG"),
        ("screenshot", "shots/v1.2", "v1.2.png", b"\x89PNG"),
        ("screenshot", "small.JPG", "small.JPG", b"\xff\xd8"),
        ("save_as_pdf", None, "Tea-more", b"%PDF"),
        ("save_as_pdf", "bill", "bill.pdf", b"%PDF"),
    ],
)
def test_captures_land_in_the_workspace(host, visit, action, name, saved, magic):
    visit("<title>../Tea & more</title>Hello")
    result = host.do(action, file_name=name)
    [file] = map(Path, result["attachments"])
    assert file.name.startswith(saved) and file.is_relative_to(host.home) and file.read_bytes().startswith(magic)
    shown = [base64.b64decode(image["data"]) for image in result.get("images", [])]
    assert shown == ([file.read_bytes()] if saved == "screenshot" else [])


def test_only_listed_files_are_uploaded_from_outside(start_host, server, tmp_path):
    listed = tmp_path / "listed"
    listed.mkdir()
    (listed / "cv.txt").write_text("cv")
    (tmp_path / "private.txt").write_text("private")
    (listed / "link.txt").symlink_to(tmp_path / "private.txt")
    host = start_host("--allow-upload", listed)
    host.do("navigate", url=server.page("<input type=file onchange='note(files[0].name)'>"))
    for name in ("link.txt", "../private.txt"):
        assert "--allow-upload" in host.fails("upload_file", target="input", path=f"{listed}/{name}")["error"]
    host.do("upload_file", target="input", path=str(listed / "cv.txt"))
    assert server.notes == ["cv.txt"]
