"""Every row of the registry against a local model, on 1 to 17 ranks."""

import pytest

from jobs import (ABOVE_SELF, BINE_COLLECTIVES, COLLECTIVES, assert_forced_algorithms_served,
                  numbers_after, scores)

RANKS = 17


@pytest.fixture
def matrix(mpirun, program):
    def run(*options):
        job = mpirun(RANKS, program("mpi/matrix"), *options, bine={"report": 1}, mca=ABOVE_SELF,
                     timeout=600)
        assert sorted(numbers_after("size", job)) == list(range(1, RANKS + 1))
        return job
    return run


def test_every_algorithm_serves_or_refuses_in_strict_mode(matrix):
    job = matrix()
    assert_forced_algorithms_served(job, exactly=True)
    # test_placement.py gives the Cartesian algorithms their grids.
    assert all(score.served > 0 for score in scores(job) if "cart" not in score.algorithm)
    assert {score.collective for score in scores(job) if score.algorithm == "bine"} \
        == set(BINE_COLLECTIVES)


def test_unfit_calls_get_another_algorithm_without_strict_mode(matrix):
    job = matrix("--lenient", "--thin", 3)
    assert sum(score.unfit for score in scores(job)) > 0
    for collective in {score.collective for score in scores(job)}:
        served = job.served(collective)
        served.pop("fallback", None)
        unfit = sum(score.unfit for score in scores(job) if score.collective == collective)
        assert sum(served.values()) >= unfit, collective


def test_auto_gives_right_results(matrix):
    job = matrix("--algorithms", "auto")
    assert {score.collective for score in scores(job)} == set(COLLECTIVES)
