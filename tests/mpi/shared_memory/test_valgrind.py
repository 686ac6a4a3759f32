"""bine causes no report from valgrind in the user's code."""

import re
import shutil

import pytest

import harness
from jobs import numbers_after


@pytest.mark.skipif(not shutil.which("valgrind") or harness.SANITIZER,
                    reason="needs valgrind, and a build without sanitizers")
def test_what_a_single_copy_delivers_counts_as_initialised(watched, program):
    calls = [f"{name}={2**17}" for name in ("bcast", "gather", "scatter", "reduce", "alltoall")]
    job = watched(2, "valgrind", "--quiet", "--read-inline-info=no", program("mpi/steps"), "warm",
                  *calls)
    assert sum(numbers_after("copied", job)) > 0
    # Open MPI has reports of its own, which arise in its libraries.
    assert re.findall(r"uninitialised.*\n.* at \w+: plain_check", job.stderr) == []
