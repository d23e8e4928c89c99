"""Buttons, links, boxes, icons and lists."""

import re

from ..episode import Episode
from .registry import solves


@solves("click-test")
def only_button(task: Episode) -> None:
    task.click(task.page.one("button"))


@solves("click-button", "unicode-test", "click-link", "click-dialog-2")
def quoted(task: Episode) -> None:
    (label,) = task.asks('"(.*)"')
    task.click("Close" if label == "x" else label)


@solves("click-dialog")
def close_dialog(task: Episode) -> None:
    task.click(task.after(task.page.one("dialog"), "button", "Close"))


@solves("click-checkboxes", "click-checkboxes-large", "click-checkboxes-transfer", "click-option")
def boxes(task: Episode) -> None:
    (labels,) = task.asks("Select (.*) and click")
    for box in [node for node in task.page.nodes if node.name in labels.split(", ") and node.role != "button"]:
        task.click(box)
    task.click("Submit")


@solves("focus-text", "focus-text-2")
def focus(task: Episode) -> None:
    (position,) = task.asks(r"the (\d)?")
    task.click(task.page.all("textbox")[int(position or 1) - 1])


@solves("odd-or-even")
def parity(task: Episode) -> None:
    numbers = [int(node.label) for node in task.shows(r"^-?\d+$")]
    for number, odd, even in zip(numbers, task.controls("Odd"), task.controls("Even"), strict=False):
        task.click(odd if number % 2 else even)
    task.click("Submit")


@solves("generate-number")
def generate(task: Episode) -> None:
    def fits(number: int) -> bool:
        if bound := re.search(r"(less|greater) than (\d+)", task.query):
            return number < int(bound[2]) if bound[1] == "less" else number > int(bound[2])
        return number % 2 == ("odd" in task.query)

    task.click("Generate")
    while not fits(int(task.page.nodes[1].label)):
        task.click("Generate")
    task.click("Submit")


@solves("search-engine")
def search(task: Episode) -> None:
    words, position = task.asks(r'enter "(.*?)".* the (\d)')
    page, index = divmod(int(position) - 1, 3)
    task.type(task.page.one("textbox"), words)
    task.click("Search")
    if page:
        task.click(task.page.one("link", str(page + 1)))
    task.click(task.page.all("link")[index])


@solves("phone-book")
def phone_book(task: Episode) -> None:
    name, detail = task.asks("Find (.*) in the contact book and click on their (phone|email|address)")
    while task.page.one("heading").name != name:
        task.click(task.page.one("link", ">"))
    task.click(task.after(task.shows(f"^{detail.title()}:")[0]))


@solves("social-media")
def social_media(task: Episode) -> None:
    user, action = task.asks(r'user (@\S+), click on the "(.*)" button')
    icon = action.lower() if action in ("Reply", "Retweet", "Like") else "more"
    icons = task.icons(icon)
    post = task.page.nodes.index(task.shows(rf"{re.escape(user)}(?!\w)")[0])
    task.click(next(node for node in icons if task.page.nodes.index(node) > post))
    if icon == "more":
        task.click(task.after(task.shows(f"^{action}")[0]))


@solves("email-inbox", "email-inbox-delete", "email-inbox-important", "email-inbox-reply")
def email(task: Episode) -> None:
    (sender,) = task.asks(r"email by (\S+)")
    line = task.shows(rf"^{sender}\b")[0]
    while "ref" not in line.states and line.parent:
        line = line.parent
    task.click(line)
    if "reply" in task.query:
        task.click("Reply")
        task.type(task.page.one("textbox"), *task.asks('"(.*)"'))
    elif "forward" in task.query:
        task.click("Forward")
        task.type(task.page.all("textbox")[0], *task.asks(r"email to (.*)\."))
    task.click(task.icons(task.asks("(trash|star) icon|$")[0] or "send")[0])
