"""Buffers on a mock accelerator, whose memory the processor cannot read."""

import pytest

import harness
from jobs import ABOVE_SELF, FORMS, in_all_forms, numbers_after, scores
from registry import COLLECTIVES

pytestmark = pytest.mark.open_mpi

COUNT = 2**18
PLACES = pytest.mark.parametrize("bine", [{}, {"fake_nodes": "3+2"}], ids=["one node", "nodes"])


@pytest.fixture(scope="module")
def mocked(mpirun, program):
    if harness.open_mpi_major() < 5 \
            and "built_with_cuda_support:value:true" not in harness.run(
                "ompi_info", "--parsable", "--param", "mpi", "all", "--level", "9").stdout:
        pytest.skip("this Open MPI has no accelerator support")
    if harness.PML != "ob1":
        pytest.skip("UCX and OFI do not ask Open MPI's accelerator, and would fault on the mock")
    library = program("../mocks/.libs/device_mock.so")

    def run(ranks, name, *arguments, bine, mca=None):
        return mpirun(ranks, program(f"mpi/{name}"), *arguments, bine=bine | {"report": 1}, mca=mca,
                      options=["-x", f"LD_PRELOAD={library}"], timeout=600)
    return run


@PLACES
def test_any_mix_of_host_and_device_is_right(mocked, bine):
    """Each buffer of each call is on the device or not, at random on each rank."""
    job = mocked(5, "matrix", *FORMS, "--algorithms", "auto", "--sizes", "2,5", bine=bine,
                 mca=ABOVE_SELF)
    # The matrix forces its own set-up onto the fallback.
    assert {row.reason for row in job.report if row.algorithm == "fallback"} <= {"forced"}
    assert {row.collective for row in job.report if row.algorithm != "fallback"} \
        == in_all_forms(*COLLECTIVES)
    assert min(numbers_after("staged_by_bine", job)) > 0


def test_every_algorithm_reaches_a_device_through_its_accessor(mocked):
    job = mocked(4, "matrix", *FORMS, "--sizes", "4", "--thin", 4, bine={})
    assert len({score.algorithm for score in scores(job) if score.served}) > 40
    assert min(numbers_after("staged_by_bine", job)) > 0


@pytest.mark.parametrize("collective", ["allgather", "alltoall", "alltoallv", "bcast", "gather",
                                        "scatter"])
def test_long_blocks_go_from_device_to_device_by_the_pml(mocked, collective):
    job = mocked(3, "devices", collective, COUNT, bine={})
    assert job.served(collective) == {"shm": 1}
    assert numbers_after("staged_by_bine", job) == [0, 0, 0]


@PLACES
@pytest.mark.parametrize("collective", ["allgather", "allreduce", "alltoall", "bcast", "gather",
                                        "reduce_scatter_block", "scan", "scatter"])
def test_no_more_bytes_pass_through_the_host_than_with_stock(mocked, collective, bine):
    """Stock has its own component for reductions on a device. bine runs without that."""
    if collective in ("allreduce", "reduce_scatter_block", "scan") \
            and not harness.components() & {"coll:cuda", "coll:accelerator"}:
        pytest.skip("this Open MPI cannot reduce on a device")
    job = mocked(5, "devices", collective, COUNT, bine=bine)
    stock = mocked(5, "devices", collective, COUNT, bine={}, mca={"coll": "^bine"})
    assert job.served(collective) == {"bine_hier" if bine else "shm": 1}
    assert 0 < sum(numbers_after("staged", job)) <= sum(numbers_after("staged", stock))


def test_host_buffers_need_no_setting_and_no_copy(mocked):
    job = mocked(3, "steps", "all=100000", bine={})
    assert {row.algorithm for row in job.report} == {"shm"}
    assert numbers_after("staged", job) == [0, 0, 0]


def test_the_progress_thread_leaves_a_device_to_the_programs_thread(mocked):
    job = mocked(2, "devices", bine={"progress_thread": 1})
    assert job.served("iallreduce") == {"shm": 1} and "WARNING" not in job.stderr
