"""Every row of the registry against a local model, on 1 to 17 ranks and in all three forms."""

import pytest

import registry
from jobs import (ABOVE_SELF, COLLECTIVES, FORMS, assert_forced_algorithms_served, in_all_forms,
                  numbers_after, scores)

pytestmark = pytest.mark.slow

RANKS = 17


@pytest.fixture
def matrix(mpirun, program):
    def run(*options, **bine):
        job = mpirun(RANKS, program("mpi/matrix"), *FORMS, *options, bine=bine | {"report": 1},
                     mca=ABOVE_SELF, timeout=600)
        assert sorted(numbers_after("size", job)) == list(range(1, RANKS + 1))
        return job
    return run


def served(job):
    return {(score.collective, score.algorithm) for score in scores(job) if score.served > 0}


def calls_of(rows):
    return {(call, row["name"]) for row in rows for call in in_all_forms(row["collective"])}


def test_every_algorithm_serves_or_refuses_in_strict_mode(matrix):
    """Each row and size gets another part of the cases."""
    job = matrix("--thin", 2)
    assert_forced_algorithms_served(job, exactly=True)
    # test_placement.py gives the Cartesian algorithms their grids.
    assert served(job) == calls_of(row for row in registry.rows() if "grid" not in row["needs"])


@pytest.mark.parametrize("nodes, seed", [("3+1+4+2+5+2", 1), ("round-robin:4", 2)])
def test_hierarchical_algorithms_on_faked_nodes(matrix, nodes, seed):
    rows = registry.rows("--tag", "hierarchical")
    job = matrix("--algorithms", ",".join({row["name"] for row in rows}), "--thin", 3,
                 "--seed", seed, fake_nodes=nodes)
    assert_forced_algorithms_served(job, exactly=True)
    assert served(job) >= calls_of(rows)


def test_unfit_calls_get_another_algorithm_without_strict_mode(matrix):
    job = matrix("--lenient", "--thin", 6)
    assert sum(score.unfit for score in scores(job)) > 0
    for collective in {score.collective for score in scores(job)}:
        calls = job.served(collective)
        calls.pop("fallback", None)  # the matrix's own bookkeeping
        unfit = sum(score.unfit for score in scores(job) if score.collective == collective)
        assert sum(calls.values()) >= unfit, collective


def test_auto_gives_right_results(matrix):
    job = matrix("--algorithms", "auto")
    assert {score.collective for score in scores(job)} == in_all_forms(*COLLECTIVES)
    for score in scores(job):
        calls = job.served(score.collective)
        calls.pop("fallback", None)
        assert sum(calls.values()) >= score.served > 0, score
