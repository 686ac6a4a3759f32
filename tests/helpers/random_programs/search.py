"""Runs random programs, and shrinks one that fails. Stock Open MPI then says whose fault it is.

usage: PYTHONPATH=tests/helpers python3 -m random_programs.search MINUTES [FIRST_SEED]
"""

import itertools
import re
import sys
import tempfile
import time

import harness
from random_programs.draw import draw

INTERPRETER = harness.BUILD_DIR / "tests/programs/mpi/interpreter/interpreter"


def run(program, with_bine=True, patience=30):
    """`patience` is the seconds after which a line counts as hung."""
    settings = {"bine": program.bine | {"report": 1}} if with_bine else {"mca": {"coll": "^bine"}}
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("".join(f"{line}\n" for line in program.lines))
        file.flush()
        return harness.mpirun(program.ranks, harness.built(INTERPRETER), file.name, patience,
                              *["--threads"] * program.has_threads, check=False, timeout=600,
                              **settings)


def shrink(lines, fails):
    """Drops ever smaller runs of lines, for as long as the rest still fails."""
    size = len(lines)
    while size > 1:
        size = (size + 1) // 2
        for start in reversed(range(0, len(lines), size)):
            rest = lines[:start] + lines[start + size:]
            if rest and fails(rest):
                lines = rest
    return lines


def explain(program, job):
    """For a job that has failed: a short program that does too, and whether stock runs that."""
    def fails(lines):
        return run(program.with_lines(lines), patience=2).returncode != 0

    reached = [int(number) for number in re.findall(r"line (\d+), on rank", job.stderr)]
    start = program.lines[:max(reached, default=len(program.lines))]
    if not fails(start) and not fails(start := program.lines):
        return program, run(program, with_bine=False).returncode == 0
    short = program.with_lines(shrink(start, fails))
    return short, run(short, with_bine=False, patience=5).returncode == 0


def search(minutes, first_seed):
    end = time.monotonic() + 60 * minutes
    faults = 0
    for count, seed in enumerate(itertools.count(first_seed)):
        if count > 0 and time.monotonic() > end:
            print(f"{count} programs over {harness.PML}, {faults} faults")
            return faults
        job = run(draw(seed))
        if job.returncode != 0:
            complaints = re.sub(r"^\[bine\] .*\n", "", job.stderr, flags=re.M)
            print(f"seed {seed} fails:\n{complaints[:4000]}", flush=True)
            short, is_ours = explain(draw(seed), job)
            faults += is_ours
            print(f"Stock {'runs' if is_ours else 'fails'} this:\n{short}", flush=True)


if __name__ == "__main__":
    sys.exit(search(float(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1000) != 0)
