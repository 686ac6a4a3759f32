# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""What the steps have found, and the verdict and the settings that follow from it."""

import statistics
from dataclasses import dataclass, field
from typing import NamedTuple

import host
from launch import Job

# A case is a loss if three quarters of its batches are below this speed-up.
LOSS = 0.95
SHOWN_PROBLEMS = 4

# A rule for these cannot name a size, since their ranks have different ones.
WITHOUT_SIZE = ("alltoallv", "alltoallw", "barrier", "gatherv", "neighbor_", "scatterv")


class Case(NamedTuple):
    """A collective at one size, timed beside stock."""
    collective: str
    size: int
    seconds: float
    stock_seconds: float
    speedup: float
    upper_quartile: float
    ran: str

    @property
    def is_loss(self) -> bool:
        return self.upper_quartile < LOSS and self.ran != "fallback"


@dataclass
class Outcome:
    """Of one step."""
    name: str
    job: Job
    problems: list[str] = field(default_factory=list)
    remark: str = ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def size_text(size: int) -> str:
    for unit, name in ((1 << 20, "MiB"), (1 << 10, "KiB")):
        if size >= unit:
            return f"{size / unit:.3g} {name}"
    return f"{size} B"


def case_text(collective: str, size: int) -> str:
    return f"{collective} of {size_text(size)}" if size else collective


def mean_speedup(cases: list[Case]) -> float:
    return statistics.geometric_mean(case.speedup for case in cases)


@dataclass
class Findings:
    launcher: str
    outcomes: list[Outcome] = field(default_factory=list)
    ranks: int = 0
    nodes: int = 0
    right_cases: int = 0
    served_cases: int = 0  # of those, the ones that bine did not hand over
    cases: list[Case] = field(default_factory=list)
    doctor: str = ""
    model: list[str] = field(default_factory=list)  # lines of a parameter file
    groups: list[str] = field(default_factory=list)  # lines of a topology file

    @property
    def problems(self) -> list[str]:
        """One that several steps have met is given once."""
        steps_of: dict[str, list[str]] = {}
        for outcome in self.outcomes:
            for problem in outcome.problems:
                steps_of.setdefault(problem, []).append(outcome.name)
        return [f"{steps[0]}{f' (and {len(steps) - 1} more)' if steps[1:] else ''}: {problem}"
                for problem, steps in steps_of.items()]

    @property
    def losses(self) -> list[Case]:
        return sorted((case for case in self.cases if case.is_loss), key=lambda case: case.speedup)

    def by_collective(self) -> dict[str, list[Case]]:
        cases: dict[str, list[Case]] = {}
        for case in self.cases:
            cases.setdefault(case.collective, []).append(case)
        return cases

    def rules(self) -> list[str]:
        """Hands the losses to stock, on communicators like the one that was timed."""
        rule = f"fallback:ranks={self.ranks}:nodes={self.nodes}"
        lines = []
        for collective, cases in self.by_collective().items():
            losses = [case for case in cases if case.is_loss]
            if not collective.startswith(WITHOUT_SIZE):
                rules = [f"{rule}:bytes={case.size // 2 + 1}-{2 * case.size}" for case in losses]
            else:
                rules = [rule] if losses and mean_speedup(cases) < LOSS else []
            if rules:
                lines.append(host.setting(f"{collective}_rules", "/".join(rules)))
        return lines

    def verdict(self) -> list[str]:
        problems = self.problems
        place = (f" on {counted(self.ranks, 'rank')} on {counted(self.nodes, 'node')}"
                 if self.ranks else "")
        lines = [f"FAIL: {counted(len(problems), 'problem')}{place}." if problems
                 else f"PASS: bine works{place}."]
        lines += [f"Problem in {problem}" for problem in problems[:SHOWN_PROBLEMS]]
        if self.right_cases:
            lines.append(f"Results: right in {counted(self.right_cases, 'case')}, of which bine "
                         f"served {self.served_cases}.")
        if self.cases:
            mean = mean_speedup(self.cases)
            lines.append(f"Speed: {mean:.2f} times stock's, as the geometric mean of "
                         f"{counted(len(self.cases), 'case')}."
                         + (" bine gains nothing here." if mean < 1 else ""))
            lines.append(f"Losses: {len(losses)}; the worst is {losses[0].speedup:.2f}, in "
                         f"{case_text(*losses[0][:2])}." if (losses := self.losses)
                         else "Losses: none.")
        lines += [f"Note on {outcome.name}: {outcome.remark}"
                  for outcome in self.outcomes if outcome.remark]
        return lines
