"""`plugin new`, `build` and `test`, in an empty folder outside the repository."""

import json
import resource
import shutil
import subprocess

import pytest

from tests.plugins.building import LANGUAGES, built
from tests.support import BINARY

ENTRIES = {"rust": "src/lib.rs", "python": "plugin.py", "js": "plugin.js", "go": "main.go", "c": "plugin.c"}


def succeeds(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_template_runs_in_three_commands(author, server, language):
    # The name is one that the toolchains have their own use for.
    succeeds(author("plugin", "new", "test", "--lang", language))
    succeeds(author("plugin", "build", "test"))
    steps = [{"navigate": {"url": server.page("<title>Tea & Ω</title>")}}, {"test_title": {}}]
    replies = succeeds(
        author("run", "--plugin", "test/test.wasm", "--approve", stdin="\n".join(map(json.dumps, steps)))
    )
    assert json.loads(replies.splitlines()[1])["extracted_content"] == "Tea & Ω"
    assert "1 passed" in succeeds(author("plugin", "test", "--no-build", cwd=author.folder / "test"))

    # A mistake is shown in the compiler's words, and the last good file stays.
    project = author.folder / "test"
    entry, good = project / ENTRIES[language], (project / "test.wasm").read_bytes()
    source = entry.read_text()
    assert len(source.splitlines()) <= 15
    entry.write_text(f"{source}\n)(\n")
    broken = author("plugin", "build", "test")
    assert broken.returncode == 1
    assert entry.name in broken.stderr
    assert (project / "test.wasm").read_bytes() == good

    # It still builds once it is moved, and without the folder that version control ignores.
    entry.write_text(source)
    shutil.rmtree(project / ".tabwright")
    moved = project.rename(author.folder / "a new plâce")
    succeeds(author("plugin", "build", cwd=moved))
    assert (moved / "a new plâce.wasm").exists()


@pytest.mark.parametrize(
    ("language", "remedy"),
    [("rust", "rustup.rs"), ("python", "python3-venv"), ("js", "nodejs.org"), ("go", "go.dev"), ("c", "wasi-libc")],
)
def test_a_missing_toolchain_is_named(author, language, remedy):
    bare = {"PATH": str(author.folder), "WASI_SDK_PATH": str(author.folder)}
    succeeds(author("plugin", "new", "mine", "--lang", language, env=bare))
    failed = author("plugin", "build", "mine", env=bare)
    assert failed.returncode == 1
    assert remedy in failed.stderr


@pytest.mark.parametrize(("name", "nearest"), [("My-Shop", "myshop"), ("my_shop", "myshop"), ("2fa", "fa")])
def test_a_bad_name_makes_nothing(author, name, nearest):
    refused = author("plugin", "new", name)
    assert (refused.returncode, list(author.folder.iterdir())) == (2, [])
    assert f"as in {nearest}" in refused.stderr


def test_a_folder_in_use_is_left_alone(author):
    notes = author.folder / "mine/notes.txt"
    notes.parent.mkdir()
    notes.write_text("keep")
    assert author("plugin", "new", "mine").returncode == 2
    for command in ("build", "test"):
        assert "plugin new" in author("plugin", command, "mine").stderr
    assert list(notes.parent.iterdir()) == [notes]


def test_a_manifest_that_the_host_would_refuse_fails_the_build(author):
    succeeds(author("plugin", "new", "mine", "--lang", "c"))
    assert "with mine_title" in succeeds(author("plugin", "build", "mine"))
    entry, component = author.folder / "mine/plugin.c", author.folder / "mine/mine.wasm"
    good = component.read_bytes()
    entry.write_text(entry.read_text().replace('"read"', '"raed"'))
    refused = author("plugin", "build", "mine")
    assert (refused.returncode, component.read_bytes()) == (1, good)
    assert "does not load" in refused.stderr and "raed" in refused.stderr


def test_a_project_that_cannot_be_written_leaves_nothing(author):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    done = subprocess.run(
        [BINARY, "plugin", "new", "mine"], cwd=author.folder, preexec_fn=fill_disk, capture_output=True
    )
    assert (done.returncode, list(author.folder.iterdir())) == (1, [])


@pytest.fixture
def check(author):
    """Runs `plugin test` on the conformance plugin, with the given cases."""
    project = author.folder / "mine"
    succeeds(author("plugin", "new", "mine", "--lang", "c"))
    shutil.copy(built("tests/plugins/conformance/c"), project / "mine.wasm")
    (project / "tests/title.json").unlink()
    (project / "tests/pages/echo.json").write_text('"{other_origin} ${origin}"')

    def check(**cases):
        for name, case in cases.items():
            settings = {"site": "{origin}", "greeting": "hi"}
            text = case if isinstance(case, str) else json.dumps({"settings": settings, **case}, indent=1)
            (project / f"tests/{name}.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        return author("plugin", "test", "mine", "--no-build")

    return check


OPEN = {"navigate": {"url": "{origin}"}}


def test_cases_are_isolated_and_can_use_settings_secrets_and_files(check):
    first_call = {"steps": [{"conformance_store": {}, "expect": {"data": [1, ["calls", "scrap"], None]}}]}
    fetch = "fetch('/echo', { method: 'POST' }).then((reply) => reply.json())"
    done = check(
        a=first_call,
        b=first_call,
        c={
            "allow": ["script"],
            "secrets": {"token": "made-up"},
            "steps": [
                OPEN,
                {"conformance_evaluate": {}, "expect": {"data": [[42, "A test page"]]}},
                {"conformance_outcome": {}, "expect": {"files": {"report.txt": "done"}}},
                {"conformance_fail": {"how": "own"}, "expect": {"code": "sold-out"}},
                {"evaluate": {"code": fetch}, "expect": {"extracted_content": {"contains": "http://localhost:"}}},
                {"evaluate": {"code": "document.write('<input>')"}},
                {"input": {"target": "input", "text": "<secret>token</secret>"}},
            ],
        },
    )
    assert succeeds(done).endswith("3 passed, 0 failed\n")


def test_failures_name_the_file_the_step_and_the_difference(check):
    done = check(
        denied={"steps": [OPEN, {"conformance_evaluate": {}}]},
        differs={"steps": [{"conformance_echo": {"text": "a"}, "expect": {"data": ["b", 2, None]}}]},
        other={"steps": [{"conformance_fail": {"how": "own"}, "expect": {"code": "denied"}}]},
        fine={"steps": [{"conformance_echo": {"text": "shown"}}]},
        succeeds={"steps": [{"conformance_echo": {"text": "a"}, "expect": {"code": "denied"}}]},
    )
    assert done.returncode == 1
    assert "FAILED tests/denied.json, step 2 (conformance_evaluate): failed" in done.stdout
    assert 'result.data[0] differs\n  expected: "b"\n    actual: "a"' in done.stdout
    assert done.stdout.endswith("1 passed, 4 failed\n")
    assert 'actual: "sold-out"\n     error: none left' in done.stdout
    assert "echoing shown" in done.stderr
    assert "\x1b" not in done.stderr


@pytest.mark.parametrize(
    ("cases", "words"),
    [({}, "has no .json file"), ({"a": '{\n"stesp": []}'}, "line 2"), ({"a": {"steps": []}}, "no steps")],
)
def test_nothing_to_test_is_an_error(check, cases, words):
    done = check(**cases)
    assert done.returncode == 2
    assert words in done.stderr


@pytest.mark.parametrize(
    ("ours", "theirs", "named"),
    [
        ("@0.1.0", "@0.2.0", ["tabwright:plugin/", "@0.2.0"]),
        ("time-left-ms", "time-left-ns", ["tabwright:plugin/context@0.1.0", "time-left-ns"]),
        ("plugin/storage", "plugin/cookies", ["tabwright:plugin/cookies@0.1.0"]),
    ],
    ids=["a newer version", "an unknown function", "an unknown interface"],
)
def test_a_plugin_for_another_wit_is_refused(author, ours, theirs, named):
    component = built("tests/plugins/conformance/c").read_bytes()
    (author.folder / "newer.wasm").write_bytes(component.replace(ours.encode(), theirs.encode()))
    refused = author("run", "--plugin", "newer.wasm", "--approve")
    assert refused.returncode == 2
    for words in ("tabwright:plugin@0.1.0", "upgrade", *named):
        assert words in refused.stderr
