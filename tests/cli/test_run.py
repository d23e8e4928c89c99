"""`tabwright run`: files, standard input, output and exit status."""

import json
import socket
import subprocess

import pytest

from tests.support import BINARY, environment

WRITE = {"write_file": {"file_name": "a.md", "content": "Größe"}}
READ = {"read_file": {"file_name": "a.md"}}
MISSING = {"read_file": {"file_name": "missing.md"}}


def lines(*steps):
    return "".join(json.dumps(step, ensure_ascii=False) + "\n" for step in steps)


def results(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def codes(done):
    return [result.get("code") for result in results(done)]


@pytest.fixture
def run(cli, tmp_path):
    def run(content, *flags):
        file = tmp_path / "steps.json"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("run", file, *flags)

    return run


@pytest.mark.parametrize(
    "content",
    [
        lines(WRITE, READ),
        json.dumps([WRITE, READ]),
        json.dumps([WRITE, READ], indent=2),
        json.dumps([WRITE, READ], indent=2).replace("[\n ", "["),
        "\ufeff" + lines(WRITE, READ),
        lines(WRITE, READ).replace("\n", "\r\n \r\n"),
        "\n" + lines(WRITE, READ).rstrip(),
    ],
    ids=["lines", "array", "indented", "hanging", "bom", "crlf-and-blanks", "no-final-newline"],
)
def test_files_as_people_save_them(cli, run, content):
    for done in (run(content), cli("run", stdin=content)):
        assert done.returncode == 0, done
        assert [result["extracted_content"] for result in results(done)] == ["Wrote a.md", "Größe\n"]


def test_a_script_from_a_socket_as_node_gives_its_children(home):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(lines(WRITE, READ).encode())
        ours.shutdown(socket.SHUT_WR)
        done = subprocess.run([BINARY, "run", "-"], stdin=theirs, env=environment(home), capture_output=True)
    assert (done.returncode, codes(done)) == (0, [None, None]), done.stderr


def test_a_file_past_the_limit(cli, run):
    blank = " " * (65 << 20)
    for done in (run(blank), cli("run", "-", stdin=blank)):
        assert done.returncode == 2 and "limit of 64 MiB" in done.stderr


def test_a_file_from_powershell(run):
    assert results(run(lines(WRITE, READ).encode("utf-16")))[1]["extracted_content"] == "Größe\n"


@pytest.mark.parametrize("mistake", [b'{"read_file": }', b'{"done": "\xf6"}', b"click e12"])
def test_a_malformed_file_is_named_with_its_line_and_none_of_it_runs(run, home, mistake):
    done = run(lines(WRITE).encode() + b"\n" + mistake)
    assert (done.returncode, done.stdout) == (2, "")
    assert "steps.json" in done.stderr and "line 3" in done.stderr
    assert not list(home.rglob("a.md"))


def test_a_file_ends_at_a_failed_step_unless_told_otherwise(run):
    done = run(lines(MISSING, WRITE))
    assert (done.returncode, codes(done)) == (1, ["not-found", "skipped"])
    assert "line 1: the workspace has no file" in done.stderr and "line 1" in results(done)[1]["error"]
    done = run(lines(MISSING, WRITE), "--keep-going")
    assert (done.returncode, codes(done)) == (1, ["not-found", None])


def test_a_file_goes_on_from_page_to_page(cli, run, server):
    url = server.page(f'<a href="{server.page("<h1>Second</h1>")}">Next</a>')
    script = json.dumps([{"navigate": {"url": url}}, {"click": {"target": "text=Next"}}, {"extract": {}}])
    for done in (run(script), cli("run", "-", stdin=script)):
        assert done.returncode == 0 and "# Second" in results(done)[2]["extracted_content"]


@pytest.mark.parametrize(
    "flags", [["missing.json"], ["--no-such-flag"], ["--enable", "evalute"], ["--exclude", "nothing"]], ids=str
)
def test_bad_usage(cli, flags):
    done = cli("run", *flags)
    assert (done.returncode, done.stdout) == (2, "") and flags[-1] in done.stderr


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ('{"click": ', "invalid", "not valid JSON"),
        ("[]", "invalid", "no steps"),
        ('"click"', "invalid", "a step is an object"),
        ('{"clik": {}}', "unknown-action", '"click"'),
        ('{"navigate": {"uri": "x"}}', "invalid", '"url"'),
        ('{"wait": {"seconds": 31}}', "invalid", "at most 30"),
        ("[" * 100_000, "limit", "64"),
        (json.dumps({"done": "x" * (9 << 20)}), "limit", "8 MiB"),
        (json.dumps([{"tabs": {}}] * 1001), "limit", "1000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_gets_one_error_and_the_page_stays(host, visit, line, code, words):
    page = visit("<button>Still here</button>")
    result = host.send(line)
    assert result["code"] == code and words in result["error"]
    assert host.snapshot().ref("Still here") == page.ref("Still here")


def test_no_browser_installed(start_host):
    host = start_host(env={"TABWRIGHT_BROWSER": "/no/such/browser"})
    result = host.fails("navigate", url="about:blank")
    assert result["code"] == "browser" and "/no/such/browser" in result["error"]
    host.do("write_file", file_name="a.md", content="The host goes on.")


def test_a_page_cannot_send_control_characters_to_a_terminal(cli, server):
    url = server.page(r"<body><script>document.title = document.body.innerText = 'a\x1b[2Jb\x9b1mc\x07'</script>")
    steps = lines({"navigate": url}, {"extract": {}}, {"evaluate": "document.title"})
    for form in ("--text", "--json"):
        output = cli("run", form, "--enable", "evaluate", stdin=steps).stdout
        assert "[2Jb" in output and not set(output) & set("\x1b\x9b\x07")
