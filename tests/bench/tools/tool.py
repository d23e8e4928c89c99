"""What the benchmark asks of a tool."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import psutil

from ..channel import Channel, Failed
from ..lab import Lab


class Tool(ABC):
    """Making one installs it. A step acts by ref and returns a fresh observation, by the tool's quickest way."""

    title: ClassVar[str]
    channel: Channel

    def __init__(self, lab: Lab) -> None:
        self.lab = lab

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def navigate(self, url: str) -> str: ...

    @abstractmethod
    def snapshot(self) -> str: ...

    @abstractmethod
    def click(self, ref: str) -> str: ...

    @abstractmethod
    def type(self, ref: str, text: str) -> str: ...

    @abstractmethod
    def select(self, ref: str, label: str) -> str: ...

    @abstractmethod
    def scroll(self, pixels: int) -> str: ...

    @abstractmethod
    def submit(self, fields: Mapping[str, str], button: str) -> str:
        """Fills the fields and clicks the button, with one observation at the end where the tool allows."""

    def follow(self, ref: str) -> str:
        """A click that navigates."""
        return self.click(ref)

    def ref(self, observation: str, name: str) -> str:
        """How the tool refers to the control that has this name, which is also its id."""
        if found := re.search(rf'(?:button|link|textbox|combobox|select) "{name}"[^\n]*?ref=(\w+)', observation):
            return found[1]
        raise Failed(f"{name} is not in the observation")

    def process(self) -> psutil.Process:
        return self.channel.process

    def close(self) -> None:
        self.channel.close()

    def megabytes(self) -> float:
        """The proportional set size of the tool's processes, without the browser's."""

        def size(process: psutil.Process) -> int:
            if "chrom" in process.name():
                return 0
            return int(process.memory_full_info().pss) + sum(map(size, process.children()))

        return size(self.process()) / 1e6
