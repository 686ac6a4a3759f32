"""The life of nonblocking and persistent requests; see requests/ and any_tag.c."""

import os

import pytest

import harness
from jobs import ROOMY, SPINNING, assert_bine_served, numbers_after, skip_unreliable_truncation

pytestmark = pytest.mark.hook

KINDS = ("allgather", "allreduce", "alltoall", "barrier", "bcast", "gather", "reduce",
         "reduce_scatter_block", "scatter")
NONBLOCKING = [f"i{name}" for name in KINDS]
PERSISTENT = [f"{name}_init" for name in KINDS]


@pytest.fixture(params=[None, "2+2"], ids=["one node", "faked nodes"])
def play(request, mpirun, program):
    """Plays scenes on four ranks."""
    def run(*words, **bine):
        return mpirun(4, program("mpi/requests/requests"), *words,
                      bine={"report": 1, "fake_nodes": request.param} | ROOMY | bine)
    run.spans_nodes = request.param is not None
    return run


def test_a_start_waits_for_nobody_even_as_the_first_call(play):
    assert_bine_served(play("starts_alone"), NONBLOCKING)


@pytest.mark.parametrize("bcast", ["arrival_pattern_aware", "arrival_pattern_aware_wait",
                                   "arrival_scatter"])
def test_a_start_of_an_arrival_algorithm_waits_for_nobody(mpirun, program, bcast):
    job = mpirun(4, program("mpi/requests/requests"), "starts_alone",
                 bine={"report": 1, "strict": 1, "bcast_algorithm": bcast,
                       "reduce_algorithm": "arrival_pattern_aware"})
    assert job.served("ibcast") == {bcast: 4}
    assert job.served("ireduce") == {"arrival_pattern_aware": 4}


def test_requests_advance_during_receives_probes_and_blocking_collectives(play):
    assert_bine_served(play("advances_elsewhere"), ["iallreduce", "allreduce_init", "barrier"])


def test_thousands_of_pending_calls_finish_in_any_order(play):
    assert_bine_served(play("thousands"), NONBLOCKING)


def test_requests_outlive_their_communicator_types_and_op_and_leak_nothing(play):
    job = play("outlives_objects", "leaks")
    assert_bine_served(job, ["iallreduce", "iallgather", "allreduce_init", "allgather_init"])
    assert numbers_after("leaked", job) == [0] * 4


def test_a_checked_communicator_is_freed_without_waiting(mpirun, program):
    job = mpirun(4, program("mpi/requests/requests"), "outlives_objects", "leaks",
                 bine={"check": 1})
    assert numbers_after("leaked", job) == [0] * 4


def test_persistent_requests_start_in_another_order_on_each_rank(play):
    assert_bine_served(play("any_start_order"), PERSISTENT)


def test_persistent_requests_come_and_go_beside_one_that_lives_on(play):
    assert_bine_served(play("many_in_turn"), ["allreduce_init"])


def test_thousands_of_persistent_requests_live_at_once(play):
    job = play("many_at_once")
    assert_bine_served(job, ["allreduce_init", "bcast_init"])
    assert sum(job.served("allreduce_init").values()) == 8300


def test_a_request_waits_for_the_one_that_has_its_tag(play):
    if play.spans_nodes and harness.PML == "ofi" and harness.open_mpi_major() == 4:
        pytest.skip("so many sends never start over Debian's libfabric, with stock too")
    assert_bine_served(play("tags_come_round"), ["iallreduce", "ibcast"])


@pytest.mark.parametrize("scene", ["beside_idup", "requests_beside_idup"])
def test_calls_before_the_wait_for_a_duplicate_stay_apart_from_its_own(play, scene):
    # Open MPI itself makes the duplicate with iallreduces.
    starts = ["iallreduce"] * (scene == "requests_beside_idup" or not harness.FOR_MPICH)
    assert_bine_served(play(scene), ["allreduce", "iallgather", *starts])


def test_an_error_comes_back_through_its_request_alone(play):
    skip_unreliable_truncation(play.spans_nodes)
    assert_bine_served(play("error_in_request"), ["igather", "gather_init", "iallreduce"])


def test_an_error_stays_in_its_half_of_a_split(play):
    skip_unreliable_truncation(play.spans_nodes)
    assert_bine_served(play("error_next_door", report=2), ["igather", "iallreduce"])


def test_many_requests_that_fail_at_once_all_end(mpirun, program):
    job = mpirun(2, program("mpi/requests/requests"), "many_errors", bine={"report": 1})
    assert job.served("reduce_init") == {"shm": 40}


def test_threads_make_requests_on_their_own_communicators(play):
    assert_bine_served(play("--threads", "threads"), NONBLOCKING + ["allreduce_init"])


@pytest.mark.parametrize("calls, mca", [
    pytest.param(200_000, {}, id="short"),
    pytest.param(10_000_000, harness.PMLS["ucx"] | SPINNING, id="ten million on UCX",
                 marks=pytest.mark.skipif(not os.environ.get("BINE_TEST_LONG"),
                                          reason="slow; set BINE_TEST_LONG=1"))])
@pytest.mark.open_mpi
def test_a_receive_of_any_tag_never_gets_a_collectives_message(mpirun, program, calls, mca):
    job = mpirun(2, program("mpi/any_tag"), calls, mca=mca, bine={"report": 1, "shm_size": 0},
                 timeout=600)
    assert_bine_served(job, ["iallreduce"])
    assert sum(job.served("iallreduce").values()) == calls
    spans = numbers_after("tags", job)
    assert len(spans) == 4 and len(set(spans)) == 1, spans
