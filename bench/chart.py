"""Draws wide.py's figures for the docs. Usage: chart.py C.csv PYTHON.csv CHART.svg"""

import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from results import CONDITIONS, by_operation, read

STYLES = (
    ("o", "#1f77b4", "#1f77b4"),
    ("s", "#d95f02", "#d95f02"),
    ("o", "#1f77b4", "none"),
    ("s", "#d95f02", "none"),
)


def speed_ups(path: Path) -> dict[str, list[float]]:
    """Of every operation that has a rival, in the order of CONDITIONS, the lowest first."""
    ratios = {
        name: [figures.rival[each] / figures.ours[each] for each in CONDITIONS]
        for name, figures in by_operation(read(path)).items()
        if all(each in figures.rival and each in figures.ours for each in CONDITIONS)
    }
    return dict(sorted(ratios.items(), key=lambda item: item[1][0]))


def main() -> None:
    *sources, target = map(Path, sys.argv[1:])
    panels = dict(zip(("C", "Python"), map(speed_ups, sources), strict=True))
    if not all(panels.values()):
        sys.exit("Nothing to draw: only CUDA has rivals.")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "speed", "font.size": 8})
    height = 1.2 + 0.15 * max(map(len, panels.values()))
    figure = Figure(figsize=(10, height), layout="constrained")
    for axes, (language, ratios) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        columns = zip(*ratios.values(), strict=True)
        for (threads, live), (marker, edge, face), column in zip(
            CONDITIONS, STYLES, columns, strict=True
        ):
            label = f"{threads} thread{'s' * (threads > 1)}, {live:,} live objects"
            axes.plot(
                column,
                list(ratios),
                marker,
                mec=edge,
                mfc=face,
                ms=4 + 2 * (face == "none"),
                label=label,
            )
        axes.axvline(1, color="0.3", linewidth=0.8)
        axes.set(
            title=language,
            xscale="log",
            xlabel="Times faster than the fastest rival",
            ylim=(-1, len(ratios)),
        )
        axes.xaxis.set_major_formatter("{x:g}x")
        axes.tick_params(which="both", length=0)
        axes.xaxis.set_minor_locator(NullLocator())
        axes.grid(color="0.92")
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False
    )
    figure.savefig(target, metadata={"Date": None})


if __name__ == "__main__":
    main()
