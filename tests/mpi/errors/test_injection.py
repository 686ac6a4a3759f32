"""One allocation or PML call fails on one rank: an error or a right answer, and nothing else."""

import itertools
import os
import re

import pytest

from jobs import COLLECTIVES, FORMS

pytestmark = [
    pytest.mark.open_mpi,
    pytest.mark.slow]

CALLS = {"malloc", "calloc", "realloc", "aligned_alloc", "pml_isend", "pml_irecv"}
SET_UP = {"posix_fallocate", "mmap", "pml_send", "pml_recv"}

SETTINGS = {
    # With nothing kept, every attempt comes to every allocation.
    "one node": ("derive", {"cache_size": 0}),
    "nodes": ("derive", {"cache_size": 0, "fake_nodes": "2+1+1", "fake_groups": "3+1"}),
    # Here each attempt starts from what the failures before it left in the cache. Requests that
    # were cut short keep their segments.
    "discovery and cache": ("exchange", {"fake_nodes": "0,1,1,0", "shm_size": "1g"}),
}


@pytest.fixture
def inject(mpirun, plugin, program):
    """Returns the functions that were made to fail, each with a form. The plugin tells ours."""
    def run(setting, *options):
        discovery, bine = SETTINGS[setting]
        # Communicators that exchange hand their nonblocking calls over.
        forms = FORMS if discovery == "derive" else ("--forms", "blocking,persistent")
        # Under OFI, Open MPI would patch the saboteur's mmap out.
        job = mpirun(4, program("mpi/inject"), discovery, *forms, *options, bine=bine,
                     mca={"memory": "^patcher"}, timeout=1800)
        failed = re.findall(r"^failed (\w+) (i?)\w+?(_init)?$", job.stdout, re.M)
        print(f"{len(failed)} failures injected")
        return {(function, f"{prefix}*{suffix}") for function, prefix, suffix in failed}
    return run


QUICK = {
    "one node": "--algorithms auto,shm,arrival* --collectives "
                "alltoall*,bcast,exscan,neighbor_alltoallw,reduce --thin 5",
    "nodes": "--algorithms auto,bine_hier --collectives "
             "allgatherv,allreduce,alltoallv,bcast,gatherv,scan,scatterv --thin 4",
    "discovery and cache": "--algorithms bine_hier --collectives allreduce --thin 2",
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_some_algorithms(inject, setting):
    functions, forms = ((CALLS, ["*", "i*", "*_init"]) if SETTINGS[setting][0] == "derive"
                        else (CALLS | SET_UP, ["*", "*_init"]))
    assert inject(setting, *QUICK[setting].split()) >= set(itertools.product(functions, forms))


@pytest.mark.skipif(not os.environ.get("BINE_TEST_INJECT"),
                    reason="slow; set BINE_TEST_INJECT=N for one victim in N")
@pytest.mark.parametrize("collective", COLLECTIVES)
@pytest.mark.parametrize("setting", SETTINGS)
def test_every_algorithm(inject, setting, collective):
    assert inject(setting, "--collectives", collective, "--thin", os.environ["BINE_TEST_INJECT"])
