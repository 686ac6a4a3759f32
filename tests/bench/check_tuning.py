#!/usr/bin/python3
"""Tune, then time the tuned file beside every forced algorithm at sizes that the tuner did not see.

The comparison is within one job. The exit status is 1 if a case is more than 10% behind the best.
"""

import argparse
import csv
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "helpers"))

import harness  # noqa: E402

TOLERANCE = 1.10


def bench(options, arguments, rules=None):
    """Runs bine-bench, and returns what it printed."""
    command = [harness.COMPONENT_DIR / "bine-bench", "--collectives", options.collectives,
               *arguments]
    if options.bed:
        # This parameter is what mpirun's --tune sets.
        tune = ["--mca", "mca_base_envar_file_prefix", rules] if rules else []
        launch = [Path(__file__).with_name("testbed.py"), options.bed, *tune, "--program", "--"]
    else:
        launch = ["mpirun", "-n", 2, *(["--tune", rules] if rules else [])]
    return harness.run(*launch, *command, timeout=None).stdout


def compare(rows):
    """Prints each case, and returns the tuned file's times over the best forced ones."""
    cases = defaultdict(dict)
    for row in rows:
        if row["status"] == "ok":
            cases[row["collective"], row["bytes"]][row["algorithm"]] = float(row["seconds"])
    ratios = []
    print(f"{'collective':16} {'bytes':>9}  {'best forced':28} tuned/best")
    for (collective, size), times in cases.items():
        tuned = times.pop("auto")
        best = min(times, key=times.get)
        ratios.append(tuned / times[best])
        print(f"{collective:16} {size:>9}  {best:28} {ratios[-1]:10.2f}")
    return ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--collectives", default="allreduce,bcast,reduce,allgather,reduce_scatter,alltoall")
    add("--bed", metavar="LAYOUT", help="run on the test bed instead of 2 ranks of this host")
    add("--budget", default="30", help="the tuner's (default: %(default)s)")
    add("--tune-sizes", default="16:4m:4", help="default: %(default)s")
    add("--check-sizes", default="104,3000,50000,700000,3000000", help="default: %(default)s")
    add("--time", default="0.04", help="for each algorithm in the check (default: %(default)s)")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as directory:
        rules, results = Path(directory, "tuned.conf"), Path(directory, "results.csv")
        log = bench(options, ["--tune", rules, "--budget", options.budget,
                              "--sizes", options.tune_sizes])
        print(log, rules.read_text(), sep="\n")
        bench(options, ["--algorithms", "all", "--sizes", options.check_sizes,
                        "--time", options.time, "--csv", results], rules)
        seen = {tuple(line.split()[:2]) for line in log.splitlines()}
        ratios = compare(row for row in csv.DictReader(results.read_text().splitlines())
                         if (row["collective"], row["bytes"]) not in seen)
    within = sum(ratio <= TOLERANCE for ratio in ratios)
    print(f"{within} of {len(ratios)} cases within 10%, geometric mean "
          f"{geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")
    return 0 if within == len(ratios) else 1


if __name__ == "__main__":
    sys.exit(main())
