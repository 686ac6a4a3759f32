#!/usr/bin/python3
"""Simulate bine's algorithms on large machines, beside SimGrid's imitations of Open MPI and MPICH.

Needs a build that found SimGrid, and `make check-programs`.
"""

import argparse
import csv
import os
import re
import sys
from pathlib import Path

from sim.launch import SELECTORS, Simulator
from sim.machines import Machine, parse_machine

SOURCE_DIR = Path(__file__).resolve().parents[2]

COLLECTIVES = ["allgather", "allreduce", "bcast"]
TORUS_ALGORITHMS = [*SELECTORS, "auto", "bine", "bine_cart", "bine_cart_multiport"]
DRAGONFLY_ALGORITHMS = [*SELECTORS, "auto", "bine", "bine_hier"]
CSV_COLUMNS = ["machine", "groups", "collective", "algorithm", "bytes", "simulated_seconds",
               "problem"]
SUFFIXES = {"g": 1 << 30, "m": 1 << 20, "k": 1 << 10, "": 1}

# Simulated seconds by algorithm, then by size.
Results = dict[str, dict[int, float]]


def parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d+)([kmg]?)", text.lower())
    size = int(match[1]) * SUFFIXES[match[2]] if match else 0
    if not 0 < size <= SUFFIXES["g"]:
        raise argparse.ArgumentTypeError(f"'{text}' is no size from 1 to 1g, such as 8 or 64k")
    return size


def size_text(size: int) -> str:
    return next(f"{size // unit}{suffix}" for suffix, unit in SUFFIXES.items() if size % unit == 0)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("machines", metavar="MACHINE", nargs="+",
        help="torus:8x8x8; dragonfly:256 or fat-tree:128 for so many scattered nodes; "
             "dragonfly:32x4 has 4 ranks on each")
    add("--collective", choices=COLLECTIVES, default="allreduce", help="default: %(default)s")
    add("--algorithms", metavar="NAMES", type=lambda text: text.split(","),
        help=f"from `bine list`, auto, or a selector (default: {','.join(TORUS_ALGORITHMS)} on a "
             f"torus, and otherwise {','.join(DRAGONFLY_ALGORITHMS)})")
    add("--sizes", type=lambda text: sorted(set(map(parse_size, text.split(",")))),
        default="8,8k,1m,16m,64m", help="of the whole vector (default: %(default)s)")
    add("--segment-size", metavar="SIZE", type=parse_size, default=0,
        help="for bine's algorithms (default: their own)")
    add("--seed", type=int, default=1, help="of the allocation (default: %(default)s)")
    add("--message-cost", metavar="NANOSECONDS", type=float, default=200,
        help="the sender's time for each message, on both sides (default: %(default)s)")
    add("--cfg", metavar="NAME:VALUE", action="append", default=[],
        help="a SimGrid setting, for all algorithms; may be repeated")
    add("--time-limit", metavar="SECONDS", type=float, default=120,
        help="real time for all sizes of one algorithm (default: %(default)s)")
    add("--csv", metavar="FILE", type=argparse.FileType("w"), default=os.devnull,
        help="also write the results as CSV")
    add("--build-dir", metavar="DIR", type=Path,
        default=os.environ.get("BINE_BUILD_DIR", SOURCE_DIR / "build"),
        help="the build to run (default: $BINE_BUILD_DIR, or build/)")
    return parser


def print_row(label: str, cells: list[str], note: str = "") -> None:
    print(f"{label:<22}{''.join(f'{cell:>11}' for cell in cells)}  {note}".rstrip(), flush=True)


def print_speedups(results: Results, sizes: list[int]) -> None:
    ours = [times for name, times in results.items() if name not in SELECTORS]
    best = {size: min((times[size] for times in ours if size in times), default=0)
            for size in sizes}
    for selector in SELECTORS:
        if ours and (theirs := results.get(selector)):
            print_row(f"{selector} / best of bine",
                      [f"{theirs[size] / best[size]:.2f}" if size in theirs and best[size] else "-"
                       for size in sizes])


def compare(simulator: Simulator, machine: Machine, options: argparse.Namespace) -> bool:
    """Prints a machine's table as it fills, and adds its rows to the CSV. False if a run failed."""
    sizes: list[int] = options.sizes
    defaults = TORUS_ALGORITHMS if machine.dimensions else DRAGONFLY_ALGORITHMS
    groups = "+".join(map(str, machine.groups))
    layout = "" if machine.dimensions else f" in groups of {groups}"
    print(f"{options.collective} on {machine.name}{layout}, simulated microseconds")
    print_row("algorithm", [size_text(size) for size in sizes])

    results: Results = {}
    succeeded = True
    for algorithm in options.algorithms or defaults:
        timings = simulator.run(machine, options.collective, algorithm, sizes)
        times = results[algorithm] = dict(zip(sizes, timings.seconds))
        succeeded &= not timings.failed
        print_row(algorithm, [f"{times[size] * 1e6:.1f}" if size in times else "-"
                              for size in sizes], timings.problem)
        csv.writer(options.csv, lineterminator="\n").writerows(
            [machine.name, groups, options.collective, algorithm, size,
             times.get(size), "" if size in times else timings.problem] for size in sizes)
    print_speedups(results, sizes)
    print()
    return succeeded


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    try:
        machines = [parse_machine(text, options.seed) for text in options.machines]
    except ValueError as problem:
        parser.error(str(problem))
    runner = options.build_dir.resolve() / "tests" / "bench" / ".libs" / "smpi_runner.so"
    if not runner.exists():
        parser.error(f"{runner} is missing: install SimGrid (libsimgrid-dev), configure again, "
                     "and run `make check-programs`")

    simulator = Simulator(runner, options.cfg, options.segment_size, options.time_limit,
                          options.message_cost * 1e-9)
    with options.csv:
        print(*CSV_COLUMNS, sep=",", file=options.csv)
        return 0 if all([compare(simulator, machine, options) for machine in machines]) else 1


if __name__ == "__main__":
    sys.exit(main())
