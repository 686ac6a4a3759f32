"""Ranks that disagree about a length get the data or MPI_ERR_TRUNCATE; see lengths.c."""

import pytest

from jobs import assert_bine_served, forcing, skip_unreliable_truncation

# Pairs of lengths, in ints. Between nodes, only ranks that choose the same plan can be caught.
SHORT = ("2,6", "6,60")
ANY = (*SHORT, "2,300", "300,3000", "3000,3001", "5,70000", "20000,70000")
MOVES = ("allgather", "alltoall", "alltoallv", "alltoallw", "bcast", "gather", "gatherv", "scatter",
         "scatterv")


@pytest.fixture(params=[(2, None), (4, None), (4, "2+2"), (4, "1")],
                ids=["a pair", "one node", "faked nodes", "a rank per node"])
def lengths(request, mpirun, program):
    ranks, nodes = request.param

    def run(kind):
        skip_unreliable_truncation(nodes and kind != "roomy")
        # Open MPI's own check keeps only some ranks out of an alltoall whose two lengths differ.
        return mpirun(ranks, program("mpi/lengths"), kind, *(SHORT if nodes else ANY),
                      bine={"report": 1, "fake_nodes": nodes}, mca={"mpi_param_check": 0})
    return run


def test_a_receiver_that_expects_more_gets_the_data_and_keeps_the_rest(lengths):
    assert_bine_served(lengths("roomy"), MOVES)


def test_a_receiver_that_expects_less_reports_truncation_and_all_ranks_return(lengths):
    assert_bine_served(lengths("truncated"), MOVES)


def test_a_reduction_with_unequal_counts_reports_truncation_and_all_ranks_return(lengths):
    assert_bine_served(lengths("reductions"), ["allreduce", "reduce", "reduce_scatter_block"])


def test_combined_blocks_of_gatherv_and_scatterv_go_by_the_senders_lengths(mpirun, program):
    """Up to 63 ints are combined, so the two ends would choose different ways."""
    skip_unreliable_truncation()
    job = mpirun(4, program("mpi/lengths"), "rooted", "2,6", "6,100", "100,300",
                 bine=forcing("bine_hier", ["gatherv", "scatterv"]) | {"fake_nodes": "1+3"})
    assert set(job.served("gatherv")) == set(job.served("scatterv")) == {"bine_hier"}
