#!/usr/bin/python3
"""Time bine beside stock on the three kinds of network, and print one table.

Each case is the median of its launches. It is timed with the model's first choice, and again after
200 calls from which bine may learn. The test beds need root.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

sys.dont_write_bytecode = True

from bed import launch  # noqa: E402
from bed.options import SOURCE_DIR, bench_beside, explained, find_plugin, parse_count  # noqa: E402

TESTBED = Path(__file__).with_name("testbed.py")
FIGURES = "  {:>5} {:>5} {:<30}"

Case = tuple[str, int]


@dataclass(frozen=True)
class Network:
    name: str
    runs: list[str]  # bine-bench's options in each
    bed: str = ""  # testbed.py's; without any, two faked nodes of one rank
    transport: str = ""  # mpirun's, for those


MAIN = "--collectives allreduce,bcast,reduce,allgather,reduce_scatter,alltoall,gather"
ALL_BUT_SCANS = (f"{MAIN},allgatherv,alltoallv,alltoallw,barrier,gatherv,reduce_scatter_block,"
                 "scatter,scatterv,neighbor_allgather,neighbor_allgatherv,neighbor_alltoall,"
                 "neighbor_alltoallv,neighbor_alltoallw")
# In a loop, one scan would overlap the next, which it does in no program.
SCANS = "--collectives scan,exscan --calls 1"

PAIR = [f"{run} --sizes 8:8m:8 --rewrite --time 0.02" for run in (ALL_BUT_SCANS, SCANS)]
UNSHAPED = [f"--sizes 8:2m:16 --batches 11 --calls 6 {run}" for run in (ALL_BUT_SCANS, SCANS)]
# A single short call would mostly time the skew of the barrier before it.
SLOW = [f"{MAIN} --sizes 8,1k,32k --batches 5 --calls 6",
        "--collectives scan --sizes 8,1k,32k --batches 5 --calls 1",
        f"{MAIN},scan --sizes 1m --batches 3 --calls 1"]
FOUR_BY_FOUR = "1+1+1+1 --ranks-per-host 4"

NETWORKS = [
    Network("software/ucx", PAIR, transport="--mca pml ucx --mca opal_common_ucx_tls any "
            "--mca opal_common_ucx_devices any --mca pml_ucx_tls any --mca pml_ucx_devices any "
            "-x UCX_TLS=self,sm"),
    Network("software/ofi", PAIR, transport="--mca pml cm --mca mtl ofi "
            "--mca mtl_ofi_provider_include tcp;ofi_rxm -x FI_TCP_IFACE=lo"),
    Network("software/tcp", PAIR,
            transport="--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo"),
    Network("software/vader", PAIR, transport="--mca pml ob1 --mca btl self,vader"),
    Network("messages/2+3+2", UNSHAPED, "2+3+2 --rate 100gbit"),
    Network("messages/2+3+2/file", UNSHAPED, "2+3+2 --rate 100gbit --topology"),
    Network("messages/4x4", UNSHAPED, f"{FOUR_BY_FOUR} --rate 100gbit"),
    Network("slow-motion/3+5+6+2", SLOW, "3+5+6+2 --slow-motion"),
    Network("slow-motion/4x4", SLOW, f"{FOUR_BY_FOUR} --slow-motion"),
]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [NETWORK]... [OPTION]... [-- ARGUMENT...]", description=__doc__,
        epilog="Arguments after -- go to bine-bench. Networks: "
               + ", ".join(network.name for network in NETWORKS))
    add = parser.add_argument
    add("names", metavar="NETWORK", nargs="*", help="the start of a name (default: all)")
    add("--launches", metavar="N", type=explained(parse_count), default=3, help="default: 3")
    add("--only", choices=("first", "learnt"), help="time only one of the two")
    add("--under", metavar="RATIO", type=float, default=0.92,
        help="count the cases that are slower than this (default: %(default)s)")
    add("--csv", metavar="FILE", type=argparse.FileType("w"), help="also write every case")
    add("--build-dir", metavar="DIR", type=Path,
        default=os.environ.get("BINE_BUILD_DIR", SOURCE_DIR / "build"),
        help="the build to run (default: $BINE_BUILD_DIR, or build/)")
    return parser


def launch_once(network: Network, learns: bool, plugin: Path,
                extra: list[str]) -> dict[Case, float]:
    cases: dict[Case, float] = {}
    for run in network.runs:
        cases |= run_bench(network, learns, plugin,
                           [*run.split(), *(["--learn", "200"] * learns), *extra])
    return cases


def run_bench(network: Network, learns: bool, plugin: Path, bench: list[str]) -> dict[Case, float]:
    adapt = ["--mca", "coll_bine_adapt", str(int(learns))]
    with tempfile.TemporaryDirectory() as directory:
        results = Path(directory) / "results.csv"
        if network.bed:
            command = [sys.executable, str(TESTBED), *network.bed.split(), *adapt, "--build-dir",
                       str(plugin.parents[2]), "--csv", str(results), "--", *bench]
        else:
            command = ["mpirun", "-n", "2", *network.transport.split(), *adapt,
                       "--mca", "coll_bine_fake_nodes", "1", str(bench_beside(plugin)), *bench,
                       "--csv", str(results)]
        subprocess.run(command, env=launch.job_environment(plugin, Path(directory)), check=True,
                       stdin=subprocess.DEVNULL, capture_output=True, text=True)
        with results.open() as file:
            return {(row["collective"], int(row["bytes"])): float(row["speedup"])
                    for row in csv.DictReader(file) if row["status"] == "ok"}


def medians(launches: list[dict[Case, float]]) -> dict[Case, float]:
    speedups = defaultdict(list)
    for cases in launches:
        for case, speedup in cases.items():
            speedups[case].append(speedup)
    return {case: median(values) for case, values in speedups.items()}


def summary(cases: dict[Case, float], under: float) -> str:
    worst = min(cases, key=lambda case: cases[case])
    slow = sum(speedup < under for speedup in cases.values())
    return FIGURES.format(f"{geometric_mean(cases.values()):.2f}", slow,
                          f"{cases[worst]:.2f} {worst[0]} {worst[1]}")


def main(arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = make_parser()
    options = parser.parse_args(arguments[:split])
    plugin = find_plugin(parser, options.build_dir)
    for name in options.names:
        if not any(network.name.startswith(name) for network in NETWORKS):
            parser.error(f"no network's name starts with '{name}'")
    stages = [options.only] if options.only else ["first", "learnt"]
    writer = csv.writer(options.csv or open(os.devnull, "w"), lineterminator="\n")
    writer.writerow(["network", "stage", "collective", "bytes", "speedup"])

    print(f"{'':20}{''.join(f'  {stage:<42}' for stage in stages)}".rstrip())
    titles = FIGURES.format("mean", f"<{options.under:g}", "worst")
    print(f"{'network':20}{titles * len(stages)}".rstrip())
    status = 0
    for network in NETWORKS:
        if not network.name.startswith(tuple(options.names or [""])):
            continue
        line = f"{network.name:20}"
        try:
            for stage in stages:
                cases = medians([launch_once(network, stage == "learnt", plugin,
                                             arguments[split + 1:])
                                 for _ in range(options.launches)])
                writer.writerows([network.name, stage, *case, speedup]
                                 for case, speedup in cases.items())
                line += summary(cases, options.under)
        except subprocess.CalledProcessError as failure:
            print(failure.stderr, end="", file=sys.stderr)
            line += f"  failed with status {failure.returncode}"
            status = 1
        print(line.rstrip(), flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
