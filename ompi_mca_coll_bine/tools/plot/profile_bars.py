# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Where the time in collectives went: a bar for each row, with the runs side by side."""

from collections import defaultdict

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from labels import counted, literal, time_text
from profiles import Cost, Kind

MOST_KINDS = 20
INCHES_PER_BAR = 0.2


def draw_profile(figure: Figure, costs: list[Cost]) -> list[str]:
    """Returns notes on what is left out."""
    paths = list(dict.fromkeys(cost.path for cost in costs))
    by_kind: dict[Kind, list[Cost]] = defaultdict(list)
    for cost in costs:
        by_kind[cost.kind].append(cost)
    kinds = sorted(by_kind, key=lambda kind: -max(cost.share for cost in by_kind[kind]))

    axes = figure.add_subplot()
    place = 0.0
    ticks = []
    for kind in kinds[:MOST_KINDS]:
        ticks.append(place + (len(by_kind[kind]) - 1) / 2)
        for cost in by_kind[kind]:
            axes.barh(place, cost.mean, height=0.9, color=f"C{paths.index(cost.path) % 10}")
            axes.barh(place, cost.waiting, height=0.9, color="white", alpha=0.6)
            axes.hlines(place, cost.least, cost.most, color="black", linewidth=0.8)
            axes.text(cost.most, place, literal(f"  {cost.share:.1%} {cost.algorithm}"),
                      va="center", fontsize=7.5)
            place += 1
        place += 0.5
    figure.set_size_inches(9, 1.3 + INCHES_PER_BAR * (place + len(paths)))
    axes.set_yticks(ticks)
    axes.set_yticklabels([literal(str(kind)) for kind in kinds[:MOST_KINDS]], fontsize=8)
    axes.set_ylim(place - 0.5, -1)
    axes.margins(x=0.25)
    axes.xaxis.set_major_formatter(lambda value, _: time_text(value))
    axes.set_xlabel("time on a rank: mean, least and most; then the share of the run"
                    + (". Pale: waiting" if any(cost.waiting for cost in costs) else ""))
    legend = axes.legend([Patch(color=f"C{index % 10}") for index in range(len(paths))],
                         ["name"] * len(paths), loc="lower left", bbox_to_anchor=(0, 1),
                         frameon=False, fontsize=8)
    for text, path in zip(legend.get_texts(), paths):
        share = sum(cost.share for cost in costs if cost.path == path)
        text.set_text(literal(f"{path}: {share:.1%} of the run"))

    hidden = [cost for kind in kinds[MOST_KINDS:] for cost in by_kind[kind]]
    return [f"not drawn: {counted(len(own), 'row')} of {path}, with "
            f"{sum(cost.share for cost in own):.1%} of the run"
            for path in paths if (own := [cost for cost in hidden if cost.path == path])]
