"""The registry, as `bine list --json` gives it, for tests that cover every row."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import harness

# These have the flat Bine algorithms and the Cartesian ones.
REGULAR = ["allgather", "allgatherv", "allreduce", "alltoall", "barrier", "bcast", "gather",
           "reduce", "reduce_scatter", "reduce_scatter_block", "scatter"]
NEIGHBORHOOD = ["neighbor_allgather", "neighbor_allgatherv", "neighbor_alltoall",
                "neighbor_alltoallv", "neighbor_alltoallw"]
WITH_EDGES = ["alltoallv", "alltoallw", "gatherv", "scatterv", *NEIGHBORHOOD]
COLLECTIVES = sorted([*REGULAR, *WITH_EDGES, "exscan", "scan"])


def rows(*options):
    tool = harness.built(harness.COMPONENT_DIR / "bine")
    return json.loads(harness.run(tool, "list", "--json", *options).stdout)


def on_all_cores(function, items):
    """The results of a function that waits for a process, in the order of the items."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))
