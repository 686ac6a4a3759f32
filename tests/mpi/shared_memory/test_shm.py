"""Results through shared memory: `shm` on one node, and the node level of bine_hier."""

from collections import defaultdict

import pytest

from jobs import (ABOVE_SELF, FORMS, REGULAR, ROOMY, SINGLE_COPY,
                  assert_forced_algorithms_served, forcing, huge, in_all_forms, numbers_after,
                  offering, scores, set_ups)

CROWDED = {"shm_cores": 1}
BOTH_WAYS = pytest.mark.parametrize("cores", [CROWDED, SINGLE_COPY], ids=["crowded", "roomy"])
REDUCTIONS = ("allreduce", "reduce", "reduce_scatter", "reduce_scatter_block")


@pytest.fixture
def matrix(watched, program):
    def run(ranks, algorithm, options, **bine):
        job = watched(ranks, program("mpi/matrix"), "--algorithms", algorithm, *FORMS,
                      *options.split(), bine=bine | {"report": 1, "verbose": 1}, mca=ABOVE_SELF,
                      timeout=600)
        assert_forced_algorithms_served(job, exactly=True)
        assert set_ups(job) == 1 and "no shared memory" not in job.stderr
        return job
    return run


def copied(job):
    return sum(numbers_after("copied", job))


def assert_all_served(job):
    (algorithm,) = {score.algorithm for score in scores(job)}
    assert {score.collective for score in scores(job) if score.served} \
        == in_all_forms(*offering(algorithm))


@pytest.mark.slow
@BOTH_WAYS
def test_the_matrix_on_one_node(matrix, cores):
    """A broadcast is relayed from 18 members on. Sizes that run side by side share a context id."""
    job = matrix(19, "shm", "--sizes 1-9,11,19 --shuffle", **cores)
    assert_all_served(job)
    assert cores is CROWDED or copied(job) > 0


@BOTH_WAYS
def test_the_matrix_on_faked_nodes(matrix, cores):
    job = matrix(13, "bine_hier", "--sizes 4,13 --thin 2", fake_nodes="2+1+10", **cores)
    assert_all_served(job)


@pytest.mark.parametrize("nodes", ["3", "round-robin:2"])
def test_the_matrix_on_equal_nodes(matrix, nodes):
    """Only these have equal shares, and so use shared memory in every collective."""
    job = matrix(6, "bine_hier", "--sizes 6 --long-bytes 400000", fake_nodes=nodes, **ROOMY)
    assert_all_served(job)


@huge
@pytest.mark.parametrize("algorithm, nodes", [("shm", "67"), ("bine_hier", "66+1")])
def test_the_matrix_on_a_node_with_short_mailboxes(matrix, algorithm, nodes):
    matrix(67, algorithm, "--sizes 67 --thin 4", fake_nodes=nodes, shm_cores=128)


@pytest.mark.parametrize("collective", ["allgather", "allgatherv", "alltoall", "bcast", "gather",
                                        "reduce", "scatter"])
def test_long_blocks_take_a_single_copy(matrix, collective):
    job = matrix(6, "shm", f"--collectives {collective} --sizes 2-4 --long-bytes 400000",
                 **SINGLE_COPY)
    assert copied(job) > 400000


@pytest.mark.parametrize("collective", ["allreduce", "reduce_scatter", "reduce_scatter_block"])
@pytest.mark.parametrize("algorithm, nodes", [("shm", "6"), ("bine_hier", "3")])
def test_reductions_can_take_a_single_copy(matrix, algorithm, nodes, collective):
    job = matrix(6, algorithm, f"--collectives {collective} --sizes 2,3,6 --long-bytes 900000",
                 fake_nodes=nodes, **SINGLE_COPY)
    assert copied(job) > 900000


def test_own_blocks_that_bypass_the_cache_may_start_and_end_anywhere(watched, program):
    job = watched(3, program("mpi/calls"), "--count", 2**20 + 3, "allgather", "alltoall",
                  bine=forcing("shm") | SINGLE_COPY)
    assert job.served("allgather") == job.served("alltoall") == {"shm": 1}
    assert copied(job) == 2 * 3 * 2 * 4 * (2**20 + 3)


