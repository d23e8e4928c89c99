"""Typing, reading tables, and forms."""

import csv
import re
from datetime import datetime
from pathlib import Path

from ..episode import Episode
from .registry import solves


@solves("enter-text", "enter-text-dynamic", "enter-text-2")
def text(task: Episode) -> None:
    (words,) = task.asks('"(.*)"')
    task.answer(words.upper() if "upper case" in task.query else words.lower() if "lower case" in task.query else words)


@solves("enter-password")
def password(task: Episode) -> None:
    for field in task.page.all("textbox"):
        task.type(field, *task.asks('"(.*)"'))
    task.click("Submit")


@solves("login-user", "login-user-popup")
def login(task: Episode) -> None:
    for caption, value in zip(("Username", "Password"), task.asks('"(.*?)".*"(.*?)"'), strict=True):
        if not task.attempt_typing(task.field(caption), value):
            task.click("Cancel")
            task.type(task.field(caption), value)
    task.click(task.page.one("button"))


@solves("enter-date")
def date(task: Episode) -> None:
    month, day, year = task.asks(r"(\d+)/(\d+)/(\d+)")
    task.answer(f"{year}-{month}-{day}")


@solves("enter-time")
def time(task: Episode) -> None:
    task.answer(f"{datetime.strptime(task.asks('Enter (.*) as')[0], '%I:%M %p'):%H:%M}")


@solves("copy-paste", "copy-paste-2")
def copy(task: Episode) -> None:
    (position,) = task.asks(r"the (\d)|$")
    field, areas = task.page.one("textbox", ""), [box for box in task.page.all("textbox") if box.text]
    task.click(areas[int(position or 1) - 1])
    task.act("send_keys", keys="Control+a")
    task.act("send_keys", keys="Control+c")
    task.click(field)
    task.act("send_keys", keys="Control+v")
    task.click("Submit")


@solves("find-word")
def find_word(task: Episode) -> None:
    (position,) = task.asks(r"the (\d+)?")
    task.answer(re.sub(r"\W", "", task.page.nodes[1].label.split()[int(position or 0) - 1]))


@solves("text-transform")
def distorted_text(task: Episode) -> None:
    task.answer(task.page.nodes[1].label.replace(" ", ""))


@solves("simple-arithmetic")
def arithmetic(task: Episode) -> None:
    left, operator, right, _ = task.page.nodes[1].label.split()
    task.answer({"+": int(left) + int(right), "-": int(left) - int(right), "x": int(left) * int(right)}[operator])


@solves("simple-algebra")
def algebra(task: Episode) -> None:
    left, operator, right, _, total = task.page.nodes[1].label.split()[:5]
    known, result = int(right if left == "x" else left), int(total)
    task.answer(result - known if operator == "+" else result + known if left == "x" else known - result)


@solves("guess-number")
def guess(task: Episode) -> None:
    low, high = 0, 9
    while not task.controls("START"):
        middle = (low + high) // 2
        task.type(task.page.one("spinbutton"), middle)
        task.click("Submit")
        low, high = (middle + 1, high) if "higher than" in task.page else (low, middle - 1)


@solves("read-table")
def table_by_plugin(task: Episode) -> None:
    (file,) = task.act("tables_export")["attachments"]
    facts = dict(csv.reader(Path(file).read_text(encoding="utf-8-sig").splitlines()))
    task.answer(facts[task.asks("value of (.*) into")[0]])


@solves("read-table-2")
def table_by_snapshot(task: Episode) -> None:
    for key, value in [row.text.split(" | ") for row in task.page.all("row")]:
        if task.shows(f"^{key}:$"):
            task.type(task.field(key), value)
    task.click("Submit")


@solves("multi-orderings")
def shuffled_form(task: Episode) -> None:
    values = task.asks(r"for (.*) movies directed by (.*) from year (\d+)")
    refs = [task.field(caption).ref for caption in ("Genre", "Director", "Year")]
    task.act("fill_form", fields=[{"target": ref, "value": value} for ref, value in zip(refs, values, strict=True)])
    task.click("Submit")


@solves("form-sequence-2")
def radio_and_text(task: Episode) -> None:
    radio, number, box = task.asks(r'the (\d).*"(.*)" into the (\d)')
    task.click(task.page.all("radio")[int(radio) - 1])
    task.type(task.page.all("textbox")[int(box) - 1], number)
    task.click("Submit")
