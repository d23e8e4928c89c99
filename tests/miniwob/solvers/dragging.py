"""Dragging and scrolling."""

import re

from tests.support import Node

from ..episode import Episode
from .registry import solves


def items(task: Episode) -> list[Node]:
    return task.page.all("listitem")


@solves("drag-box")
def box(task: Episode) -> None:
    task.drag(task.controls("s")[0], task.controls("L")[0])
    task.click("Submit")


@solves("drag-items")
def reorder(task: Episode) -> None:
    name, where = task.asks(r"Drag (\S+) (?:to the )?(top|bottom|up|down|\d)")
    rows = items(task)
    at = [row.label for row in rows].index(name)
    to = int(where) - 1 if where.isdigit() else {"top": 0, "bottom": 4, "up": at - 1, "down": at + 1}[where]
    task.drag(rows[at], rows[to])


@solves("drag-items-grid")
def reorder_grid(task: Episode) -> None:
    name, where = task.asks(r"Drag (\S+) (.*)\.")
    cells = items(task)
    at = [cell.label for cell in cells].index(name)
    if "by one" in where:
        to = at + {"up": -3, "down": 3, "left": -1, "right": 1}[where.split()[0]]
    else:
        to = 4 + 3 * (("bottom" in where) - ("top" in where)) + ("right" in where) - ("left" in where)
    task.drag(cells[at], cells[to])


@solves("drag-sort-numbers")
def sort(task: Episode) -> None:
    for place in range(3):
        rest = items(task)[place:]
        if (least := min(rest, key=lambda row: int(row.label))) is not rest[0]:
            task.drag(least, rest[0])
    task.click("Submit")


@solves("scroll-text")
def last_word(task: Episode) -> None:
    text = task.act("extract", target=task.page.all("textbox")[0]).content
    task.answer(re.findall(r"\w+", text)[-1])


@solves("scroll-text-2")
def scroll_to_an_end(task: Episode) -> None:
    task.act("scroll", target=task.page.one("textbox"), pages=20, down="bottom" in task.query)
    task.click("Submit")


@solves("sign-agreement")
def agreement(task: Episode) -> None:
    if "Scroll" not in task.query:
        task.click("Cancel")
        return
    name, button = task.asks('"(.*?)".*"(.*?)"')
    task.act("scroll", target=task.page.all("textbox")[0], pages=30)
    task.type(task.page.one("textbox", "Name"), name)
    task.click(button)
