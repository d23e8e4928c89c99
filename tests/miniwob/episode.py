"""All that a solver may use: the snapshot, and actions on what it shows. No CSS and no scripts."""

import re

from tests.support import Host, Node, Outline, Result

# Ends a solver that goes round in circles.
MOST_STEPS = 200


class Episode:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._page: Outline | None = None
        self._steps = 0
        self.click("START")
        self.query = self.page.nodes[0].label

    @property
    def page(self) -> Outline:
        self._page = self._page or Outline(self._step("snapshot").content)
        return self._page

    def asks(self, pattern: str) -> tuple[str, ...]:
        """The groups of a pattern in the task's instruction."""
        found = re.search(pattern, self.query)
        assert found, f"{pattern} is not in the instruction of:\n{self.page}"
        return found.groups()

    def shows(self, pattern: str) -> list[Node]:
        """The lines below the instruction whose label matches."""
        return [node for node in self.page.nodes[1:] if re.search(pattern, node.label)]

    def controls(self, label: str) -> list[Node]:
        return [node for node in self.page.all(label=label) if "ref" in node.states]

    def after(self, node: Node, role: str | None = None, label: str | None = None) -> Node:
        """The first line with a ref, and this role and label, from `node` on."""
        candidates = self.page.all(role, label)
        rest = self.page.nodes[self.page.nodes.index(node) :]
        return next(later for later in rest if later in candidates and "ref" in later.states)

    def field(self, caption: str) -> Node:
        """The text field that is named by, or follows, a caption."""
        return self.after(self.shows(f"^{re.escape(caption)}:?$")[-1], "textbox")

    def icons(self, word: str) -> list[Node]:
        """Controls without text, by whatever the snapshot says of them."""
        while True:
            lines = [node for node in self.page.nodes if "ref" in node.states]
            if found := [node for node in lines if re.search(rf"\b{word}\b", " ".join([node.label, *node.states]))]:
                return found
            # An icon shows once its image has loaded.
            self.act("wait", seconds=0.1)

    def act(self, action: str, **params: object) -> Result:
        self._page = None
        return self._step(action, **{key: v.ref if isinstance(v, Node) else v for key, v in params.items()})

    def attempt_typing(self, field: Node, text: str) -> bool:
        self._page = None
        return "error" not in self._host.attempt("input", target=field.ref, text=text)

    def click(self, what: Node | str) -> None:
        """A label stands for the first control that has it."""
        if isinstance(what, str):
            assert self.controls(what), f"no control is labelled {what!r} in:\n{self.page}"
            what = self.controls(what)[0]
        self.act("click", target=what)

    def type(self, field: Node, text: object) -> None:
        self.act("input", target=field, text=str(text))

    def drag(self, source: Node, destination: Node) -> None:
        """A line without a ref is named by its role and its place."""
        start, end = (
            node.states.get("ref", f"role={node.role} >> nth={self.page.all(node.role).index(node)}")
            for node in (source, destination)
        )
        self.act("drag", **{"from": start, "to": end})

    def answer(self, text: object) -> None:
        """Types into the last text field and submits."""
        self.type(self.page.all("textbox")[-1], text)
        self.click("Submit")

    def _step(self, action: str, **params: object) -> Result:
        self._steps += 1
        assert self._steps <= MOST_STEPS, "the solver makes no progress"
        return self._host.do(action, **params)
