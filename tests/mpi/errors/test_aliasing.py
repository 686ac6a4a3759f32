"""Send and receive buffers that overlap; see aliasing.c."""

import pytest

from jobs import WITHOUT_TOPOLOGY, assert_bine_served


@pytest.mark.parametrize("ranks, nodes", [(2, None), (3, None), (2, "1+1"), (4, "2+2")])
def test_the_call_acts_as_if_the_send_buffer_had_been_copied(mpirun, program, ranks, nodes):
    job = mpirun(ranks, program("mpi/aliasing"), bine={"report": 1, "fake_nodes": nodes})
    assert_bine_served(job, set(WITHOUT_TOPOLOGY) - {"bcast"})
