"""MPI Sessions, without MPI_COMM_WORLD."""

import pytest

import harness
from jobs import set_ups

pytestmark = [
    pytest.mark.open_mpi,
    pytest.mark.skipif(harness.open_mpi_major() < 5 or harness.PML == "ucx",
                       reason="Sessions need Open MPI 5, and another PML than ucx")]


@pytest.mark.parametrize("nodes, algorithm", [(None, "auto"), ("3+2", "bine_hier")])
def test_a_session_can_be_opened_twice(mpirun, program, tmp_path, nodes, algorithm):
    job = mpirun(5, program("mpi/sessions"), cwd=tmp_path,
                 bine={"report": 1, "fake_nodes": nodes, "allreduce_algorithm": algorithm})
    served = job.served("allreduce")
    assert "fallback" not in served and sum(served.values()) >= 2 * 2 * 40
    assert algorithm == "auto" or set(served) == {algorithm}


def test_sessions_pass_the_check_and_the_watchdog_says_that_it_is_off(mpirun, program, tmp_path):
    job = mpirun(4, program("mpi/sessions"), cwd=tmp_path, bine={"check": 1, "watchdog": 60})
    assert "has found" not in job.stderr and "coll_bine_watchdog has no effect" in job.stderr


def test_a_sessions_communicators_never_derive_from_the_world(mpirun, program, tmp_path):
    """Another thread may be in MPI_Init, so ranks could disagree on whether the world is known."""
    job = mpirun(4, program("mpi/sessions"), "with-world", cwd=tmp_path, bine={"verbose": 1})
    assert job.stderr.count("topology of 2 ranks: nodes 2, groups 2 (exchanged)") == 2 * 2, str(job)


def test_a_duplicate_shares_its_parents_memory(mpirun, program, tmp_path):
    """In each of two sessions, all ranks and their two halves set it up once."""
    job = mpirun(4, program("mpi/sessions"), cwd=tmp_path, bine={"verbose": 1, "report": 1})
    assert set_ups(job) == 2 * 3 and sum(job.served("barrier").values()) == 2 * 20
    assert set(job.served("barrier")) == {"shm"}
