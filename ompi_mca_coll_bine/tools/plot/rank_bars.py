# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Each rank's time in collectives, split into moving data and waiting. A late rank waits least."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from labels import literal, time_text
from profiles import Rank

MOST_BARS = 512
MOST_NAMED = 3
# As in the profile's verdict: a rank is named if it is behind this share of the mean waiting.
LATE_SHARE = 0.25


def draw_ranks(figure: Figure, ranks: list[Rank]) -> list[str]:
    """Returns notes on the latest ranks, and on what is left out."""
    width = math.ceil((ranks[-1].number + 1) / MOST_BARS)
    latest_of_bar = {rank.number // width: rank
                     for rank in sorted(ranks, key=lambda rank: -rank.waiting)}
    places = [bar * width + (width - 1) / 2 for bar in latest_of_bar]
    moving = [rank.moving for rank in latest_of_bar.values()]
    waiting = [rank.waiting for rank in latest_of_bar.values()]

    figure.set_size_inches(9, 4)
    axes = figure.add_subplot()
    thickness = width * (0.8 if len(places) <= 64 else 1)
    axes.bar(places, moving, thickness, label="moving data")
    axes.bar(places, waiting, thickness, bottom=moving, label="waiting for late ranks")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(lambda value, _: time_text(value))
    axes.set_xlabel("rank")
    axes.set_ylabel("time in collectives")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncol=2, frameon=False)

    least = LATE_SHARE * sum(rank.waiting for rank in ranks) / len(ranks)
    late = sorted((rank for rank in ranks if rank.late > least), key=lambda rank: -rank.late)
    notes = []
    for rank in late[:MOST_NAMED]:
        axes.annotate(literal(f"rank {rank.number}\n{rank.host}"),
                      (rank.number, rank.moving + rank.waiting), (0, 24), fontsize=8, ha="center",
                      textcoords="offset points", arrowprops={"arrowstyle": "->"},
                      bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8})
        notes.append(f"the others waited {time_text(rank.late)} for rank {rank.number} "
                     f"(host {rank.host})")
    if width > 1:
        notes.append(f"each bar stands for {width} ranks, and shows the one that waited least")
    return notes
