"""A download is one file in the workspace, named in the result. An upload works from the button."""

import os

import pytest

from tests.pages.parts import attachment, frame
from tests.support import Response, eventually

CSV = "name,total\nAda,7\n"


def offer(server, name, **options):
    headers = {"Content-Disposition": f"attachment; {name}"}
    return server.route("/export", Response(CSV, type="text/csv", headers=headers, **options))


DOWNLOADS = {
    "link": "<a href=/export>Export</a>",
    "new tab": "<a href=/export target=_blank>Export</a>",
    "form": "<form method=post action=/export><button>Export</button></form>",
    "script": "<button onclick=\"setTimeout(() => location = '/export', 200)\">Export</button>",
    "hidden frame": "<iframe id=sink hidden></iframe><button onclick=\"sink.src = '/export'\">Export</button>",
    "blob": """<button onclick="fetch('/export').then(response => response.blob()).then(blob => Object.assign(
        document.createElement('a'), {href: window.URL.createObjectURL(blob), download: 'report.csv'}).click())">Export</button>""",
}


@pytest.mark.parametrize("html", DOWNLOADS.values(), ids=DOWNLOADS)
def test_a_download_with_no_visible_change(host, server, visit, html):
    offer(server, "filename=report.csv", delay=0.15)
    visit(html)
    file = attachment(host.do("click", target="text=Export"))
    assert file.name.startswith("report")
    assert file.read_text() == CSV
    assert "Ada,7" in host.do("read_file", file_name=file.name).content
    assert len(server.hits("/export")) == 1
    eventually(lambda: len(host.tabs()) == 1)
    assert "Export" in host.snapshot()


def test_navigating_to_a_file_downloads_it(host, server):
    assert attachment(host.do("navigate", url=offer(server, "filename=direct.csv"))).read_text() == CSV


def test_a_second_download_does_not_replace_the_first(host, server, visit):
    offer(server, "filename=twice.csv")
    visit(DOWNLOADS["link"])
    first, second = (attachment(host.do("click", target="text=Export")) for _ in range(2))
    assert {first, second} == set(first.parent.glob("twice*"))
    assert first != second


@pytest.mark.parametrize(
    "name", ['filename="../../up.csv"', 'filename="/up.csv"', "filename*=UTF-8''r%C3%A9sum%C3%A9%0A.csv"]
)
def test_the_servers_file_name_stays_in_the_workspace(host, server, visit, name):
    offer(server, name)
    visit(DOWNLOADS["link"])
    file = attachment(host.do("click", target="text=Export"))
    assert "Ada,7" in host.do("read_file", file_name=file.name).content


def test_a_slow_download_is_whole_when_it_is_named(host, server, visit):
    def body():
        for _ in range(4):
            yield b"x" * 100_000
            server.closed.wait(0.15)

    server.route("/export", Response(body(), headers={"Content-Disposition": "attachment; filename=slow.bin"}))
    visit(DOWNLOADS["link"])
    assert attachment(host.do("click", target="text=Export")).stat().st_size == 400_000


def test_a_broken_download_is_reported_and_not_attached(host, server, visit):
    headers = {"Content-Disposition": "attachment; filename=cut.bin", "Content-Length": "900000"}
    server.route("/export", lambda _: Response(iter([b"x" * 5000]), headers=headers))
    visit(DOWNLOADS["link"])
    result = host.attempt("click", target="text=Export")
    assert "attachments" not in result
    assert result.events("download_failed")
    assert "the connection broke" in result["extracted_content"]


def test_what_a_killed_host_left_of_a_download_is_swept(start_host, tmp_path):
    incoming = tmp_path / "files" / ".incoming"
    incoming.mkdir(parents=True)
    for name in ("abandoned.crdownload", "running.crdownload"):
        (incoming / name).write_text("half")
    os.utime(incoming / "abandoned.crdownload", (0, 0))
    start_host("--workspace", tmp_path / "files").do("navigate", url="about:blank")
    assert [file.name for file in incoming.iterdir()] == ["running.crdownload"]


REPORT = "<script>const report = async file => note([file.name, await file.text()])</script>"
FIELD = '<input id="file" type="file" onchange="report(files[0])"'

UPLOADS = {
    "plain": FIELD.replace('id="file"', 'id="it"') + ">",
    "hidden input": FIELD.replace('id="file"', 'id="it"') + " hidden>",
    "styled button": f'<input type="file" hidden>{FIELD} hidden><button id="it" onclick="file.click()">Attach</button>',
    "label": f'{FIELD} hidden><label id="it" for="file">Attach</label>',
    "input made on the click": """<button id="it" onclick="Object.assign(document.createElement('input'),
        {type: 'file', onchange() { report(this.files[0]) }}).click()">Attach</button>""",
}


@pytest.fixture
def letter(host):
    host.do("write_file", file_name="letter.txt", content="Dear Ada", trailing_newline=False)
    return "letter.txt"


@pytest.mark.parametrize("html", UPLOADS.values(), ids=UPLOADS)
@pytest.mark.parametrize("framed", [False, True], ids=["page", "frame"])
def test_an_upload(host, server, visit, letter, html, framed):
    visit(frame(server.page(REPORT + html, cross_site=True)) if framed else REPORT + html)
    host.do("upload_file", target="#it", path=letter)
    assert eventually(lambda: server.notes) == [[letter, "Dear Ada"]]


def test_a_click_that_opens_the_file_chooser_says_so(host, visit):
    visit(UPLOADS["styled button"])
    assert "upload_file" in (result := host.do("click", target="#it")).text or result.events("file_chooser")


def test_a_button_that_takes_no_file_is_an_error(host, visit, letter):
    visit("<button>Save</button>")
    assert host.fails("upload_file", target="button", path=letter)["code"] == "rejected"


def test_an_upload_aimed_at_a_checkbox_does_not_tick_it(host, visit, letter):
    visit('<input id="it" type="checkbox">')
    assert host.fails("upload_file", target="#it", path=letter)["code"] == "rejected"
    assert not host.js("it.checked")


def test_only_workspace_files_are_uploaded(host, visit, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("mine")
    visit(REPORT + UPLOADS["plain"])
    assert host.fails("upload_file", target="#it", path=str(private))["code"] == "denied"
    assert host.fails("upload_file", target="#it", path="absent.txt")["code"] == "not-found"
    assert host.js("it.files.length") == 0
