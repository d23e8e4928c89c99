"""Reads a snapshot's outline back into a tree, as a model would."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

LINE = re.compile(
    r'(?P<indent> *)- (?P<role>[\w-]+)(?: "(?P<name>(?:[^"\\]|\\.)*)")?(?P<states>(?: \[[^\]]*\])*)(?:: ?(?P<text>.*))?'
)


@dataclass(eq=False)
class Node:
    """One line: `- role "name" [state] [key=value] [ref=e1]: text`."""

    role: str
    name: str
    states: dict[str, str]
    text: str
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)

    @property
    def ref(self) -> str:
        assert "ref" in self.states, f"{self} has no ref"
        return self.states["ref"]

    @property
    def label(self) -> str:
        return self.name or self.text

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()


class Outline:
    """The lines of a snapshot, in order. `"words" in outline` searches its whole text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.nodes: list[Node] = []
        ancestors: list[tuple[int, Node]] = []
        for line in filter(None, map(LINE.fullmatch, text.splitlines())):
            states = dict(re.findall(r"\[([^\]=]*)=?([^\]]*)\]", line["states"]))
            node = Node(line["role"], re.sub(r"\\(.)", r"\1", line["name"] or ""), states, line["text"] or "")
            while ancestors and ancestors[-1][0] >= len(line["indent"]):
                ancestors.pop()
            if ancestors:
                node.parent = ancestors[-1][1]
                node.parent.children.append(node)
            ancestors.append((len(line["indent"]), node))
            self.nodes.append(node)

    def all(self, role: str | None = None, label: str | None = None) -> list[Node]:
        return [node for node in self.nodes if role in (None, node.role) and label in (None, node.label)]

    def one(self, role: str | None = None, label: str | None = None) -> Node:
        found = self.all(role, label)
        assert len(found) == 1, f"{len(found)} lines have role {role!r} and label {label!r} in:\n{self.text}"
        return found[0]

    def ref(self, label: str) -> str:
        """The ref of the only line that has this label and a ref."""
        found = [node for node in self.all(label=label) if "ref" in node.states]
        assert len(found) == 1, f"{len(found)} lines have a ref and the label {label!r} in:\n{self.text}"
        return found[0].ref

    def __contains__(self, words: str) -> bool:
        return words in self.text

    def __repr__(self) -> str:
        return self.text
