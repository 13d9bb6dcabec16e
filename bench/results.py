"""The figures of wide.py, as a table with the worst gaps first. Usage: results.py FILE.csv"""

import csv
import itertools
import math
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

THREADS, LIVE = (1, 8), (10, 100_000)
CONDITIONS = [(threads, live) for live, threads in itertools.product(LIVE, THREADS)]
LEGEND = """\
ns a call on each thread, ours/the fastest rival's; ! is a failure. Gaps, worst first: R times the
rival; L times slower with 100,000 live than with 10; T times less work done by 8 threads than by 1.
operation|1 thread|8 threads|1, 100,000 live|8, 100,000 live|gaps"""
NOTABLE_GAP = 1.3


class Result(NamedTuple):
    operation: str
    threads: int
    live: int
    library: str
    ns: float


@dataclass
class Figures:
    """One operation's, by threads and live objects."""

    ours: dict[tuple[int, int], float] = field(default_factory=dict)
    rival: dict[tuple[int, int], float] = field(default_factory=dict)
    failed: bool = False

    def gaps(self) -> dict[str, float]:
        ours = defaultdict(lambda: math.nan, self.ours)
        (one, many), (few, crowd) = THREADS, LIVE
        ratios = {
            "R": [ours[condition] / ns for condition, ns in self.rival.items()],
            "L": [ours[threads, crowd] / ours[threads, few] for threads in THREADS],
            "T": [ours[many, live] / ours[one, live] / many for live in LIVE],
        }
        notable = {kind: [r for r in each if r > NOTABLE_GAP] for kind, each in ratios.items()}
        return {kind: max(each) for kind, each in notable.items() if each}


def read(path: Path) -> list[Result]:
    with path.open(newline="") as file:
        _, *rows = csv.reader(file)
    return [Result(a, int(b), int(c), d, float(e)) for a, b, c, d, e in rows]


def by_operation(results: Iterable[Result]) -> dict[str, Figures]:
    operations: dict[str, Figures] = defaultdict(Figures)
    for name, threads, live, library, ns in results:
        figures = operations[name]
        if math.isnan(ns):
            figures.failed = True
        else:
            side = figures.ours if library == "anystream" else figures.rival
            side[threads, live] = min(ns, side.get((threads, live), ns))
    return operations


def brief(number: float) -> str:
    """Two or three digits: 3.1, 154, 2.7k, 18k, 1.2M."""
    for unit, scale in (("M", 1e6), ("k", 1e3)):
        if number >= scale:
            return brief(number / scale) + unit
    return f"{number:.1f}" if number < 10 else f"{number:.0f}"


def line(name: str, figures: Figures) -> str:
    cells = [
        (brief(figures.ours[condition]) if condition in figures.ours else "-")
        + (f"/{brief(figures.rival[condition])}" if condition in figures.rival else "")
        for condition in CONDITIONS
    ]
    gaps = " ".join(kind + brief(ratio) for kind, ratio in figures.gaps().items())
    return "|".join([name, *cells, "!" * figures.failed + gaps]).rstrip("|")


def table(results: Iterable[Result]) -> str:
    operations = sorted(
        by_operation(results).items(),
        key=lambda item: (not item[1].failed, -max(item[1].gaps().values(), default=0)),
    )
    return "\n".join([LEGEND, *itertools.starmap(line, operations)])


if __name__ == "__main__":
    print(table(read(Path(sys.argv[1]))))
