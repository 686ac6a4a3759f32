# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""`bine accept`. tools/cli/accept.c passes it the launcher, the budget and the page."""

import math
import signal
import sys
import time
from pathlib import Path

import launch
import page
from findings import Findings, Outcome
from steps import all_steps

LEAST_BUDGET = 10


def refuse(message: str) -> int:
    print(f"bine accept: {message}", file=sys.stderr)
    return 2


def run_steps(launcher: str, budget: float) -> Findings:
    """Each step may take its share of the time that is left, so the last gets what is unused."""
    deadline = time.monotonic() + budget
    findings = Findings(launcher)
    steps = all_steps(launcher)
    for index, step in enumerate(steps):
        left = deadline - time.monotonic() - min(launch.GRACE_SECONDS, budget / 10)
        seconds = left * step.weight / sum(later.weight for later in steps[index:])
        if sys.stderr.isatty():
            print(f"{index + 1}/{len(steps)} {step.name}", file=sys.stderr)
        outcome = Outcome(step.name, launch.run(step.command(seconds), seconds))
        step.read(outcome, findings)
        findings.outcomes.append(outcome)
    return findings


def accept(launcher: str, budget_text: str, path: Path) -> int:
    try:
        budget = float(budget_text)
    except ValueError:
        budget = math.nan
    if not LEAST_BUDGET <= budget < math.inf:
        return refuse(f"--budget takes seconds, at least {LEAST_BUDGET}, not '{budget_text}'")
    if not launcher.strip():
        return refuse("--launcher is empty; give a command such as 'srun -N 2 -n 4'")
    try:
        # Fail now, and not after the whole budget. An older page stays until the new one is ready.
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.unlink()
        findings = run_steps(launcher, budget)
        print("\n".join(findings.verdict()))
        path.write_text(page.render(findings), encoding="utf-8", errors="replace")
    except OSError as error:
        return refuse(f"{error.filename or path}: {error.strerror}")
    print(f"Every finding, and the settings to adopt: {path}")
    return int(bool(findings.problems))


def main() -> int:
    if len(sys.argv) != 4:
        return refuse("run this program as 'bine accept'; see 'bine accept --help'")
    # So that the job of the current step is stopped too.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        return accept(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
