"""The predefined operations."""

import pytest

from jobs import assert_bine_served, forcing, numbers_after


@pytest.mark.parametrize("ranks, bine", [(2, {}), (3, forcing("shm")), (4, {"fake_nodes": "2+2"})],
                         ids=["default", "shm", "faked nodes"])
def test_every_predefined_operation_and_type(mpirun, program, ranks, bine):
    """Integers wrap around as in C, and keep their sign, whatever Open MPI's own ops do."""
    job = mpirun(ranks, program("mpi/predefined_ops"), bine=bine | {"report": 1})
    assert numbers_after("pairs", job)[0] > 300
    for collective in ("allreduce", "reduce", "reduce_scatter_block"):
        assert_bine_served(job, [collective])
        assert sum(job.served(collective).values()) >= numbers_after("calls", job)[0]
