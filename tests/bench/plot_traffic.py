#!/usr/bin/python3
"""Draws docs/images/traffic.svg: what an allreduce saves between groups on real allocations."""

import argparse
import csv
import statistics
import subprocess
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

BASELINE = "rabenseifner"
COLOURS = {"bine_bandwidth": "#0072b2", "bine_hier": "#d55e00"}
LEAST_NODES = 32

Job = dict[str, str]


def count(bine: Path, allocations: Path, algorithm: str) -> list[Job]:
    """The jobs of LEAST_NODES or more, with a `groups` and a `global_traffic` column."""
    output = subprocess.check_output(
        [bine, "traffic", "allreduce", algorithm, "--allocations", allocations, "--csv"], text=True)
    return [job for job in csv.DictReader(output.splitlines())
            if sum(group_sizes(job)) >= LEAST_NODES]


def group_sizes(job: Job) -> list[int]:
    return [int(size) for size in job["groups"].split("+")]


def savings(traffic: list[float], baseline: list[Job]) -> list[float]:
    """In percent, sorted. A job in one group has nothing to save."""
    bases = [float(job["global_traffic"]) for job in baseline]
    return sorted(100 * (1 - own / base) if base else 0 for own, base in zip(traffic, bases))


def draw(curves: dict[str, list[float]], bound: list[float]) -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    shares = [100 * (i + 0.5) / len(bound) for i in range(len(bound))]
    axes.plot(shares, bound, color="#cccccc", linewidth=7,
              label=f"lower bound: mean {statistics.mean(bound):.1f}%")
    for name, curve in reversed(curves.items()):
        axes.plot(shares, curve, color=COLOURS[name],
                  label=f"{name}: mean {statistics.mean(curve):.1f}%")
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(title=f"Allreduce on {len(bound)} real jobs of {LEAST_NODES} nodes or more",
             xlabel="Jobs, sorted by saving (%)", xlim=(0, 100),
             ylabel=f"Bytes between groups saved\nagainst {BASELINE} (%)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#eeeeee")
    axes.legend(loc="lower right", frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bine", type=Path, help="the bine tool")
    parser.add_argument("allocations", type=Path, help="a CSV file with a column 'groups'")
    parser.add_argument("image", type=Path, help="the SVG file to write")
    options = parser.parse_args()

    baseline = count(options.bine, options.allocations, BASELINE)
    curves = {}
    for name in COLOURS:
        jobs = count(options.bine, options.allocations, name)
        curves[name] = savings([float(job["global_traffic"]) for job in jobs], baseline)
    bound = savings([2 * (len(group_sizes(job)) - 1) for job in baseline], baseline)

    # With a fixed salt and no date, the same figures give the same file.
    with rc_context({"svg.hashsalt": "bine", "svg.fonttype": "none"}):
        draw(curves, bound).savefig(options.image, metadata={"Date": None})


if __name__ == "__main__":
    main()
