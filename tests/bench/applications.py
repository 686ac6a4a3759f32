#!/usr/bin/python3
"""Time packaged applications with bine and with stock Open MPI, on this node and on the test bed.

Every result is checked against stock's. The bed needs root. See docs/applications.md.
"""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path
from typing import TextIO

# Run by root, Python would leave files in the source tree that its owner cannot remove.
sys.dont_write_bytecode = True

from apps.application import Application, Failure  # noqa: E402
from apps.catalogue import APPLICATIONS  # noqa: E402
from apps.measure import measure  # noqa: E402
from apps.places import Bed, Node  # noqa: E402
from apps.report import Report, start_csv  # noqa: E402
from bed import isolation, launch  # noqa: E402
from bed.layout import Layout, parse_groups  # noqa: E402
from bed.options import (add_job_options, bench_beside, explained,  # noqa: E402
                         find_delay_program, find_plugin, parse_count, uplink_rate)

ROUNDS = {"node": 5, "bed": 3}

EPILOG = f"""\
codes:
  {' '.join(APPLICATIONS)}

The exit status is 1 if a code failed or gave a wrong result, 2 for bad usage or a missing code,
and {isolation.EXIT_UNAVAILABLE} if the bed cannot run here."""


def parse_code(text: str) -> Application:
    if text.lower() not in APPLICATIONS:
        raise ValueError(f"the codes are {', '.join(APPLICATIONS)}")
    return APPLICATIONS[text.lower()]


def parse_ranks(text: str) -> int:
    if parse_count(text) < 2:
        raise ValueError("bine serves jobs of 2 ranks or more")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(usage="%(prog)s [OPTION]... [CODE]...", description=__doc__,
                                     epilog=EPILOG,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("codes", metavar="CODE", nargs="*", type=explained(parse_code), help="default: all")
    add("--only", choices=ROUNDS, help="run in one place")
    add("--rounds", metavar="N", type=explained(parse_count),
        help="runs of each side (default: {node} on the node, {bed} on the bed)".format(**ROUNDS))
    add("--ranks", metavar="N", type=explained(parse_ranks), default=2,
        help="on the node (default: %(default)s)")
    add("--layout", type=explained(parse_groups), default="1+1+1",
        help="the bed's hosts in each group (default: %(default)s)")
    add("--ranks-per-host", metavar="N", type=explained(parse_count), default=4,
        help="on the bed (default: %(default)s)")
    add_job_options(parser)
    add("--csv", metavar="FILE", help="also write the results as CSV")
    add("--keep", metavar="DIR", type=Path,
        help="work in this new directory, and leave the inputs, outputs and profiles there")
    return parser


def refuse_missing(parser: argparse.ArgumentParser, applications: list[Application]) -> None:
    lines = [f"{parser.prog}: {application.name} needs the package {' and '.join(packages)}\n"
             for application in applications if (packages := application.missing_packages())]
    if lines:
        parser.exit(2, "".join(lines) + "Run `config/install-packages.sh applications`, or name "
                    "only the other codes.\n")


def run_in(place: Node, options: argparse.Namespace, directory: Path, bench: Path,
           csv_file: TextIO | None) -> int:
    rounds = options.rounds or ROUNDS[place.name]
    report = Report(place, rounds, csv_file)
    for application in options.codes:
        try:
            report.add(application.name, measure(
                application, place, directory / place.name / application.name, rounds, bench))
        except Failure as problem:
            report.add_failure(application.name, problem)
    report.print_summary()
    return 0 if len(report.rows) == len(options.codes) else 1


def run(options: argparse.Namespace, layout: Layout, plugin: Path, directory: Path,
        csv_file: TextIO | None) -> int:
    environment = launch.job_environment(plugin, directory) | {"OMP_NUM_THREADS": "1"}
    mca = dict(options.mca)
    rest = (options, directory, bench_beside(plugin), csv_file)
    node_status = bed_status = 0
    if options.only != "bed":
        node_status = run_in(Node(options.ranks, mca, environment), *rest)
    # The bed comes last: this process cannot start another after it.
    if options.only != "node":
        try:
            isolation.check_prerequisites()
            bed_status = isolation.run_isolated(lambda: run_in(
                Bed(layout, uplink_rate(options), options.delay_program, options.topology, mca,
                    environment), *rest))
        except isolation.Unavailable as problem:
            bed_status = problem.report()
    return node_status or bed_status


def main(arguments: list[str]) -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args(arguments)
    options.codes = list(dict.fromkeys(options.codes or APPLICATIONS.values()))
    layout = Layout(options.layout, options.ranks_per_host)
    if layout.ranks < 2:
        parser.error("the bed has one rank, and bine serves jobs of 2 ranks or more")
    plugin = find_plugin(parser, options.build_dir)
    options.delay_program = find_delay_program(parser, options)
    refuse_missing(parser, options.codes)

    with contextlib.ExitStack() as stack:
        try:
            if options.keep:
                options.keep.mkdir(parents=True)
            csv_file = stack.enter_context(open(options.csv, "w")) if options.csv else None
        except OSError as problem:
            parser.error(str(problem))
        if csv_file is not None:
            start_csv(csv_file)
        directory = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        return run(options, layout, plugin, directory.resolve(), csv_file)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
