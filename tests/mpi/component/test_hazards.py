"""Mixed architectures, which the last of 4 ranks pretends to have."""

import pytest

from jobs import forcing

pytestmark = pytest.mark.open_mpi

REASON = "different architectures"


def calls_handed_over(job, collective):
    return sum(row.calls for row in job.report if row.collective == collective
               and row.algorithm == "fallback" and REASON in row.reason)


def test_one_rank_makes_the_world_and_its_descendants_step_aside(mpirun, program):
    job = mpirun(4, program("mpi/hazards"), "unreadable", bine={"report": 2})
    # The world's 4 ranks, and its halves' 4. Of the halves that ask their ranks, only the upper.
    assert calls_handed_over(job, "bcast") == 4 + 4 + 2
    assert calls_handed_over(job, "allreduce") == 4 + 4 + 4 + 2
    assert job.served("bcast")["shm"] == 2


def test_no_parameter_overrules_mixed_architectures(mpirun, program):
    job = mpirun(4, program("mpi/hazards"), "unreadable",
                 bine={"report": 2, "host_buffers": 1, "bcast_algorithm": "bine"})
    assert calls_handed_over(job, "bcast") == 4 + 4 + 2
    assert job.served("bcast")["bine"] == 2


def test_stepping_aside_is_an_error_in_strict_mode(mpirun, program):
    job = mpirun(4, program("mpi/hazards"), bine=forcing("bine"), check=False)
    assert job.returncode != 0
    assert "coll_bine_strict is set" in job.stderr and REASON in job.stderr
