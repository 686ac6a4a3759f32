# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The command line of bine-plot."""

import argparse
import os
import sys
from pathlib import Path
from typing import Optional, TypeVar

from baseline import against
from panels import arrange, omissions
from profiles import Cost, Rank, read_profile, read_ranks
from results import Result, read_results
from table import InputError
from traffic_bars import Traffic, draw_traffic, read_traffic

DESCRIPTION = """\
Draws the CSV of bine-bench, of its test bed, of coll_bine_profile_file or of `bine traffic`.

charts:
  time      time against size, of stock Open MPI and each algorithm, with quartiles
  speedup   speed-up over stock against size, with quartiles
  best      a heat map of the best algorithm and its speed-up
  profile   where a job's time in collectives went; several runs stand side by side
  waiting   how long each rank of a profile waited for the others
  traffic   each algorithm's bytes over their lower bound, at each level"""

EPILOG = """\
example:
  bine-plot best out.csv -o best.svg

Rows that were skipped or wrong are named below the chart and on standard error.
The exit status is 1 if a result was wrong, and 2 for bad usage or input."""

Row = TypeVar("Row", Result, Cost, Traffic)


def name_list(text: str) -> list[str]:
    return [name.strip().lower() for name in text.split(",")]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bine-plot", description=DESCRIPTION, epilog=EPILOG,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("chart", choices=["time", "speedup", "best", "profile", "waiting", "traffic"],
        help="what to draw")
    add("files", metavar="CSV", type=Path, nargs="+", help="results; several are combined")
    add("-o", "--output", metavar="FILE", type=Path, required=True,
        help="a .png, .svg or .pdf file")
    add("--collectives", metavar="LIST", type=name_list, help="only these, such as bcast,ibcast")
    add("--algorithms", metavar="LIST", type=name_list, help="only these, such as auto,ring")
    add("--baseline", metavar="NAME", default="stock",
        help="compare with an algorithm, such as ring or bine/64k, or with the same cases in an "
             "earlier CSV file, instead of stock")
    add("--title", metavar="TEXT", default="", help="a heading")
    add("--version", action="version",
        version=f"bine-plot {os.environ.get('COLL_BINE_VERSION')}")
    options = parser.parse_intermixed_args()
    if options.output.suffix.lower() not in (".png", ".svg", ".pdf"):
        parser.error(f"the name of the output must end in .png, .svg or .pdf: {options.output}")
    if options.chart == "profile" and options.baseline != "stock":
        parser.error("the profile chart takes no --baseline; name both profiles to compare them")
    if options.chart == "waiting" and (options.baseline != "stock" or options.collectives
                                       or options.algorithms or len(options.files) > 1):
        parser.error("the waiting chart takes one profile, and no --baseline, --collectives or "
                     "--algorithms")
    if options.chart == "traffic" and (options.baseline != "stock" or options.collectives):
        parser.error("the traffic chart takes no --baseline or --collectives")
    return options


def only(results: list[Row], field: str, names: Optional[list[str]]) -> list[Row]:
    if not names or names == ["all"]:
        return results
    present = sorted({getattr(result, field) for result in results})
    for name in names:
        if name not in present:
            raise InputError(f"no rows of the {field} '{name}'; there are {', '.join(present)}")
    return [result for result in results if getattr(result, field) in names]


def chosen(results: list[Row], options: argparse.Namespace) -> list[Row]:
    return only(only(results, "collective", options.collectives), "algorithm", options.algorithms)


def plot(options: argparse.Namespace) -> int:
    paths = list(dict.fromkeys(options.files))
    results: list[Result] = []
    costs: list[Cost] = []
    bars: list[Traffic] = []
    ranks: list[Rank] = []
    if options.chart == "traffic":
        bars = only([bar for path in paths for bar in read_traffic(path, len(paths) > 1)],
                    "algorithm", options.algorithms)
    elif options.chart == "waiting":
        ranks = read_ranks(paths[0])
    elif options.chart == "profile":
        costs = chosen([cost for path in paths for cost in read_profile(path)], options)
    else:
        results = [result for path in paths for result in read_results(path)]
        results = chosen(against(options.baseline, results), options)

    try:
        # Only now, so that --help works without matplotlib.
        from picture import draw_results, new_figure, render
        from profile_bars import draw_profile
        from rank_bars import draw_ranks
    except ImportError as error:
        raise InputError(f"{sys.executable} cannot load matplotlib ({error}); install "
                         "python3-matplotlib, or set PYTHON to a Python that has it") from None
    figure = new_figure()
    notes = []
    if bars:
        draw_traffic(figure, bars)
    elif ranks:
        notes = draw_ranks(figure, ranks)
    elif costs:
        notes = draw_profile(figure, costs)
    else:
        panels = arrange(results)
        notes = omissions(panels)
        draw_results(figure, options.chart, panels, options.baseline)
    for note in notes:
        print(f"bine-plot: {note}", file=sys.stderr)
    image = render(figure, options.title, notes, options.output.suffix[1:].lower())
    try:
        options.output.write_bytes(image)
    except OSError as error:
        raise InputError(f"cannot write {options.output}: {error.strerror}") from None
    return int(any(result.status == "wrong" for result in results))


def main() -> int:
    try:
        return plot(parse_arguments())
    except InputError as error:
        print(f"bine-plot: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
