"""A call that repeats an earlier one takes a short way, and one that only seems to must not."""

import pytest

import harness
from jobs import SPINNING, assert_bine_served


@pytest.mark.parametrize("ranks, nodes, mca", [(2, None, SPINNING), (2, "1", SPINNING),
                                               (5, None, {}), (5, "3+2", {})])
def test_a_call_that_differs_in_one_thing_is_no_repeat(mpirun, program, ranks, nodes, mca):
    # libfabric's tcp fails after a truncation, with stock too.
    # MPICH 4.0 gives one between nodes to MPI_COMM_WORLD's handler.
    truncates = harness.PML != "ofi" and (harness.serves_requests() or not nodes)
    job = mpirun(ranks, program("mpi/repeats"), *["--truncate"] * truncates,
                 bine={"fake_nodes": nodes, "report": 1}, mca=mca)
    assert_bine_served(job, ["allgatherv", "allreduce", "bcast", "scatterv"])
    assert sum(job.served("allreduce").values()) == 3 * 25 + 7 * 48
