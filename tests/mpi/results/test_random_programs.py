"""Whatever program stock Open MPI finishes with the right data, bine does too; see programs/."""

import pytest

import harness
from jobs import FORM_NAMES, skip_unreliable_truncation
from random_programs import draw, search
from registry import COLLECTIVES

SEEDS = range(len(draw.LAYOUTS))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program(mpirun, seed):
    job = search.run(draw.draw(seed))
    assert job.returncode == 0, f"{job}\nto shrink it: python3 -m random_programs.search 0 {seed}"
    assert len(job.report) > 10 * len(FORM_NAMES)
    assert "fallback" not in {row.algorithm for row in job.report}


@pytest.mark.parametrize("seed", [seed for seed in SEEDS if draw.spans_nodes(seed)])
def test_a_random_program_with_a_switch_at_every_chance(mpirun, seed):
    program = draw.draw(seed, is_restless=True)
    job = search.run(program)
    assert job.returncode == 0, job
    algorithms = {row.algorithm for row in job.report}
    assert "fallback" not in algorithms
    if harness.FOR_MPICH:
        calm = search.run(draw.draw(seed, is_restless=False))
        assert program.ranks == 2 or algorithms - {row.algorithm for row in calm.report}
        return
    # None of these is ever a first choice.
    assert program.ranks == 2 or algorithms & {"binomial", "binomial_tree", "bruck",
                                               "recursive_halving", "SMP_binomial", "smp_binomial"}


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=pytest.mark.slow) if seed > 1 else seed
                                  for seed in SEEDS])
def test_the_check_lets_a_legal_program_pass(mpirun, seed):
    job = search.run(draw.draw(seed).made_legal())
    assert job.returncode == 0 and "coll/bine" not in job.stderr, job


@pytest.mark.hook
def test_the_seeds_cover_every_line_form_and_habit():
    skip_unreliable_truncation()
    lines = [line.split() for seed in SEEDS for line in draw.draw(seed).lines]
    calls = [line for line in lines if line[0] in COLLECTIVES]
    assert len({line[0] for line in lines}) == len(COLLECTIVES) + 16
    assert len({(line[0], line[3]) for line in calls}) == 3 * len(COLLECTIVES)
    assert all(any(int(line[7]) >> bit & 1 for line in calls) for bit in range(6))
    assert {draw.draw(seed).has_threads for seed in SEEDS} == {True, False}


@pytest.mark.hook
def test_a_failure_shrinks_to_the_lines_that_it_needs():
    lines = draw.draw(1).lines
    needed = lines[17], lines[301]
    assert search.shrink(lines, lambda rest: set(needed) <= set(rest)) == needed


def test_a_wrong_program_is_not_held_against_bine(mpirun):
    program = draw.Program(2, {}, False, ("barrier 1 0 0 0 1 1 0", "no-such-verb"))
    job = search.run(program)
    assert job.returncode != 0
    assert search.explain(program, job) == (program.with_lines(["no-such-verb"]), False)
