"""Every registered algorithm is right. `bine verify` alone goes on to larger sizes."""

import pytest

import harness

COLLECTIVES = ["allgather", "allgatherv", "allreduce", "alltoall", "barrier", "bcast", "gather",
               "reduce", "reduce_scatter", "reduce_scatter_block", "scatter"]


@pytest.mark.parametrize("collective", COLLECTIVES)
def test_every_algorithm_passes(bine_tool, collective):
    listing = harness.run(bine_tool, "list", collective).stdout.splitlines()[2:]
    job = harness.run(bine_tool, "verify", collective, "--ranks", "1-128,171,256,258", timeout=600)
    verdicts = [line.split()[1:3] for line in job.stdout.splitlines()[:-1]]
    assert verdicts == [[line.split()[1], "ok"] for line in listing], job
