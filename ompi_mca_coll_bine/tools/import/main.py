# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The command line of bine-import."""

import argparse
import os
import sys
from pathlib import Path

import pico
import slurm_yaml
from text import InputError

DESCRIPTION = """\
Reads other projects' files for bine.

commands:
  slurm   prints Slurm's topology.yaml as lines for coll_bine_topology_file
  pico    prints each algorithm's saving on the job allocations that PICO publishes"""

EPILOG = """\
examples:
  bine-import slurm /etc/slurm/topology.yaml > topology.txt
  bine-import pico pico/tracer/sinfo/leonardo.tar.gz pico/tracer/sinfo/lumi.tar.gz

The exit status is 2 for bad usage or input."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bine-import", description=DESCRIPTION, epilog=EPILOG,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("command", choices=["slurm", "pico"], help="what to read")
    add("files", metavar="FILE", type=Path, nargs="+",
        help="for pico: archives, directories, host lists or CSV files")
    add("--topology", metavar="NAME", help="slurm: this one instead of the cluster's default")
    add("--map", metavar="FILE", type=Path,
        help="pico: Leonardo's cells (default: maps/leonardo.txt in a directory above FILE)")
    add("--collective", metavar="NAME", help="pico: default: allreduce")
    add("--algorithm", metavar="NAME", help="pico: default: all")
    add("--baseline", metavar="NAME", help="pico: default: rabenseifner")
    add("--least-nodes", metavar="N", type=int, help="pico: leave smaller jobs out")
    add("--csv", action="store_const", const=True,
        help="pico: instead, print the jobs for `bine traffic --allocations`")
    add("--version", action="version",
        version=f"bine-import {os.environ.get('COLL_BINE_VERSION')}")
    options = parser.parse_intermixed_args()
    for name, value in vars(options).items():
        owner = "slurm" if name == "topology" else "pico"
        if name not in ("command", "files") and value is not None and options.command != owner:
            parser.error(f"--{name.replace('_', '-')} is for {owner}")
    if options.command == "slurm" and len(options.files) > 1:
        parser.error("slurm takes one file")
    return options


def main() -> int:
    options = parse_arguments()
    try:
        if options.command == "slurm":
            print(*slurm_yaml.convert(options.files[0], options.topology), sep="\n")
            return 0
        jobs = pico.table_of_jobs(options.files, options.map, options.least_nodes or 0)
        if options.csv:
            print(jobs, end="")
            return 0
        return pico.print_savings(jobs, options.collective or "allreduce", options.algorithm,
                                  options.baseline or "rabenseifner")
    except InputError as error:
        print(f"bine-import: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
