"""Trials find the fastest way to copy."""

import pytest

from jobs import ROOMY, forcing, numbers_after

BLOCK = 40000


@pytest.mark.parametrize("collective, copies_a_call", [("allgather", 2), ("scatter", 1)])
@pytest.mark.parametrize("trials, calls", [(1, 32 + 2), (0, 45)])
def test_a_slow_single_copy_is_given_up_after_one_trial(watched, program, collective,
                                                        copies_a_call, trials, calls):
    job = watched(2, program("mpi/calls"), "--count", BLOCK // 4, "--repeat", 45, collective,
                  bine=forcing("shm") | ROOMY | {"shm_trials": trials},
                  env={"MOCK_FAULT": "slow-copy", "MOCK_RANK": "1"})
    # A rank may decide one call before the other's times are there.
    late = sum(numbers_after("copied", job)) // BLOCK - copies_a_call * calls
    assert 0 <= late <= trials


@pytest.mark.hook
def test_nonblocking_calls_follow_the_trials_of_blocking_ones(watched, program):
    job = watched(2, program("mpi/calls"), "--count", BLOCK // 4, "--repeat", 40, "allgather",
                  "iallgather", bine=forcing("shm") | ROOMY,
                  env={"MOCK_FAULT": "slow-copy", "MOCK_RANK": "1"})
    assert job.served("iallgather") == {"shm": 40}
    assert sum(numbers_after("copied", job)) // BLOCK in (2 * 34, 2 * 34 + 1)


@pytest.mark.parametrize("collective", ["allgather", "allreduce", "bcast"])
def test_no_trial_lets_more_than_8_ranks_read_one(watched, program, collective):
    job = watched(10, program("mpi/calls"), "--count", 50000, "--repeat", 45, collective,
                  bine=forcing("shm") | ROOMY)
    assert job.served(collective) == {"shm": 45} and numbers_after("copied", job) == [0] * 10
