#!/usr/bin/env python3
"""Builds the parsers with libFuzzer, AddressSanitizer and UBSan, and fuzzes them in turn."""

import argparse
import os
import resource
import subprocess
import sys
from pathlib import Path

from seeds import SEEDS, write_seeds

TESTS = Path(__file__).resolve().parent.parent
COMPONENT = TESTS.parent / "ompi_mca_coll_bine"
PARSERS = ("core/site/*.c", "core/plan/array.c", "core/plan/topology.c", "core/select/parse.c",
           "core/select/rules.c", "tools/cli/arguments.c", "tools/cli/csv.c",
           "tools/cli/layout.c")


def build(fuzzer, build_dir):
    """Instruments the parsers, and takes all else that they call from the ordinary build."""
    sources = [path for pattern in PARSERS for path in sorted(COMPONENT.glob(pattern))]
    libraries = [build_dir / COMPONENT.name / ".libs" / f"libbine_{name}.a"
                 for name in ("analysis", "core")]
    subprocess.run(["clang", "-g", "-O1", "-D_GNU_SOURCE",
                    "-fsanitize=fuzzer,address,undefined",
                    "-fno-sanitize-recover=all", f"-I{COMPONENT}", f"-I{TESTS}", *sources,
                    TESTS / "fuzz/targets.c", TESTS / "fuzz/libfuzzer.c", *libraries,
                    "-o", fuzzer], check=True)


def run_fuzzer(fuzzer, target, corpus, seconds, output):
    """Returns its wait status and the CPU time that it got."""
    process = subprocess.Popen(
        [fuzzer, "-timeout=0", "-max_len=2048", "-entropic_scale_per_exec_time=1",
         "-print_final_stats=1", f"-artifact_prefix={corpus}-", corpus],
        env=os.environ | {"BINE_FUZZ_TARGET": target}, stdout=output, stderr=output,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, 2 * seconds + 60)))
    _, status, usage = os.wait4(process.pid, 0)
    return status, usage.ru_utime + usage.ru_stime


def fuzz(fuzzer, target, seconds):
    """Returns whether the target survived. Its corpus stays for the next run."""
    corpus = fuzzer.parent / target
    log = corpus.with_suffix(".log")
    write_seeds(target, corpus)
    status, spent = 0, 0
    with log.open("w") as output:
        # The limit counts clock ticks, so on a busy machine it can strike early.
        while status == 0 and spent < seconds:
            status, more = run_fuzzer(fuzzer, target, corpus, int(seconds - spent) + 5, output)
            spent += more
    outcome = "survived" if status == 0 else "FAILED after"
    print(f"{target}: {outcome} {spent:.0f} s of CPU time; see {log}", flush=True)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET",
                        help=f"any of {', '.join(SEEDS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=600,
                        help="CPU time for each target (default: 600)")
    parser.add_argument("--build-dir", type=Path, default=TESTS.parent / "build",
                        help="a finished build, whose fuzz/ gets the logs (default: build)")
    arguments = parser.parse_args()
    for target in set(arguments.targets) - set(SEEDS):
        parser.error(f"there is no target {target}")

    fuzzer = arguments.build_dir.resolve() / "fuzz/fuzzer"
    fuzzer.parent.mkdir(exist_ok=True)
    build(fuzzer, arguments.build_dir)
    survived = [fuzz(fuzzer, target, arguments.seconds) for target in arguments.targets or SEEDS]
    return 0 if all(survived) else 1


if __name__ == "__main__":
    sys.exit(main())
