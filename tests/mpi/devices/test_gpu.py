"""Buffers on a real GPU. All ranks share the first one."""

from pathlib import Path

import pytest

import harness
from jobs import ABOVE_SELF, FORMS, in_all_forms, scores
from registry import COLLECTIVES

pytestmark = [
    pytest.mark.open_mpi,
    pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="needs an NVIDIA GPU")]

PLACES = pytest.mark.parametrize("bine", [{}, {"fake_nodes": "2+2"}], ids=["one node", "nodes"])

# Among all, coll/cuda outranks bine, and passes reductions on as copies in the host.
COMPONENTS = pytest.mark.parametrize("coll", ["bine,tuned", None], ids=["alone", "among all"])


@pytest.fixture(scope="module")
def on_gpu(mpirun, program):
    if "btl:smcuda" not in harness.components() or harness.PML == "ofi":
        pytest.skip("needs an Open MPI that was built with CUDA, and ob1 or UCX")
    library = program("../mocks/.libs/device_cuda.so")

    def run(ranks, name, *arguments, bine, mca=None):
        mca = {"btl": "self,smcuda", "opal_cuda_support": 1} | (mca or {})
        return mpirun(ranks, program(f"mpi/{name}"), *arguments, bine=bine | {"report": 1}, mca=mca,
                      options=["-x", f"LD_PRELOAD={library}"], timeout=600,
                      env={"UCX_TLS": "self,mm,cuda_copy,cuda_ipc"})
    return run


@PLACES
def test_any_mix_of_host_and_gpu_is_right(on_gpu, bine):
    job = on_gpu(4, "matrix", *FORMS, "--algorithms", "auto", "--sizes", "4", "--thin", 4,
                 bine=bine, mca=ABOVE_SELF)
    assert {row.collective for row in job.report if row.algorithm != "fallback"} \
        == in_all_forms(*COLLECTIVES)


def test_the_algorithms_reach_a_gpu(on_gpu):
    job = on_gpu(3, "matrix", "--sizes", "3", "--thin", 16, bine={})
    assert len({score.algorithm for score in scores(job) if score.served}) > 40


@PLACES
@COMPONENTS
@pytest.mark.parametrize("collective", ["allgather", "allreduce", "alltoallv", "bcast"])
def test_long_calls_on_a_gpu_are_right(on_gpu, collective, coll, bine):
    job = on_gpu(4, "devices", collective, 2**20, bine=bine, mca={"coll": coll})
    assert job.served(collective) == {"bine_hier" if bine else "shm": 1}


def test_the_progress_thread_leaves_a_gpu_to_the_programs_thread(on_gpu):
    job = on_gpu(2, "devices", bine={"progress_thread": 1})
    assert job.served("iallreduce") == {"shm": 1}
