"""Shared memory when the system refuses, runs out, or kills the job."""

import os
import tempfile

import pytest

import harness
from jobs import ABOVE_SELF, COLLECTIVES, REGULAR, SINGLE_COPY, forcing, numbers_after, set_ups

LONG_CALLS = ("--count", 70000, "all")
LENIENT = forcing("shm") | {"strict": 0, "verbose": 1}


def with_setting_on(rank, name, value):
    """The start of a command that gives one rank a parameter of its own."""
    return ("sh", "-c", f'[ "${harness.RANK_VARIABLE}" != {rank} ] || '
            f'export {harness.variable(name)}={value}; exec "$@"', "sh")


def fault(name, rank):
    return {"MOCK_FAULT": name, "MOCK_RANK": str(rank)}


def assert_shm_served(job):
    for collective in COLLECTIVES:
        assert job.served(collective) == {"shm": 1}


def assert_all_fell_back(job, ranks, cause):
    """Needs the report of every rank."""
    rows = [row for row in job.report if row.collective == "allreduce"]
    assert len(rows) == ranks and len(set(rows)) == 1, str(job)
    assert rows[0].algorithm == "one_node" and "no shared memory" in rows[0].reason
    assert job.stderr.count(cause) == 1, str(job)


@pytest.mark.parametrize("prefix, env, copiers, refusals", [
    (with_setting_on(1, "shm_single_copy", 0), {}, 2, 0),
    ((), fault("no-read", 2), 2, 2),
], ids=["parameter", "reads refused"])
def test_a_rank_that_cannot_copy_once_copies_twice_and_asks_each_peer_once(watched, program, prefix,
                                                                           env, copiers, refusals):
    job = watched(3, *prefix, program("mpi/calls"), *LONG_CALLS, env=env,
                  bine=forcing("shm") | SINGLE_COPY)
    assert_shm_served(job)
    assert sum(size > 0 for size in numbers_after("copied", job)) == copiers
    assert sum(numbers_after("refused", job)) == refusals


def test_what_a_sender_may_not_write_is_read_by_its_receiver(watched, program):
    job = watched(2, program("mpi/calls"), "--count", 500000, "--repeat", 20, "bcast",
                  env=fault("no-write", 0), bine=forcing("shm") | SINGLE_COPY)
    assert job.served("bcast") == {"shm": 20}
    assert sorted(numbers_after("copied", job)) == [0, 20 * 4 * 500000]


def test_a_signal_does_not_spoil_the_set_up(watched, program):
    assert_shm_served(watched(3, program("mpi/calls"), "all", env=fault("interrupt", 1),
                              bine=forcing("shm")))


@pytest.mark.parametrize("moment", ["kill-in-set-up", "kill-in-use"])
def test_a_killed_job_leaves_no_file(watched, program, moment):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as directory:
        job = watched(3, program("mpi/calls"), *LONG_CALLS, env=fault(moment, 0), check=False,
                      bine=forcing("shm") | SINGLE_COPY | {"shm_directory": directory})
        assert "signal 9" in job.stdout + job.stderr, str(job)
        assert os.listdir(directory) == []


def test_a_missing_directory_means_messages(mpirun, program, tmp_path):
    job = mpirun(3, program("mpi/calls"), *LONG_CALLS,
                 bine=LENIENT | {"report": 2, "shm_directory": tmp_path / "missing"})
    assert_all_fell_back(job, 3, "No such file or directory")


def test_a_missing_directory_on_one_node_means_messages_there(mpirun, program, tmp_path):
    job = mpirun(4, *with_setting_on(2, "shm_directory", tmp_path / "missing"),
                 program("mpi/calls"), *LONG_CALLS,
                 bine={"fake_nodes": "2+2", "verbose": 2, "report": 1})
    assert set_ups(job) == 2
    assert all(job.served(name) == {"bine_hier": 1} for name in REGULAR)
    assert job.stderr.count("No such file or directory") == 1, str(job)


def test_a_rank_that_cannot_allocate_its_part_means_messages_for_all(watched, program):
    job = watched(3, program("mpi/calls"), *LONG_CALLS, env=fault("no-room", 1),
                  bine=LENIENT | {"report": 2})
    assert_all_fell_back(job, 3, "No space left on device")


@pytest.mark.open_mpi
def test_a_directory_with_room_for_some_ranks_means_messages(mpirun, program, tmp_path):
    mount = ("unshare", "--map-root-user", "--mount", "sh", "-c",
             'mount -t tmpfs -o size=800k none "$0" && exec "$@"', tmp_path)
    if harness.run(*mount, "true", check=False).returncode != 0:
        pytest.skip("cannot mount a small tmpfs in a namespace")
    job = mpirun(3, program("mpi/calls"), *LONG_CALLS, launcher=mount,
                 options=["--allow-run-as-root"],
                 bine=LENIENT | {"report": 2, "shm_directory": tmp_path})
    assert_all_fell_back(job, 3, "No space left on device")


@pytest.mark.open_mpi
def test_a_limit_that_some_ranks_reach_holds_for_all_until_they_free_memory(mpirun, program):
    """There is room for the world's segment and one more."""
    job = mpirun(4, program("mpi/communicators"),
                 *"hold foreign sum release reverse foreign sum".split(),
                 bine=forcing("shm", ["allreduce"])
                 | {"strict": 0, "verbose": 1, "shm_size": "1500k"})
    assert job.stderr.count("for 4 ranks: coll_bine_shm_size is used up") == 1
    assert set_ups(job) == 3
    assert job.served("allreduce") == {"one_node": 1, "shm": 1}


def test_all_communicators_from_the_world_fit_in_its_segment(mpirun, program):
    job = mpirun(3, program("mpi/steps"), "hold=60", "dup", "all=70000",
                 bine=forcing("shm") | {"shm_size": "700k", "verbose": 1})
    assert set_ups(job) == 1
    assert job.served("barrier") == {"shm": 60 * 20 + 1}


@pytest.mark.open_mpi
def test_freed_communicators_give_their_memory_back(mpirun, program):
    """The limit has room for ten segments, and strict mode makes a fallback an error."""
    job = mpirun(3, program("mpi/lifetimes"), "foreign", mca=ABOVE_SELF,
                 bine=forcing("shm", ["allreduce"]) | {"shm_size": "6m", "verbose": 1})
    assert set_ups(job) > 200
    assert numbers_after("leaked", job) == [0] * 3


@pytest.mark.open_mpi
def test_communicators_of_one_foreign_group_share_a_segment(mpirun, program):
    job = mpirun(3, program("mpi/communicators"), *["foreign", "sum"] * 30,
                 bine=forcing("shm", ["allreduce"]) | {"verbose": 1})
    assert set_ups(job) == 2 and job.served("allreduce") == {"shm": 30}
