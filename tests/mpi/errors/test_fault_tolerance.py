"""A dead rank or a revoked communicator ends every kind of wait with an error."""

import pytest

import harness
from jobs import forcing, numbers_after

pytestmark = [
    pytest.mark.open_mpi,
    pytest.mark.skipif(not harness.has_fault_tolerance() or harness.PML != "ob1",
                       reason="needs an Open MPI with fault tolerance, and ob1")]

RANKS = 4
LONG = 500_000

# After a death, the fence in 5.0.7's MPI_Finalize sometimes never returns.
NO_FINAL_FENCE = {"async_mpi_finalize": 1}

# Collective, algorithm, count, calls before the fault, and faked nodes.
WAITS = {
    "the first call": ("allreduce", "bine_latency", 1, 0, None),
    "short messages": ("allreduce", "bine_latency", 1, 1, None),
    "long messages": ("allreduce", "bine_bandwidth", LONG, 1, None),
    "arrival": ("reduce", "arrival_pattern_aware", LONG, 1, None),
    "arrival with a push": ("bcast", "arrival_pattern_aware", LONG, 1, None),
    "shared memory to read": ("allreduce", "shm", 1, 1, None),
    "shared memory that is full": ("bcast", "shm", 1, 1, None),
    "shared memory to write": ("bcast", "shm", LONG, 1, None),
    "shared memory in a hierarchy": ("allreduce", "bine_hier", LONG, 1, "2+2"),
}

PLACES = [("die", "world"), ("revoke", "world"), ("both", "duplicate"), ("revoke", "reversed")]


@pytest.mark.parametrize("fault, communicator", PLACES)
@pytest.mark.parametrize("wait", WAITS)
def test_a_fault_gives_an_error_and_the_rest_go_on(mpirun, program, wait, fault, communicator):
    collective, algorithm, count, warm_up, nodes = WAITS[wait]
    job = mpirun(RANKS, program("mpi/survivors"), fault, collective, count, warm_up, communicator,
                 bine=forcing(algorithm, [collective]) | {"fake_nodes": nodes},
                 mca=NO_FINAL_FENCE, options=["--with-ft", "ulfm"], check=fault == "revoke",
                 timeout=60)
    survivors = RANKS - (fault != "revoke")
    assert numbers_after("survivors", job) == [survivors] * survivors, str(job)
    assert set(job.served(collective)) == {algorithm}, str(job)