@pytest.mark.hook
def test_the_cells_and_a_single_copy_give_the_same_bits(watched, program):
    jobs = [watched(3, program("mpi/bits"), "--ties", 2, 3,
                    bine=forcing("shm") | SINGLE_COPY | {"shm_single_copy": allowed})
            for allowed in (0, 1)]
    assert copied(jobs[0]) == 0 and copied(jobs[1]) > 10**8
    first, second = (sorted(line for line in job.stdout.splitlines() if line.startswith("digest"))
                     for job in jobs)
    assert first == second and len(first) == 5 * len((*REDUCTIONS, "scan", "exscan"))


OVERFLOWING = ["alltoall", "alltoallv", "bcast", "neighbor_alltoall", "scatter", "scatterv"]


@pytest.mark.parametrize("names, copies_once", [
    *(([name], True) for name in OVERFLOWING),
    ([name for name in [*REGULAR, "exscan", "gatherv", "scan"] if name not in OVERFLOWING], False)])
def test_a_crowded_node_copies_once_only_what_overflows_the_cells(watched, program, names,
                                                                  copies_once):
    job = watched(3, program("mpi/calls"), "--count", 70000, *names, bine=forcing("shm") | CROWDED)
    assert all(job.served(collective) == {"shm": 1} for collective in names)
    assert (copied(job) > 0) == copies_once


@pytest.mark.parametrize("collective", ["allreduce", "bcast", "reduce"])
def test_long_segments_of_bine_hier_take_a_single_copy(watched, program, collective):
    job = watched(4, program("mpi/calls"), "--count", 500001, collective,
                  bine=forcing("bine_hier") | SINGLE_COPY
                  | {"fake_nodes": "2+2", f"{collective}_segment_size": "300k"})
    assert job.served(collective) == {"bine_hier": 1}
    assert copied(job) > 10**6


@pytest.mark.parametrize("ranks, calls", [
    (5, "--count 400 allreduce bcast reduce --count 50000 allreduce bcast reduce"),
    (6, "--count 50 allgather alltoall gather reduce_scatter_block scatter "
        "--count 1000 allgather reduce_scatter_block --count 9000 allgather reduce_scatter_block"),
], ids=["whole vectors", "blocks"])
@pytest.mark.open_mpi
def test_bine_hier_sends_no_data_inside_a_node(mpirun, program, tmp_path, ranks, calls):
    def bytes_inside_nodes(**bine):
        mpirun(ranks, program("mpi/calls"), "--repeat", 10, *calls.split(),
               bine=forcing("bine_hier") | bine | {"fake_nodes": "3"},
               mca={"coll": "bine,tuned,monitoring", "pml": "ob1,monitoring",
                    "pml_monitoring_enable": 2, "pml_monitoring_enable_output": 3,
                    "pml_monitoring_filename": tmp_path / "rank"})
        rows = [line.split() for path in tmp_path.glob("rank.*.prof")
                for line in path.read_text().splitlines() if line.startswith("I")]
        return sum(int(row[3]) for row in rows if (int(row[1]) < 3) == (int(row[2]) < 3))

    # Discovery and the set-up send less than one short vector.
    assert 0 < bytes_inside_nodes() < 1600
    assert bytes_inside_nodes(shm_size=0) > 10**6


@pytest.mark.parametrize("ranks, algorithm, bine", [
    (2, "shm", ROOMY), (3, "shm", CROWDED), (3, "shm", SINGLE_COPY),
    (5, "bine_hier", ROOMY | {"fake_nodes": "3+2"}),
], ids=["pair", "crowded", "roomy", "faked nodes"])
def test_elements_of_any_size(mpirun, program, ranks, algorithm, bine):
    """The last is longer than all of a rank's cells together."""
    job = mpirun(ranks, program("mpi/large_elements"), 60, 2052, 4100, 32772, 65536, 65540, 600004,
                 bine=forcing(algorithm) | bine)
    for collective in ("allreduce", "reduce", "reduce_scatter_block"):
        assert job.served(collective) == {algorithm: 7 * 8}


