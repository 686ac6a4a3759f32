# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The CSV of `bine traffic`: a bar for each algorithm, and a panel for each level."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from labels import literal
from table import InputError, read_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INCHES_PER_BAR = 0.2


@dataclass(frozen=True)
class Traffic:
    panel: str
    algorithm: str
    times_bound: float


def read_traffic(path: Path, names_file: bool) -> list[Traffic]:
    bars = []
    for row in read_rows(path, "times_bound", "`bine traffic --csv`"):
        if not row.optional("times_bound"):
            raise row.error("times_bound is empty: nothing has to cross in this layout")
        place = ("on the busiest link" if "busiest_link" in row.cells
                 else f"between {row.optional('between') or 'groups'}")
        bars.append(Traffic(f"{path}: {place}" if names_file else place,
                            row.text("algorithm").lower(), row.positive("times_bound", True)))
    if not bars:
        raise InputError(f"{path}: no rows follow the header")
    return bars


def draw_traffic(figure: "Figure", bars: list[Traffic]) -> None:
    panels: dict[str, list[Traffic]] = defaultdict(list)
    for bar in bars:
        panels[bar.panel].append(bar)
    heights = [len(own) + 3 for own in panels.values()]
    figure.set_size_inches(7, 0.5 + INCHES_PER_BAR * sum(heights))
    grid = figure.add_gridspec(len(panels), height_ratios=heights)
    for index, (title, own) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[index])
        drawn = axes.barh(range(len(own)), [bar.times_bound for bar in own])
        axes.bar_label(drawn, fmt=" %.2f", fontsize=7.5)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_yticks(range(len(own)))
        axes.set_yticklabels([literal(bar.algorithm) for bar in own], fontsize=8)
        axes.set_ylim(len(own) - 0.5, -0.5)
        axes.margins(x=0.12)
        axes.set_xlabel(literal(f"{title}: bytes over their lower bound"))
