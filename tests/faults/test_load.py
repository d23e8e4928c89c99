"""Many mixed steps: every result is right, and the host's memory and open files stay flat."""

import random

import pytest

from tests.faults.processes import open_files, resident_kb
from tests.sandbox.rig import Probe, write_probe

PAGE = """<button id=add onclick="output.textContent++">Add</button><p id=output>0</p><input id=field>
<select id=size><option>S<option>M<option>L</select><iframe srcdoc="<p>Framed</p>"></iframe>"""


class Workload:
    """Each method is a step or two, checked against what the page must hold."""

    def __init__(self, host, url):
        self.host, self.url, self.probe = host, url, Probe(host, "probe")
        self.navigate(0)

    def navigate(self, _):
        self.host.do("navigate", url=self.url)
        self.clicks = 0

    def click(self, _):
        self.host.do("click", target="#add")
        self.clicks += 1

    def read(self, _):
        assert self.host.do("extract", target="#output").content.strip() == str(self.clicks)

    def type(self, n):
        assert f"text {n}" in self.host.do("input", target="#field", text=f"text {n}").view

    def select(self, n):
        self.host.do("select_dropdown", target="#size", text="SML"[n % 3])
        assert self.host.js("size.value") == "SML"[n % 3]

    def tab(self, _):
        tab = self.host.do("navigate", url=self.url, new_tab=True)["tab"]
        assert self.host.do("close")["tab"] != tab

    def file(self, n):
        self.host.do("write_file", file_name="n.txt", content=str(n))
        assert self.host.do("read_file", file_name="n.txt").content == f"{n}\n"

    def mistake(self, _):
        assert self.host.fails("click", target="e99999999")["code"] in ("stale", "not-found")

    def plugin(self, _):
        assert self.probe.gets("page.current")["url"] == self.url

    def trap(self, _):
        assert self.probe.step(["panic", "on purpose"])["code"] == "trap"


WEIGHTS = dict(navigate=2, click=8, read=6, type=5, select=2, tab=0.5, file=1, mistake=1, plugin=6, trap=3)  # noqa: C408


@pytest.mark.parametrize("steps", [300, pytest.param(10_000, marks=pytest.mark.soak)])
def test_mixed_steps(start_host, server, tmp_path, steps):
    plugin = write_probe(tmp_path / "probe.wasm", "origin:current", "read")
    host = start_host("--plugin", plugin, "--approve", "--enable", "evaluate")
    workload, pid = Workload(host, server.page(PAGE)), host.process.pid
    kinds = [*WEIGHTS, *random.Random(steps).choices(list(WEIGHTS), list(WEIGHTS.values()), k=steps)]
    for n, kind in enumerate(kinds):
        getattr(workload, kind)(n)
        if n == steps // 5:
            memory, files = resident_kb(pid), open_files(pid)
    print(f"memory {memory} -> {resident_kb(pid)} kB, open files {files} -> {open_files(pid)}")
    assert resident_kb(pid) < memory + 4_000
    assert open_files(pid) <= files + 2
