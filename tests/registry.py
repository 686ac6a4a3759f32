"""The registry, as `bine list --json` gives it, for tests that cover every row."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import harness

COLLECTIVES = ["allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "barrier", "bcast",
               "gather", "reduce", "reduce_scatter", "reduce_scatter_block", "scatter"]


def rows(*options):
    tool = harness.built(harness.COMPONENT_DIR / "bine")
    return json.loads(harness.run(tool, "list", "--json", *options).stdout)


def on_all_cores(function, items):
    """The results of a function that waits for a process, in the order of the items."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))
