"""Times Tabwright beside its peers, on one browser and the same pages. TABWRIGHT_BIN names the binary to time."""

import argparse
import sys
from functools import partial
from pathlib import Path

from tests.support import ROOT

from .chart import chart
from .comparison import compare, times
from .lab import Lab
from .measuring import Cell
from .report import machine
from .steps import STEPS
from .studies import STUDIES, WIDE
from .tools import TOOLS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    rows = [*STEPS, *STUDIES]
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--rows", nargs="+", choices=[*rows, *WIDE], default=rows)
    parser.add_argument("--wide", dest="rows", action="store_const", const=list(WIDE), help="all the wide rows")
    parser.add_argument("--repeats", type=int, default=40, help="samples after the warm-up (default: 40)")
    parser.add_argument("--seconds", type=float, default=4, help="fewer samples once they add up to this (default: 4)")
    parser.add_argument("--folder", type=Path, default=ROOT / "target/bench", help="for the peers and the results")
    options = parser.parse_args()

    lab = Lab(options.folder)
    new_cell = partial(Cell, options.repeats, options.seconds)
    with (lab.folder / "results.md").open("w") as results_file:

        def report(*sections: str) -> None:
            for section in filter(None, sections):
                for out in (sys.stdout, results_file):
                    print(section, end="\n\n", file=out, flush=True)

        report(machine(lab))
        if steps := [key for key in STEPS if key in options.rows]:
            results, memory = compare({name: TOOLS[name](lab) for name in options.tools}, steps, new_cell)
            report(times(results), memory)
            (lab.folder / "chart.svg").write_text(chart(results))
        for key, study in (STUDIES | WIDE).items():
            if key in options.rows:
                print(key, file=sys.stderr)
                report(study(lab, new_cell))
    print(f"The figures and the chart are in {lab.folder}", file=sys.stderr)


main()
