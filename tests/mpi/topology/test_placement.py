"""The matrix on faked nodes and groups, and on grids."""

import pytest

from jobs import (ABOVE_SELF, FORMS, assert_forced_algorithms_served, in_all_forms, numbers_after,
                  offering, scores, skip_on_old_mpich)
from registry import NEIGHBORHOOD, WITH_EDGES

CARTESIAN = ("bine_cart", "bine_cart_multiport")


@pytest.fixture
def matrix(mpirun, program):
    """Runs some algorithms and `auto`, and checks that they served all their collectives."""
    def run(ranks, algorithms, options, **bine):
        job = mpirun(ranks, program("mpi/matrix"), "--algorithms", ",".join(("auto", *algorithms)),
                     *FORMS, *options.split(), bine=bine | {"report": 1},
                     mca=ABOVE_SELF, timeout=300)
        assert_forced_algorithms_served(job, exactly=False)
        assert {(score.collective, score.algorithm) for score in scores(job) if score.served} \
            >= {(call, name) for name in algorithms for call in in_all_forms(*offering(name))}
        return job
    return run


@pytest.mark.parametrize("nodes", ["0,1,1,0", "3+1"])
def test_interleaved_and_uneven_nodes(matrix, nodes):
    """14165, 11664, 9385, 13736"""
    matrix(4, ["bine_hier"], "--sizes 4", fake_nodes=nodes)


@pytest.mark.slow
@pytest.mark.parametrize("nodes, groups, options", [
    ("2+1+3+1+2", "3+4+2", "--sizes 9"),
    ("round-robin:4", "round-robin:2", "--sizes 9"),
    ("1", "2+4+3", "--sizes 9"),
    ("2+1+3+1+2", "3+4+2", "--sizes 3-6,9 --shuffle --thin 2"),
    ("round-robin:2/4+1+3+1", "4+1+4/5+4", "--sizes 9 --thin 2"),
    ("2/round-robin:2/9", None, "--sizes 9 --thin 2"),
], ids=["uneven", "round-robin", "a rank per node", "split and reordered", "four levels",
        "one node with levels"])
def test_nodes_in_groups(matrix, nodes, groups, options):
    matrix(9, ["bine_hier"], options, fake_nodes=nodes, fake_groups=groups)


@skip_on_old_mpich("gives no communicator for a grid without dimensions")
def test_dimensions_of_size_1_and_2(matrix):
    """7063"""
    job = matrix(4, CARTESIAN, "--grids 1p,2p,1px4p,2px2p", cart_is_torus=1)
    assert numbers_after("size", job) == [1, 2, 4, 4]


@skip_on_old_mpich("gives no communicator for a grid without dimensions")
def test_odd_mixed_and_open_grids(matrix):
    job = matrix(12, CARTESIAN, "--grids 5,3px3p,2x3px2 --shuffle --thin 3")
    assert numbers_after("size", job) == [5, 9, 12]


def test_a_torus_from_the_parameter(matrix):
    matrix(6, CARTESIAN, "--sizes 6", cart_dims="3x2")


def test_auto_combines_blocks_where_many_ranks_lie_outside_a_node(mpirun, program):
    job = mpirun(16, program("mpi/calls"), "--count", 5, *WITH_EDGES, "scan", "--ranks", 8,
                 *WITH_EDGES, bine={"fake_nodes": "4", "report": 1})
    assert job.served("alltoallw") == {"bine_hier": 1, "direct": 1}
    # Combining would need the ranks that have no data.
    assert job.served("gatherv") == job.served("scatterv") == {"direct": 2}
    assert job.served("alltoallv") == {"bine_hier": 1, "simple": 1}
    assert job.served("scan") == {"bine_hier": 1}
    assert all(job.served(name) == {"direct": 2} for name in NEIGHBORHOOD)


def test_a_distributed_graph_is_no_grid_although_its_parent_is(mpirun, program):
    job = mpirun(3, program("mpi/steps"), "graph-of-grid", "bcast=3",
                 bine={"report": 1, "bcast_algorithm": "bine_cart"})
    [row] = [row for row in job.report if row.collective == "bcast"]
    assert (row.algorithm, row.reason.partition(":")[0]) == ("shm", "instead of bine_cart")
