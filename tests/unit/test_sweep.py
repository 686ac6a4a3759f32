"""Every registered algorithm is right. `bine verify` alone goes on to larger sizes."""

import pytest

import harness

COLLECTIVES = ["allgather", "allgatherv", "allreduce", "alltoall", "barrier", "bcast", "gather",
               "reduce", "reduce_scatter", "reduce_scatter_block", "scatter"]

SIZES = "1-128,171,256,258"
# These run each call on several hierarchies or grids, so they get fewer sizes.
SURROUNDED = ("bine_hier", "bine_cart", "bine_cart_multiport")
SURROUNDED_SIZES = "1-25,27,30,32,36,45,48,64,105"


@pytest.mark.parametrize("collective", COLLECTIVES)
def test_every_algorithm_passes(bine_tool, collective):
    listing = harness.run(bine_tool, "list", collective).stdout.splitlines()[2:]
    assert listing
    for name in (line.split()[1] for line in listing):
        sizes = SURROUNDED_SIZES if name in SURROUNDED else SIZES
        job = harness.run(bine_tool, "verify", collective, name, "--ranks", sizes, timeout=600)
        assert job.stdout.split()[1:3] == [name, "ok"], job
