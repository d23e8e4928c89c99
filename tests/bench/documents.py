"""Pages that nobody here wrote: documentation from Debian's packages."""

from collections.abc import Iterator

from tests.support import Server

from .lab import Lab

DOCUMENTS = {
    "SQLite: SELECT": ("sqlite3-doc", "usr/share/doc/sqlite3/lang_select.html"),
    "SQLite: keyword index": ("sqlite3-doc", "usr/share/doc/sqlite3/keyword_index.html"),
    "Git: git-log": ("git-doc", "usr/share/doc/git-doc/git-log.html"),
    "Debian Policy: control fields": ("debian-policy", "usr/share/doc/debian-policy/policy.html/ch-controlfields.html"),
    "Debian Reference: tutorials": ("debian-reference-en", "usr/share/debian-reference/ch01.en.html"),
}


def documents(lab: Lab, server: Server) -> Iterator[tuple[str, str, str]]:
    """Serves them, and gives each one's title, path on the server, and HTML."""
    for title, (package, path) in DOCUMENTS.items():
        folder = lab.debian(package)
        server.folder(folder, f"/{package}/")
        yield title, f"/{package}/{path}", (folder / path).read_text()
