"""How many characters a model reads: our snapshot of a whole page beside Playwright's."""

from contextlib import closing

from tests.support import Server

from .. import pages
from ..documents import documents
from ..lab import Lab
from ..measuring import NewCell
from ..report import figure, ratio, table
from ..tools import PlaywrightMcp, Tabwright


def snapshots(lab: Lab, _: NewCell) -> str:
    with Server() as server, closing(Tabwright(lab)) as ours, closing(PlaywrightMcp(lab)) as theirs:
        ours.start()
        theirs.start()
        own = {"Small page": pages.SMALL, "Form": pages.FORM, "5,000 elements": pages.orders(5000)}
        urls = {title: server.page(html) for title, html in own.items()}
        urls |= {title: server.url(path) for title, path, _ in documents(lab, server)}
        rows = []
        for title, url in urls.items():
            first, whole, other = len(ours.navigate(url)), len(ours.whole_snapshot()), len(theirs.navigate(url))
            rows.append([title, figure(first), figure(whole), figure(other), ratio(whole, other)])
    header = [
        "Characters",
        "Tabwright, on arrival",
        "Tabwright, whole page",
        theirs.title,
        "Whole / theirs (target 0.5x)",
    ]
    return table(header, rows)
