"""Dropdowns, autocomplete, calendars, menus, tabs and sliders, mostly jQuery UI's."""

import calendar
import re

from tests.support import Node

from ..episode import Episode
from .registry import solves


@solves("choose-list")
def dropdown(task: Episode) -> None:
    task.act("select_dropdown", target=task.page.one("combobox"), text=task.asks("Select (.*) from")[0])
    task.click("Submit")


@solves("click-scroll-list")
def multiple_choice(task: Episode) -> None:
    (choices,) = task.asks("Select (.*) from")
    task.act("fill_form", fields=[{"target": task.page.one("listbox").ref, "value": choices.split(", ")}])
    task.click("Submit")


@solves("form-sequence-3")
def styled_dropdown(task: Episode) -> None:
    choice, button = task.asks('Choose (.*) from.*"(.*)"')
    task.act("select_dropdown", target=task.after(task.page.nodes[0]), text=choice)
    task.click(button)


@solves("use-autocomplete", "use-autocomplete-nodelay")
def autocomplete(task: Episode) -> None:
    start, end = task.asks('starts with "(.*?)"(?: and ends with "(.*?)")?')
    task.type(task.after(task.shows("^Tags")[0]), start)
    suggestions = task.shows(f"(?i)^(?={re.escape(start)}).*{re.escape(end or '')}$")
    task.click(task.after(next(node for node in suggestions if node.role not in ("textbox", "combobox"))))
    task.click("Submit")


@solves("choose-date", "choose-date-easy", "choose-date-medium", "choose-date-nodelay")
def date_picker(task: Episode) -> None:
    month, day = map(int, task.asks(r"(\d+)/(\d+)/"))
    task.click(task.page.one("textbox"))
    while not task.shows(rf"{calendar.month_name[month]}\s+2016"):
        task.click("Prev")
    task.click(task.page.one("link", str(day)))
    task.click("Submit")


@solves("click-tab")
def tab(task: Episode) -> None:
    task.click(*task.asks(r"(Tab #\d)"))


@solves("click-tab-2", "click-tab-2-hard", "click-collapsible-2", "click-collapsible-2-nodelay")
def link_in_a_panel(task: Episode) -> None:
    (label,) = task.asks('"(.*)"')
    for panel in task.page.all("tab"):
        if not task.controls(label):
            task.click(panel)
    task.click(label)


@solves("click-collapsible", "click-collapsible-nodelay")
def accordion(task: Episode) -> None:
    task.click(task.page.all("tab")[0])
    task.click(task.page.one("button", "Submit"))


@solves("click-menu")
def menu(task: Episode) -> None:
    *path, leaf = task.asks("Select (.*)")[0].split(">")
    for item in path:
        task.act("hover", target=task.page.one("menuitem", item))
    task.click(task.page.one("menuitem", leaf))


@solves("navigate-tree")
def tree(task: Episode) -> None:
    (name,) = task.asks('"(.*)"')
    while not task.controls(name):
        task.click(task.icons("expandable")[0])
    task.click(name)


@solves("use-spinner")
def spinner(task: Episode) -> None:
    wanted = int(task.asks(r"Select (-?\d+)")[0])
    field = task.page.nodes.index(task.page.one("spinbutton"))
    up, down = [node for node in task.page.nodes[field + 1 :] if "ref" in node.states][:2]
    while (value := int(task.page.one("spinbutton").text)) != wanted:
        task.click(up if value < wanted else down)
    task.click("Submit")


def slide(task: Episode, handle: Node) -> None:
    task.click(handle)
    distance = int(task.asks(r"Select (-?\d+)")[0]) - int(task.shows(r"^-?\d+$")[0].label)
    for _ in range(abs(distance)):
        task.act("send_keys", keys="ArrowRight" if distance > 0 else "ArrowLeft")


@solves("use-slider", "form-sequence")
def slider(task: Episode) -> None:
    slide(task, task.icons("handle")[0])
    if box := re.search(r"the (\d).. checkbox", task.query):
        task.click(task.page.all("checkbox")[int(box[1]) - 1])
    task.click("Submit")
