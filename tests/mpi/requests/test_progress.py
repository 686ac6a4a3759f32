"""Collectives hold up no other communication; see progress.c."""

import pytest

from jobs import WITHOUT_TOPOLOGY, assert_bine_served

PLACES = pytest.mark.parametrize("nodes", [None, "1+1"], ids=["one node", "faked nodes"])


@PLACES
def test_a_rank_that_never_waits_still_receives(mpirun, program, nodes):
    job = mpirun(2, program("mpi/progress"), "pending", bine={"report": 1, "fake_nodes": nodes})
    assert_bine_served(job, WITHOUT_TOPOLOGY)


@PLACES
@pytest.mark.parametrize("mode", ["eager", "eager-with-threads"])
def test_a_rank_that_only_sends_a_few_bytes_waits_for_nobody(mpirun, program, mode, nodes):
    """That holds from a communicator's first call on."""
    job = mpirun(2, program("mpi/progress"), mode, bine={"report": 1, "fake_nodes": nodes})
    assert_bine_served(job, ["bcast", "exscan", "gather", "gatherv", "reduce", "scan", "scatter",
                             "scatterv"])
