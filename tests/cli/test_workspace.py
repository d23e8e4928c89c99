"""The file actions, and the folder that they stay in."""

import re

import pytest


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "work"
    path.mkdir()
    return path


@pytest.fixture
def files(start_host, folder):
    return start_host("--workspace", folder, env={"TABWRIGHT_BROWSER": "/no/browser/is/needed"})


def test_write_append_replace_and_hand_over(files, folder):
    files.do("write_file", file_name="notes/todo.md", content="[ ] tea", append=True)
    files.do(
        "write_file",
        file_name="notes/todo.md",
        content="[ ] jam",
        append=True,
        leading_newline=True,
        trailing_newline=False,
    )
    assert "2" in files.do("replace_file", file_name="notes/todo.md", old_str="[ ]", new_str="[x]").content
    assert files.fails("replace_file", file_name="notes/todo.md", old_str="[ ]", new_str="")["code"] == "not-found"
    assert (folder / "notes/todo.md").read_text() == "[x] tea\n\n[x] jam"
    result = files.do("done", text="Bought", success=False, files_to_display=["notes/todo.md"])
    assert (result["is_done"], result["success"]) == (True, False)
    assert files.do("read_file", file_name=result["attachments"][0]).content == "[x] tea\n\n[x] jam"


def test_nothing_leaves_the_workspace(files, folder, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    (folder / "link.txt").symlink_to(outside)
    (folder / "up").symlink_to(tmp_path)
    for name in ("../outside.txt", str(outside), "link.txt", "up/outside.txt"):
        for action, params in [
            ("read_file", {"file_name": name}),
            ("write_file", {"file_name": name, "content": "x"}),
            ("replace_file", {"file_name": name, "old_str": "p", "new_str": "x"}),
            ("screenshot", {"file_name": name}),
            ("save_as_pdf", {"file_name": name}),
            ("done", {"text": "", "files_to_display": [name]}),
        ]:
            # A capture adds its extension, and so names a new file beside the link.
            if name != "link.txt" or action not in ("screenshot", "save_as_pdf"):
                assert files.fails(action, **params)["code"] == "denied"
    assert outside.read_text() == "private"


def test_scripts_and_hidden_files_are_not_written(files, folder):
    for name in ("run.sh", "Makefile", ".git/notes.txt", ""):
        files.fails("write_file", file_name=name, content="x")
    assert not list(folder.iterdir())


def test_a_formula_stays_text_and_the_result_says_so(files, folder):
    assert "formula" in files.do("write_file", file_name="a.csv", content="name,delta\n=1+1,-3").content
    assert (folder / "a.csv").read_text() == "name,delta\n'=1+1,-3\n"


def test_a_long_file_is_read_in_parts(files, folder):
    whole = "".join(f"línea {n}\n" for n in range(20_000))
    (folder / "long.txt").write_text(whole, encoding="utf-8")
    text, start = "", 0
    while hint := re.search(
        r"\n\[.*start=(\d+)\]$", part := files.do("read_file", file_name="long.txt", start=start).content
    ):
        text, start = text + part[: hint.start()], int(hint[1])
    assert start and text + part == whole


def test_files_that_are_not_plain_utf8(files, folder):
    (folder / "excel.csv").write_text("größe", encoding="utf-16")
    (folder / "old.csv").write_text("größe", encoding="latin-1")
    (folder / "archive.zip").write_bytes(b"PK\x03\x04\0\0")
    assert files.do("read_file", file_name="excel.csv").content == "größe"
    files.do("write_file", file_name="excel.csv", content=",maß", append=True)
    assert (folder / "excel.csv").read_bytes() == "größe,maß\n".encode("utf-8-sig")
    assert "not UTF-8" in files.do("read_file", file_name="old.csv").content
    files.fails("write_file", file_name="old.csv", content="more", append=True)
    assert (folder / "old.csv").read_text(encoding="latin-1") == "größe"
    assert "not text" in files.fails("read_file", file_name="archive.zip")["error"]
    assert "excel.csv" in files.fails("read_file", file_name="exel.csv")["error"]


def test_two_hosts_lose_none_of_each_others_lines(files, start_host, folder):
    hosts = {"a": files, "b": start_host("--workspace", folder)}
    for n in range(40):
        for name, host in hosts.items():
            host.write({"write_file": {"file_name": "log.txt", "content": f"{name}{n}", "append": True}})
    assert not any("error" in host.read() for host in hosts.values() for _ in range(40))
    assert sorted((folder / "log.txt").read_text().split()) == sorted(f"{name}{n}" for name in hosts for n in range(40))
