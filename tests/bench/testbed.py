#!/usr/bin/python3
"""Run bine-bench, or another MPI program, on hosts in groups with slow links between the groups.

The hosts are network namespaces of this machine, so this needs root. Nothing outlives the command.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import TextIO

# Run by root, Python would leave files in the source tree that its owner cannot remove.
sys.dont_write_bytecode = True

from bed import isolation, launch, network  # noqa: E402
from bed.layout import Layout, parse_groups  # noqa: E402
from bed.options import (add_job_options, bench_beside, explained,  # noqa: E402
                         find_delay_program, find_plugin, parse_count, uplink_rate)
from bed.report import MIB, Report  # noqa: E402

# The caller's arguments come after these, and so override them.
BENCH_DEFAULTS = ["--collectives", "allreduce,bcast,reduce,allgather,reduce_scatter",
                  "--sizes", "1m", "--batches", "3"]

EPILOG = f"""\
Arguments after -- go to bine-bench, and override these:
  {' '.join(BENCH_DEFAULTS)}

examples:
  %(prog)s 3+5+6+2 -- --algorithms bine --collectives bcast,allgather
  %(prog)s 3+5+6+2 --topology -- --forms all --collectives allreduce
  %(prog)s 1+1+1+1 --ranks-per-host 4 --mca coll_han_priority 100
  %(prog)s 3+5+6+2 --slow-motion -- --sizes 8,32k --learn 200
  %(prog)s 2+3 --program -- ./app input

The exit status is the job's, or {isolation.EXIT_UNAVAILABLE} if the bed cannot run here."""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(usage="%(prog)s LAYOUT [OPTION]... [-- ARGUMENT...]",
                                     description=__doc__, epilog=EPILOG,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("groups", metavar="LAYOUT", type=explained(parse_groups),
        help="hosts in each group, such as 3+5+6+2")
    add("--ranks-per-host", metavar="N", type=explained(parse_count), default=1, help="default: 1")
    add("--interleaved", action="store_true", help="deal the hosts to the groups in turn")
    add("--pods", metavar="SIZES", type=explained(parse_groups), default=(),
        help="a second level with slow uplinks: the groups in each pod, such as 2+2")
    add("--count-pods", action="store_true", help="count their uplinks instead of the groups'")
    add_job_options(parser)
    output = parser.add_mutually_exclusive_group().add_argument
    output("--csv", metavar="FILE", help="also write the results as CSV")
    output("--program", action="store_true", help="run the command after -- instead of bine-bench")
    return parser


def run_bench(command: list[str], env: dict[str, str], report: Report) -> int:
    counters = ",".join(str(path) for path in network.counter_files(report.layout))
    columns: list[str] = []
    with subprocess.Popen([*command, "--counters", counters, "--csv", "-"], env=env, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as job:
        assert job.stdout is not None
        for line in job.stdout:
            fields: list[str] = next(csv.reader([line]), [])
            if fields[:1] == ["format"]:
                columns = fields
            elif columns and len(fields) == len(columns):
                report.add(dict(zip(columns, fields)))
            else:
                print(line, end="", flush=True)
    report.print_summary()
    return job.returncode


def run_program(command: list[str], env: dict[str, str], layout: Layout) -> int:
    start = time.monotonic()
    status = subprocess.run(command, env=env).returncode
    seconds = time.monotonic() - start
    counts = network.read_counters(layout)
    traffic = network.traffic_from_counters(sum(counts), max(counts))
    print(f"testbed: {seconds:.2f} s, {traffic.total / MIB:.2f} MiB over all uplinks, "
          f"{traffic.busiest / MIB:.2f} MiB on the busiest, launch included")
    return status


def run_on_bed(options: argparse.Namespace, program: list[str], plugin: Path,
               csv_file: TextIO | None) -> int:
    layout = Layout(options.groups, options.ranks_per_host, options.interleaved, options.pods,
                    options.count_pods)
    network.build(layout, options.rate, options.delay_program)
    command = launch.prepare_mpirun(layout, options.topology, dict(options.mca), plugin) + program
    env = launch.job_environment(plugin, isolation.PRIVATE_DIR)
    print(f"testbed: {layout.ranks} ranks on {layout} hosts"
          f"{' in slow motion' if options.slow_motion else ''}"
          f"{', interleaved' if layout.interleaved else ''}, uplinks of {options.rate / 1e6:g} "
          f"Mbit/s, {'with a' if options.topology else 'no'} topology file", flush=True)
    if options.program:
        return run_program(command, env, layout)
    return run_bench(command, env, Report(layout, options.rate, options.topology, csv_file))


def main(arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = make_parser()
    options = parser.parse_args(arguments[:split])
    program = arguments[split + 1:]
    plugin = find_plugin(parser, options.build_dir)
    options.rate = uplink_rate(options)
    options.delay_program = find_delay_program(parser, options)

    if (options.pods or options.count_pods) and sum(options.pods) != len(options.groups):
        parser.error(f"--pods must add up to the {len(options.groups)} groups")
    if not options.program:
        if any(word.partition("=")[0] in ("--csv", "--counters") for word in program):
            parser.error("the bed sets bine-bench's --csv and --counters; give --csv before --")
        program = [str(bench_beside(plugin)), *BENCH_DEFAULTS, *program]
    elif not program:
        parser.error("--program needs a command after --")
    if shutil.which(program[0]) is None:
        parser.error(f"{program[0]} is not a program")

    try:
        isolation.check_prerequisites()
        csv_file = open(options.csv, "w") if options.csv else None
        return isolation.run_isolated(lambda: run_on_bed(options, program, plugin, csv_file))
    except isolation.Unavailable as problem:
        return problem.report()
    except OSError as problem:
        print(f"testbed: {problem}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
