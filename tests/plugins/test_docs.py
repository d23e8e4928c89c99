"""Runs the examples of docs/plugins.md."""

import re
import shlex

import pytest

from tests.operator.test_registry import registry  # noqa: F401 (a fixture)
from tests.plugins.building import LANGUAGES
from tests.support import ROOT

BLOCKS = re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', (ROOT / "docs/plugins.md").read_text(), re.M | re.S)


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
