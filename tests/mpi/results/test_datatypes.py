"""Types with gaps are packed piece by piece, wherever a message is cut."""

import pytest

from jobs import ROOMY, assert_bine_served, forcing, huge, numbers_after, pml_allocates_nothing

CUT_ANYWHERE = {"bcast_segment_size": 37, "allgather_segment_size": 1001}


@pytest.mark.parametrize("algorithm, types, longest, bine", [
    ("shm", 400, 300000, ROOMY),
    ("shm", 150, 20000, CUT_ANYWHERE),
    ("one_node", 150, 20000, CUT_ANYWHERE),
    ("one_node", 15, 4000000, {}),
], ids=["in fragments", "in segments", "by the PML", "packed by the PML"])
def test_random_nested_types(mpirun, program, algorithm, types, longest, bine):
    job = mpirun(3, program("mpi/datatypes"), types, longest, bine=forcing(algorithm) | bine)
    assert job.served("bcast") == {algorithm: 2 * types}
    assert job.served("allgather") == {algorithm: types}


@pytest.mark.parametrize("mebibytes", [96, pytest.param(1024, marks=huge)])
@pytest.mark.parametrize("ranks, bine", [(2, {}), (2, {"shm_size": 0}), (4, {"fake_nodes": "2+2"}),
                                         (3, {"fake_nodes": "1"})],
                         ids=["one node", "no shared memory", "faked nodes", "a rank per node"])
@pml_allocates_nothing
def test_a_long_call_adds_at_most_32_mib(mpirun, program, ranks, bine, mebibytes):
    # Without a single copy, UCX would buffer whole blocks for a late receiver, as it does stock's.
    job = mpirun(ranks, program("mpi/peak"), mebibytes, bine=bine | {"report": 1}, timeout=300,
                 env={"UCX_RNDV_THRESH": "64k"})
    assert_bine_served(job, ["allgather", "alltoall", "bcast"])
    growths = numbers_after("grew", job)
    assert len(growths) == ranks and max(growths) <= 32 * 1024
