# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The steps of the acceptance test. Each is a job of its own, so none can stop another."""

import csv
import os
import shlex
from collections.abc import Callable
from typing import NamedTuple

import host
from findings import Case, Findings, Outcome, case_text, counted
from launch import End

SIZES = "8,64,512,4k,32k,256k,2m"
TIMED_CASES = 22 * len(SIZES.split(","))
# A case takes longer than its timed batches, and the launcher takes time too.
TIMED_SHARE = 0.3
MOST_SECONDS_FOR_A_CASE = 0.25
SHOWN_CASES = 3

CHECKED_WAYS = {
    "integer sums": "--sizes 8,1k,64k,1m",
    "maxima of doubles, in place": "--datatype double --op max --in-place",
    "a vector type with a user's op": "--datatype vector --op user",
    "pairs with MPI_MAXLOC": "--datatype double_int --op maxloc",
    "structs with a non-commutative op": "--datatype struct --op noncommutative",
    "new communicators": "--fresh 2",
}


class Step(NamedTuple):
    name: str
    weight: int  # its share of the time that is left
    command: Callable[[float], str]  # takes the seconds that it has
    read: Callable[[Outcome, Findings], None]


def tool(name: str) -> str:
    return shlex.quote(os.path.join(os.environ["COLL_BINE_TOOLS"], name))


def report_end(outcome: Outcome, last_case: str = "") -> None:
    job = outcome.job
    after = f", after {last_case}" if last_case else ""
    if job.end == End.HANG:
        outcome.problems.append(f"the job hung{after}, or needs a larger --budget")
    elif job.end == End.OUT_OF_TIME:
        outcome.problems.append(f"it ran out of time{after}; raise --budget")
    elif job.end == End.FAILURE:
        # Open MPI frames its messages with lines of dashes.
        said = [line.strip() for line in job.errors.splitlines() if line.strip("- ")]
        outcome.problems.append(f"the job failed with status {job.status}{after}"
                                + (f": {said[0][:200]}" if said else ""))


def read_doctor(outcome: Outcome, findings: Findings) -> None:
    findings.doctor = outcome.job.output
    outcome.problems += [line.split(maxsplit=1)[1] for line in outcome.job.output.splitlines()
                         if line.startswith("problem ")]
    if not outcome.problems:
        report_end(outcome)


def rows_of(output: str) -> list[dict[str, str]]:
    """Launchers print lines of their own, and a job that is stopped may leave half a row."""
    lines = [line for line in output.splitlines(keepends=True) if line.endswith("\n")]
    header = next((line for line in lines if line.startswith("format,")), "")
    rows = csv.DictReader([header] + [line for line in lines if line.startswith("1,")])
    return [row for row in rows if header and None not in row and None not in row.values()]


def name_of(row: dict[str, str]) -> str:
    return case_text(row["collective"], int(row["bytes"]))


def read_results(outcome: Outcome, findings: Findings) -> None:
    rows = rows_of(outcome.job.output)
    right = [row for row in rows if row["status"] == "ok"]
    findings.right_cases += len(right)
    findings.served_cases += sum(row["ran"] != "fallback" for row in right)
    if rows:
        findings.ranks, findings.nodes = int(rows[0]["ranks"]), int(rows[0]["nodes"])

    wrong = [row for row in rows if row["status"] == "wrong"]
    # Where bine has handed the call over, both sides are stock.
    by_bine = [row for row in wrong if not row["reason"].startswith("stock")
               and not (row["reason"].startswith("both") and row["ran"] == "fallback")]
    if by_bine:
        names = ", ".join(map(name_of, by_bine[:SHOWN_CASES]))
        outcome.problems.append(f"{counted(len(by_bine), 'wrong result')}, such as in {names}")
    elif wrong:
        outcome.remark = (f"{host.STOCK} gave {counted(len(wrong), 'wrong result')}, such as in "
                          f"{name_of(wrong[0])}; bine's own were right.")
    # bine-bench ends with status 1 after a wrong result.
    if not (wrong and outcome.job.end == End.FAILURE and outcome.job.status == 1):
        report_end(outcome, name_of(rows[-1]) if rows else "")
    if not right and not outcome.problems:
        outcome.problems.append("the job checked nothing; does the launcher run its arguments, "
                                "and pass on their output unchanged?")


def read_speed(outcome: Outcome, findings: Findings) -> None:
    read_results(outcome, findings)
    findings.cases = [
        Case(row["collective"], int(row["bytes"]), float(row["seconds"]),
             float(row["stock_seconds"]), float(row["speedup"]), float(row["speedup_q3"]),
             row["ran"])
        for row in rows_of(outcome.job.output) if row["status"] == "ok"]
    if outcome.job.end == End.OUT_OF_TIME:
        outcome.remark = outcome.problems.pop() + "."


def read_model(outcome: Outcome, findings: Findings) -> None:
    report_end(outcome)
    findings.model = [line for line in outcome.job.output.splitlines()
                      if host.parameter("") in line]


def read_groups(outcome: Outcome, findings: Findings) -> None:
    report_end(outcome)
    findings.groups = [line for line in outcome.job.output.splitlines() if " with-" in line]


def checking(way: str, launcher: str) -> Step:
    command = (f"{launcher} {tool('bine-bench')} --forms all --batches 1 --calls 2 --csv - "
               f"--sizes 64,64k {CHECKED_WAYS[way]}")
    return Step(f"results of {way}", 2, lambda _: command, read_results)


def all_steps(launcher: str) -> list[Step]:
    def timing(seconds: float) -> str:
        case = min(TIMED_SHARE * seconds / TIMED_CASES, MOST_SECONDS_FOR_A_CASE)
        return (f"{launcher} {tool('bine-bench')} --sizes {SIZES} --rewrite "
                f"--time {max(case, 0.001):.3f} --csv -")

    return [
        Step("the doctor", 1, lambda _: f"{tool('bine')} doctor --launcher {shlex.quote(launcher)}",
             read_doctor),
        *(checking(way, launcher) for way in CHECKED_WAYS),
        Step("the model", 2, lambda _: f"{launcher} {tool('bine-probe')} --model", read_model),
        Step("the groups", 2, lambda _: f"{launcher} {tool('bine-probe')}", read_groups),
        Step("speed", 4, timing, read_speed),
    ]
