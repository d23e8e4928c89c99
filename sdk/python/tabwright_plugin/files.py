"""The files that this plugin wrote or downloaded. A name is one path segment. Needs `files`."""

from wit_world.imports import files as host

from ._failure import call


def names() -> list[str]:
    """All names, sorted."""
    return call(host.names)


def read(name: str) -> bytes:
    """The whole of a file."""
    return call(host.read, name)


def write(name: str, content: str | bytes, *, append: bool = False) -> None:
    """Creates or replaces a file, or with `append` adds to its end. Text is written as UTF-8."""
    call(host.write, name, content.encode() if isinstance(content, str) else bytes(content), append)


def remove(name: str) -> None:
    """Deletes a file, if there is one."""
    call(host.remove, name)
