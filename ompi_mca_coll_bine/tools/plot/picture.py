# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Puts a chart, its title and its footnotes into one image."""

import io
import textwrap

import matplotlib
from matplotlib.figure import Figure

from curves import draw_curves
from heat_map import draw_heat_map
from labels import literal
from panels import Panel

MOST_FOOTNOTES = 6
LETTERS_PER_INCH = 17


def new_figure() -> Figure:
    # The user's matplotlibrc could send text through TeX. The salt makes SVG repeatable.
    matplotlib.rcdefaults()
    matplotlib.rcParams.update({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "bine"})
    return Figure(constrained_layout=True)


def draw_results(figure: Figure, chart: str, panels: list[Panel], baseline: str) -> None:
    if chart == "best":
        draw_heat_map(figure, panels, baseline)
    else:
        draw_curves(figure, panels, chart == "time", baseline)


def render(figure: Figure, title: str, notes: list[str], kind: str) -> bytes:
    if title:
        figure.suptitle(literal(title), fontsize=12)

    if len(notes) > MOST_FOOTNOTES + 1:
        notes = notes[:MOST_FOOTNOTES] + [f"and {len(notes) - MOST_FOOTNOTES} more"]
    width = int(figure.get_figwidth() * LETTERS_PER_INCH)
    footnotes = "\n".join(textwrap.fill(note, width, subsequent_indent="    ") for note in notes)
    figure.text(0.01, -0.01, literal(footnotes), va="top", fontsize=7, color="dimgray")

    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=120, bbox_inches="tight",
                   metadata={"CreationDate" if kind == "pdf" else "Date": None})
    return image.getvalue()
