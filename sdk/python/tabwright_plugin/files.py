"""The files that this plugin wrote or downloaded. A name is one path segment. Needs `files`."""

from wit_world.imports import files as host

from ._failure import call
from ._lower import encoded


def names() -> list[str]:
    """All names, sorted."""
    return call(host.names)


def read(name: str) -> bytes:
    """The whole of a file."""
    return call(host.read, name)


def write(name: str, content: str | bytes) -> None:
    """Creates or replaces a file. Text is written as UTF-8."""
    call(host.write, name, encoded(content), False)


def append(name: str, content: str | bytes) -> None:
    """Adds to the end of a file, which need not exist yet."""
    call(host.write, name, encoded(content), True)


def remove(name: str) -> None:
    """Deletes a file, if there is one."""
    call(host.remove, name)
