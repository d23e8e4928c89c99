"""Figures as Markdown."""

import platform
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

import psutil

from .lab import Lab
from .measuring import Cell

MARKS = """\\* At least one observation did not show what the step did.
† The page did not see exactly the actions that were asked for."""


def figure(value: Cell | float | None) -> str:
    if isinstance(value, Cell):
        if value.median == 0:
            return "misses it"
        return value.failure or figure(value.median) + "\\*" * bool(value.misses) + "†" * value.wrong
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 20 else 1 if value >= 1 else 2}f}"


def ratio(above: float | None, below: float | None) -> str:
    return f"{above / below:.{1 if above > 2 * below else 2}f}x" if above and below else ""


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)) if rows else ""


def machine(lab: Lab) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    browser = subprocess.run([lab.browser, "--version"], capture_output=True, text=True).stdout.strip()
    memory = psutil.virtual_memory().total / 2**30
    return f"{psutil.cpu_count()} cores of {model[1] if model else platform.machine()}, {memory:.0f} GiB. {browser}."
