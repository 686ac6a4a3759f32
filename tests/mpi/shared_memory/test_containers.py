"""Limits that containers and hardened systems set cost speed at most, never the job."""

import os
import shutil

import pytest

import harness
from jobs import (WITHOUT_TOPOLOGY, LOOPBACK, assert_bine_served, numbers_after, one_for_each_rank,
                  set_ups)

pytestmark = pytest.mark.open_mpi

# Blocks of 280 kB take a single copy, however few cores there are.
LONG = 70000
EVERYTHING = ("all=3", f"all={LONG}", "warm", "all=3", f"all={LONG}")
LOGGED = {"report": 1, "verbose": 1}


def skip_unless_possible(*command):
    if harness.run(*command, "true", check=False).returncode != 0:
        pytest.skip(f"{command[0]} is not permitted here")


def assert_shm_served(job):
    assert set_ups(job) == 1, str(job)
    for collective in WITHOUT_TOPOLOGY:
        assert set(job.served(collective)) == {"shm"}, str(job)


def test_many_communicators_leave_room_in_a_dev_shm_of_64_mib(mpirun, program):
    mount = ("unshare", "--map-root-user", "--mount", "sh", "-c",
             'mount -t tmpfs -o size=64m none /dev/shm && exec "$@"', "sh")
    skip_unless_possible(*mount)
    job = mpirun(4, program("mpi/steps"), "hold=50", "messages=200", *EVERYTHING, launcher=mount,
                 options=["--allow-run-as-root"], bine=LOGGED)
    assert_bine_served(job, WITHOUT_TOPOLOGY)


def test_a_limit_on_file_size_from_the_start_means_messages(mpirun, program):
    # Open MPI's own shared memory does not survive the limit.
    job = mpirun(2, "prlimit", "--fsize=500000", program("mpi/steps"), *EVERYTHING, bine=LOGGED,
                 mca=LOOPBACK)
    assert_bine_served(job, WITHOUT_TOPOLOGY)
    assert all("no shared memory" in row.reason for row in job.report), str(job)


def test_a_limit_on_file_size_that_comes_later_does_no_harm(mpirun, program):
    job = mpirun(2, program("mpi/steps"), "file-size=500000", "hold=3", *EVERYTHING, bine=LOGGED)
    assert_bine_served(job, WITHOUT_TOPOLOGY)


@pytest.mark.parametrize("collective", ["allgather", "alltoall", "bcast", "gather", "reduce",
                                        "scatter"])
def test_a_single_copy_that_is_refused_later_is_redone(watched, program, collective):
    """Each collective meets the first refusal once."""
    job = watched(2, program("mpi/steps"), "warm", f"alltoall={LONG}", "drop-privileges",
                  f"{collective}={LONG}", *EVERYTHING, bine=LOGGED)
    assert_shm_served(job)
    assert min(numbers_after("copied", job)) > 0 and sum(numbers_after("refused", job)) > 0


def test_shared_memory_reaches_across_user_namespaces(mpirun, program):
    unshare = ("unshare", "--user", "--map-root-user")
    skip_unless_possible(*unshare)
    assert_shm_served(mpirun(3, *unshare, program("mpi/steps"), *EVERYTHING, bine=LOGGED))


def test_shared_memory_serves_an_executable_that_cannot_be_read(mpirun, program, tmp_path):
    """Such a process is not dumpable. To its owner, mode 0111 is what 0711 is to others."""
    executable = shutil.copy(program("mpi/steps"), tmp_path)
    os.chmod(executable, 0o111)
    powerless = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.geteuid() == 0 else ()
    skip_unless_possible(*powerless, "env")
    assert_shm_served(mpirun(3, executable, *EVERYTHING, launcher=powerless, bine=LOGGED))


def test_single_copy_works_under_yama_without_help_from_open_mpi(watched, program, tmp_path):
    job = watched(2, program("mpi/steps"), "warm", f"alltoall={LONG}",
                  env={"MOCK_YAMA": str(tmp_path)})
    assert numbers_after("copied", job) == [4 * LONG] * 2


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_the_cores_of_a_node_are_those_that_its_ranks_may_use(mpirun, program):
    def is_oversubscribed(*cores):
        commands = (("taskset", "-c", core, program("mpi/steps"), "warm") for core in cores)
        job = mpirun(len(cores), *one_for_each_rank(commands), bine=LOGGED)
        return "oversubscribed" in job.stderr

    first, second, *_ = os.sched_getaffinity(0)
    assert is_oversubscribed(first, first)
    assert not is_oversubscribed(first, second)
