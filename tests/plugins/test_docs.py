"""Runs the examples of the README and of docs/plugins.md."""

import json
import os
import re
import shlex
import subprocess

import pytest

from tests.operator.test_registry import registry  # noqa: F401 (a fixture)
from tests.plugins.building import LANGUAGES
from tests.support import BINARY, ROOT, environment


def blocks(page):
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', (ROOT / page).read_text(), re.M | re.S)


BLOCKS = blocks("docs/plugins.md")


def test_the_readme(author, home, server):
    site = server.page("<title>Shop</title><a href=/next>On</a>", "/")
    server.page("<title>Next</title>", "/next")
    script = "".join(text for kind, _, text in blocks("README.md") if kind == "sh" and text.startswith("tabwright"))
    (author.folder / "tabwright").symlink_to(BINARY)
    env = environment(home, {"PATH": f"{author.folder}{os.pathsep}{os.environ['PATH']}"})
    command = ["bash", "-ec", script.replace("https://example.com", site)]
    printed = subprocess.run(command, cwd=author.folder, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout
    results = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    assert (results[1]["title"], results[-1]["extracted_content"]) == ("Next", "Shop")

    # Its plugin is the one that is tested below, with a shorter docstring.
    [shown], [tested] = ([text for kind, _, text in each if kind == "python"] for each in (blocks("README.md"), BLOCKS))
    assert shown == re.sub(r'\s+Args:.*?"""', '"""', tested, flags=re.S)


def test_links_resolve():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {path}#{anchor}"


def test_every_example_is_covered():
    assert {kind for kind, _, _ in BLOCKS} == {*LANGUAGES, "html", "json", "sh"}


def test_from_nothing_to_published(author, registry):  # noqa: F811
    for line in "".join(text for kind, _, text in BLOCKS if kind == "sh").splitlines():
        program, *arguments = shlex.split(line.replace("registry.example.com", registry))
        done = author(*arguments)
        assert (program, done.returncode) == ("tabwright", 0), f"{line}\n{done.stdout}{done.stderr}"
    assert "shop_title" in author("actions").stdout


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_example_passes_its_test(author, language):
    author("plugin", "new", "shop", "--lang", language)
    (author.folder / "shop/tests/title.json").unlink()
    for kind, path, text in BLOCKS:
        if kind in (language, "html", "json"):
            (author.folder / "shop" / path).write_text(text)
            assert kind not in ("rust", "python", "js") or len(text.splitlines()) <= 15
    tested = author("plugin", "test", "shop")
    assert tested.stdout.endswith("1 passed, 0 failed\n"), tested.stdout + tested.stderr