@pytest.mark.parametrize("nodes", [{}, {"fake_nodes": "2+9+6"}], ids=["one node", "faked nodes"])
@pytest.mark.hook
def test_auto_gives_the_same_bits_on_every_rank_call_and_run(mpirun, program, nodes):
    sizes = (3, 8, 11, 17)
    runs = []
    for cores in (CROWDED, SINGLE_COPY):
        job = mpirun(17, program("mpi/bits"), *sizes,
                     bine=nodes | cores | {"report": 1, "verbose": 1})
        runs.append(sorted(line.split()[1:] for line in job.stdout.splitlines()))
        assert set_ups(job) == 1
        for collective in in_all_forms(*REDUCTIONS):
            assert set(job.served(collective)) == {"bine_hier" if nodes else "shm"}
    assert runs[0] == runs[1]

    digests = defaultdict(list)
    for size, collective, _, digest in runs[0]:
        digests[collective, int(size)].append(digest)
    for size in sizes:
        assert digests["allreduce", size] == digests["allreduce", size][:1] * size


@pytest.mark.slow
@pytest.mark.parametrize("ranks, calls, algorithm, bine", [
    pytest.param(4, 10**6, "shm", ROOMY, marks=huge),
    (4, 10**5, "shm", ROOMY),
    (5, 50000, "shm", CROWDED),
    (5, 50000, "bine_hier", ROOMY | {"fake_nodes": "3+2", "alltoall_rules": "bine_hier:nodes=2"}),
], ids=["a million", "roomy", "crowded", "faked nodes"])
def test_mixed_calls_on_overlapping_communicators(watched, program, ranks, calls, algorithm, bine):
    job = watched(ranks, program("mpi/mixed"), calls, 1, bine=bine | {"report": 1, "verbose": 1},
                  timeout=300)
    assert max(numbers_after("calls", job)) == calls
    assert set_ups(job) == 1 and "no shared memory" not in job.stderr
    for collective in (*REGULAR, "exscan", "scan"):
        assert job.served(collective)[algorithm] > calls / 40
    # Between so few ranks in nodes, these go directly.
    for collective, direct in {"alltoallv": "simple", "gatherv": "direct", "scatterv": "direct",
                               "neighbor_allgather": "direct"}.items():
        assert job.served(collective)["shm" if algorithm == "shm" else direct] > calls / 40


def test_threads_on_their_own_communicators(mpirun, program):
    job = mpirun(2, program("mpi/threads"), 10000, bine=forcing("shm"))
    assert job.served("allreduce") == {"shm": 4 * 10000}


@pytest.mark.slow
@pytest.mark.parametrize("collective", ["bcast", "reduce"])
def test_a_flood_to_a_rank_outside_mpi_is_held_back(mpirun, program, collective):
    """It takes the spill area of 4 MiB, and the receiver's copy of that."""
    flood, trickle = (mpirun(2, program("mpi/flood"), collective, calls, "asleep",
                             bine=forcing("shm")) for calls in (10**6, 1000))
    assert flood.served(collective) == {"shm": 10**6}
    assert max(numbers_after("peak", flood)) <= max(numbers_after("peak", trickle)) + 24 * 1024


@huge
@BOTH_WAYS
@pytest.mark.parametrize("collective, ranks", [("gather", 4), ("bcast", 3), ("allreduce", 2)])
def test_past_two_gibibytes(watched, program, collective, ranks, cores):
    job = watched(ranks, program("mpi/huge"), collective, bine=forcing("shm") | cores, timeout=600)
    assert [(row.algorithm, row.bytes > 2**31) for row in job.report] == [("shm", True)]
    assert (copied(job) > 2**31) == (cores is SINGLE_COPY)
