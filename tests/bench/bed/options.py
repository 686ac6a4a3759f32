"""What the command lines of testbed.py and applications.py share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from bed import network
from bed.mpich import MPICH_LIBRARY

SOURCE_DIR = Path(__file__).resolve().parents[3]

Value = TypeVar("Value")


def explained(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """Makes argparse show why a value was refused."""
    def parse_or_explain(text: str) -> Value:
        try:
            return parse(text)
        except ValueError as problem:
            raise argparse.ArgumentTypeError(f"'{text}': {problem}") from None
    return parse_or_explain


def parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError("expected a whole number from 1 up")
    return int(text)


def add_job_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rate", type=explained(network.parse_rate),
        help="of each uplink, in each direction (default: 100mbit; in slow motion, 200mbit)")
    add("--slow-motion", action="store_true",
        help="give each host a link of 100 Mbit/s, and put hosts 1 ms apart")
    add("--topology", action="store_true", help="give bine the groups in coll_bine_topology_file")
    add("--mca", nargs=2, metavar=("NAME", "VALUE"), action="append", default=[],
        help="an MCA parameter, or under MPICH a variable, for both sides; may be repeated")
    add("--build-dir", metavar="DIR", type=Path,
        default=os.environ.get("BINE_BUILD_DIR", SOURCE_DIR / "build"),
        help="the build to run (default: $BINE_BUILD_DIR, or build/)")


def find_plugin(parser: argparse.ArgumentParser, build_dir: Path) -> Path:
    libraries = build_dir.resolve() / "ompi_mca_coll_bine" / ".libs"
    plugin = libraries / MPICH_LIBRARY
    plugin = plugin if plugin.exists() else libraries / "mca_coll_bine.so"
    if not plugin.exists():
        parser.error(f"{plugin} is missing: run make, or give --build-dir")
    return plugin


def bench_beside(plugin: Path) -> Path:
    return plugin.parents[1] / "bine-bench"


def uplink_rate(options: argparse.Namespace) -> int:
    default = network.SLOW_UPLINK_RATE if options.slow_motion else network.parse_rate("100mbit")
    return options.rate or default


def find_delay_program(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Path | None:
    program = options.build_dir.resolve() / "tests" / "bench" / "delay"
    if options.slow_motion and not program.exists():
        parser.error(f"{program} is missing: run `make check-programs`")
    return program if options.slow_motion else None
