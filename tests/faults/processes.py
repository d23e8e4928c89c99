"""The processes that a host started, as Linux shows them in /proc."""

from contextlib import suppress
from pathlib import Path


def read(pid: int, name: str) -> str:
    """Empty for a process that is gone."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    return ""


def status(pid: int) -> dict[str, str]:
    return {key: value.strip() for key, _, value in (line.partition(":") for line in read(pid, "status").splitlines())}


def is_alive(pid: int) -> bool:
    return not status(pid).get("State", "Z").startswith(("Z", "X"))


def everyone() -> list[int]:
    return [int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit()]


def descendants(pid: int) -> list[int]:
    """Parents come before their children."""
    parents = {other: status(other).get("PPid") for other in everyone()}
    found = [pid]
    for ancestor in found:
        found.extend(other for other, parent in parents.items() if parent == str(ancestor))
    return found[1:]


def using(folder: Path) -> list[int]:
    """The live processes whose command line names a path in `folder`."""
    return [pid for pid in everyone() if f"{folder}/" in read(pid, "cmdline") and is_alive(pid)]


def resident_kb(pid: int) -> int:
    return int(status(pid)["RssAnon"].split()[0])


def open_files(pid: int) -> int:
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))
