"""What real programs do and stock Open MPI runs, so bine must too; see habits/."""

import platform

import pytest

import harness
from jobs import SPINNING, assert_bine_served, numbers_after, skip_unreliable_truncation

PLACES = pytest.mark.parametrize("nodes", [None, "2"], ids=["one node", "faked nodes"])
PAIRS = pytest.mark.parametrize("nodes", [None, "1"], ids=["one node", "two nodes"])


@pytest.fixture
def play(mpirun, program, tmp_path):
    def run(ranks, *words, nodes=None, mca=None, env=None, **bine):
        return mpirun(ranks, program("mpi/habits/habits"), *words, cwd=tmp_path, mca=mca, env=env,
                      bine={"report": 1, "fake_nodes": nodes} | bine)
    return run


@pytest.mark.parametrize("pml", ["ucx", "ofi"])
@pytest.mark.parametrize("ranks, nodes", [(2, None), (4, "1")])
def test_a_new_communicator_is_served_whatever_its_memory_held(play, pml, ranks, nodes):
    job = play(ranks, "splits_on_a_dirty_heap", nodes=nodes, mca=harness.PMLS[pml], report=2)
    assert_bine_served(job, ["allreduce"])


@PAIRS
@pytest.mark.parametrize("scene", ["long_send_beside_requests", "probes_beside_a_request"])
def test_requests_advance_in_the_calls_that_cm_spins_in(play, scene, nodes):
    assert_bine_served(play(2, scene, nodes=nodes, mca=harness.PMLS["ofi"]), ["igather"])


@pytest.mark.slow
def test_no_tag_is_one_that_makes_a_graph(play):
    assert_bine_served(play(3, "graphs_beside_a_request", nodes="1"), ["iallreduce"])


@pytest.mark.parametrize("ranks, nodes", [(4, None), (4, "2"), (12, "4")])
@pytest.mark.parametrize("scene, collective", [
    ("skipped_gatherv", "gatherv"), ("skipped_scatterv", "scatterv"),
    ("skipped_by_the_root", "gatherv"), ("skipped_without_edges", "neighbor_alltoallv")])
def test_a_rank_without_data_may_leave_a_call_out(play, scene, collective, ranks, nodes):
    assert_bine_served(play(ranks, scene, nodes=nodes), [collective, "reduce", "allgather"])


@PLACES
def test_a_truncated_edge_gives_one_error(play, nodes):
    skip_unreliable_truncation(nodes)
    assert_bine_served(play(4, "one_truncation", nodes=nodes), ["neighbor_alltoall"])


@PAIRS
def test_a_block_that_is_too_long_overruns_no_buffer_of_bines(play, nodes):
    skip_unreliable_truncation(nodes)
    assert_bine_served(play(2, "truncation_into_gaps", nodes=nodes), ["gatherv"])


@pytest.mark.skipif(harness.SANITIZER, reason="asks glibc's malloc how much it holds")
@pytest.mark.parametrize("scene", ["truncations_leave_nothing", "mismatches_leave_nothing"])
def test_an_error_keeps_neither_memory_nor_a_context_id(play, scene):
    assert_bine_served(play(2, scene), ["allreduce"])


@pytest.mark.parametrize("ranks, nodes", [(4, None), (4, "2"), (3, "1")])
def test_all_ranks_return_from_an_alltoall_of_two_lengths(play, ranks, nodes):
    skip_unreliable_truncation(nodes)
    assert_bine_served(play(ranks, "alltoall_of_two_lengths", nodes=nodes), ["alltoall"])


@pytest.mark.parametrize("nodes", ["4", "round-robin:3", "7+5"])
def test_combined_blocks_of_an_alltoallv_may_be_shorter_than_their_room(play, nodes):
    job = play(12, "roomy_alltoallv", nodes=nodes, alltoallv_rules="bine_hier")
    assert job.served("alltoallv") == {"bine_hier": 3}


def test_an_op_runs_under_no_lock(play):
    assert_bine_served(play(2, "op_takes_a_mutex", "--threads"), ["reduce", "barrier"])


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("scene, call", [
    ("bcasts_before_a_send", "bcast"), ("bcasts_to_an_absent_rank", "bcast"),
    pytest.param("requests_past_a_barrier", "ibcast", marks=pytest.mark.hook)])
def test_a_root_runs_ahead_of_a_receiver_that_is_elsewhere(play, scene, call, cores):
    assert set(play(2, scene, shm_cores=cores).served(call)) == {"shm"}


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.hook
def test_a_request_needs_no_later_call_of_its_root(play, cores):
    assert play(2, "root_leaves_its_requests", shm_cores=cores).served("ibcast") == {"shm": 505}


@pytest.mark.hook
def test_a_poll_does_not_walk_past_the_messages_of_other_calls(play):
    assert play(2, "bcasts_beside_a_test").served("bcast") == {"shm": 2_000_000}


@PAIRS
def test_making_a_persistent_request_waits_for_nobody(play, nodes):
    assert_bine_served(play(2, "send_after_each_init", nodes=nodes), ["allreduce_init"])


@pytest.mark.open_mpi
def test_a_long_wait_serves_the_pml_as_often_as_a_receive_does(play):
    assert_bine_served(play(2, "barrier_runs_the_pml", mca=SPINNING, shm_cores=2), ["barrier"])


@pytest.mark.parametrize("setting, has_bine", [
    ("UNUSED=1", True), ("OMPI_MCA_coll=^bine", False), ("OMPI_MCA_coll_bine_priority=-1", False)])
@pytest.mark.open_mpi
def test_a_spawned_job_need_not_have_bine(play, setting, has_bine):
    job = play(1, "bcast_on_a_merger", mca=harness.SPAWNING,
               env=harness.SPAWNING_ENVIRONMENT | {"CHILD_SETTING": setting})
    assert numbers_after("sum", job) == [28, 28]
    reasons = {row.reason for row in job.report if row.collective == "allreduce"}
    assert reasons == {""} if has_bine else "a job without bine" in reasons.pop()


@PLACES
def test_a_request_outlives_its_counts_and_displacements(play, nodes):
    assert_bine_served(play(4, "arrays_are_freed", nodes=nodes), ["iallgatherv", "allgatherv_init"])


@pytest.mark.skipif(platform.machine() != "x86_64" or harness.EMULATOR,
                    reason="only on x86 is REAL*16 no long double")
@pytest.mark.open_mpi
def test_real16_is_quad_precision(play):
    job = play(2, "quad_precision")
    if numbers_after("checked", job) == [0, 0]:
        pytest.skip("this Open MPI has no MPI_REAL16")
    assert numbers_after("checked", job) == [6, 6] and job.served("allreduce") == {"shm": 6}
