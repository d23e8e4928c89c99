"""What is particular to each SDK: its language's habits, and the mistakes that authors make in it."""

import json

import pytest

PYTHON = '''
from tabwright_plugin import *

plugin = Plugin("mine", permissions=["origin:current", "read", "input", "files"])

@plugin.action
def attempt(code: str) -> object:
    """Evaluates an expression."""
    return eval(code)
'''

JS = """
import * as sdk from "tabwright-plugin";
import * as z from "zod";

Object.assign(globalThis, sdk, { z });
const pause = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));
async function* titles() { yield await pause(1, page.current().title); }

export default plugin({ name: "mine", permissions: ["origin:current", "read", "input", "files"], actions: {
  attempt: action({ description: "Evaluates.", params: z.object({ code: z.string() }), run: ({ code }) => (0, eval)(code) }),
  awaitsAll: action({ description: "Awaits.", async run() {
    const seen = [await Promise.race([pause(60_000, "slow"), pause(5, "fast")])];
    for await (const title of titles()) seen.push(title);
    try { await (async () => input.click("e999"))(); } catch (error) { seen.push(error instanceof Failure); }
    return seen;
  } }),
} });
"""

GO = """package main

import (
	"encoding/json"

	tw "tabwright"
)

type line struct {
	Count int      `json:"count" default:"1" enum:"1,2"`
	Size  *string  `json:"size" default:"s"`
	Tags  []string `json:"tags,omitempty" enum:"new,gift"`
}

type order struct {
	Lines []line          `json:"lines"`
	Note  json.RawMessage `json:"note"`
}

func init() {
	echo := tw.Func(func(o order) (*tw.Outcome, error) { return &tw.Outcome{Data: o}, nil })
	tw.Register(tw.Plugin{Name: "mine", Actions: []tw.Action{{Name: "echo", Description: "Echoes.", Run: echo}}})
}

func main() {}
"""

RUST = """use tabwright_plugin::{action, plugin};

plugin! { name: "mine", actions: [words] }

/// Splits a text.
#[action]
fn words(text: String) -> Vec<String> {
    text.split(' ').map(Into::into).collect()
}
"""


@pytest.fixture
def write(author, start_host, server):
    """Builds a plugin from one file's text, and returns a host that has it, on a small form."""

    def write(language, entry, source):
        author("plugin", "new", "mine", "--lang", language)
        (author.folder / "mine" / entry).write_text(source)
        built = author("plugin", "build", "mine")
        assert built.returncode == 0, built.stderr
        host = start_host("--plugin", author.folder / "mine/mine.wasm", "--approve")
        host.do("navigate", url=server.page("<title>Form</title><input id=q>"))
        return host

    return write


def assert_named(host, mistakes):
    """Each would trap in the bindings, or quietly do something else."""
    for code, words in mistakes.items():
        result = host.fails("mine_attempt", code=code)
        assert result["code"] != "trap" and words in result["error"]


def test_python(write):
    host = write("python", "plugin.py", PYTHON)
    assert host.do("mine_attempt", code="{'a': 1}.keys()")["data"] == ["a"]
    assert host.do("mine_attempt", code=r"input.fill('#q', 'a\ud800') and page.find('#q')[0].value").content == "a?"
    mistakes = {
        "input.click(page.find('#q')[0])": "target must be str, not Element; pass its `target`",
        "input.fill('#q', 5)": "text must be str, not int",
        "input.select('#q', ['a'])": "each of choices must be str, not list",
        "page.rows('li', 'td')": "columns must be list, not str",
        "network.fetch('/', headers={'a': 1})": "headers must be str, not int",
        "files.write('a', 5)": "bytes-like",
        "Outcome(['a'])": "content must be str, not list",
        "Outcome(attachments='a.txt')": "attachments must be list, not str",
    }
    assert_named(host, mistakes)
    assert "plugin.py" in host.stderr


def test_javascript(write):
    host = write("js", "plugin.js", JS)
    assert host.do("mine_awaits_all")["data"] == ["fast", "Form", True]
    assert host.do("mine_attempt", code="new Map([['a', 1]])")["data"] == {"a": 1}
    declare = "plugin({ name: 'a', actions: { b: { description: 'c', run() {}, %s } } })"
    mistakes = {
        "input.click(page.find('#q')[0])": "pass its `target`",
        "input.fill('#q', 5)": "expected a string, but got 5",
        "input.fill('#q', 'a', { sumbit: true })": "sumbit",
        "page.rows('li', 'td')": "expected an array",
        "page.find('li', { inside: 'ul' })": 'no key "inside"',
        "network.fetch('/', { headers: { a: 1 } })": "expected a string",
        "files.write('a', { b: 1 })": "a string or a Uint8Array",
        "new Outcome('text')": "takes an object",
        "new Outcome({ attachments: 'a.txt' })": "expected an array",
        "new Failure('no code')": "a code and a message",
        "Promise.reject(new Error('late'))": "late",
        "new Promise(() => {})": "nothing will settle",
        declare % "read_only: true": "keys are in camelCase",
        declare % "params: { q: z.string() }": "z.object",
    }
    assert_named(host, mistakes)


def test_go(write, author):
    host = write("go", "main.go", GO)
    sent = {"lines": [{}, {"count": 2, "size": "l", "tags": ["gift"]}], "note": {"id": 2**60}}
    assert host.do("mine_echo", **sent)["data"] == {**sent, "lines": [{"count": 1, "size": "s"}, sent["lines"][1]]}
    assert host.fails("mine_echo", lines=[{"count": 3}], note=1)["code"] == "invalid"

    (author.folder / "mine/main.go").write_text(GO.replace("func main() {}", "").replace("init()", "main()"))
    assert "Register from init" in author("plugin", "build", "mine").stderr


def test_rust(write, author):
    assert json.loads(write("rust", "src/lib.rs", RUST).do("mine_words", text="a b").content) == ["a", "b"]
    for right, wrong, words in [
        ("text: String", "text: &str", "owned type"),
        ("Vec<String>", "Box<[String]>", "Json("),
    ]:
        (author.folder / "mine/src/lib.rs").write_text(RUST.replace(right, wrong))
        assert words in author("plugin", "build", "mine").stderr
