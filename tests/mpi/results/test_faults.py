"""Kinds of fault that have broken other collective libraries. The numbers are Open MPI's issues."""

import re
from collections import Counter

import pytest

import harness
from jobs import (ABOVE_SELF, COLLECTIVES, FORMS, OB1, REGULAR, ROOMY, SPINNING, STOCK_IS_RIGHT,
                  assert_forced_algorithms_served, forcing, huge, in_all_forms, needs_sync,
                  numbers_after, offering, scores)


@pytest.mark.slow
@pytest.mark.parametrize("ranks, options, bine, mca", [
    (8, "", {}, {}),
    (5, "--warm --pending --algorithms auto,shm", ROOMY, {}),
    (4, "--warm --pending --algorithms auto,bine_hier", {"fake_nodes": "2+2"}, {}),
    (2, "--warm --pending", {}, SPINNING),
], ids=["every algorithm", "warm", "warm on faked nodes", "spinning"])
def test_known_inputs_give_right_results(mpirun, program, ranks, options, bine, mca):
    job = mpirun(ranks, program("mpi/faults"), *FORMS, *options.split(), bine=bine | {"report": 1},
                 mca=ABOVE_SELF | mca)
    assert_forced_algorithms_served(job, exactly=False)
    assert {score.collective for score in scores(job) if score.served} \
        >= in_all_forms(*set(COLLECTIVES) - {"barrier"})


WRAPPERS = {
    "sync": {"coll": "bine,tuned,sync", "coll_sync_priority": 100, "coll_sync_barrier_before": 1},
    "monitoring": {"coll": "bine,tuned,monitoring", "pml": "ob1,monitoring",
                   "pml_monitoring_enable": 1},
}


@pytest.mark.parametrize("algorithm", ["bine", "fallback"])
@pytest.mark.parametrize("wrapper", [pytest.param("sync", marks=needs_sync), "monitoring"])
@pytest.mark.open_mpi
def test_a_wrapper_on_top_causes_no_recursion(mpirun, program, wrapper, algorithm):
    """11454, 5984"""
    job = mpirun(3, program("mpi/calls"), "all", bine=forcing(algorithm),
                 mca=WRAPPERS[wrapper] | (STOCK_IS_RIGHT if algorithm == "fallback" else {}))
    for collective in set(offering(algorithm)) - {"barrier"}:
        assert job.served(collective) == {algorithm: 1}
    # coll/sync shows itself by the barriers that it adds.
    assert (job.served("barrier")[algorithm] > 1) == (wrapper == "sync")


@pytest.mark.parametrize("ranks", [127, 128, 129])
def test_a_short_bcast_stays_logarithmic_around_128_ranks(program, bine_tool, ranks):
    """Neither the rounds nor any rank's messages may jump with the number of ranks (8186)."""
    on_one_node, on_flat_network = harness.run(program("mpi/choices"), ranks).stdout.split()
    # The radix is 16 in a node and 4 between nodes: a root has 15 + 8 or 3 * 4 children at most.
    for algorithm, layout, most_messages, most_rounds in [(on_one_node, "--ranks", 23, 2),
                                                          (on_flat_network, "--groups", 12, 4)]:
        shown = harness.run(bine_tool, "show", "bcast", algorithm, layout, ranks,
                            "--bytes", 4).stdout
        messages = Counter(re.findall(r"^ +(\d+) -> ", shown, re.M))
        assert sum(messages.values()) == ranks - 1
        assert max(messages.values()) <= most_messages and shown.count("\nround ") <= most_rounds


@huge
def test_127_and_128_ranks_run_alike(mpirun, program):
    job = mpirun(128, program("mpi/calls"), "--count", 1, "bcast", "--ranks", 127, "bcast",
                 bine={"report": 1}, timeout=300)
    assert list(job.served("bcast").values()) == [2]


def test_size_means_the_whole_vector_in_every_collective(mpirun, program):
    """7672"""
    with_blocks = set(REGULAR) - {"allreduce", "barrier", "bcast", "reduce"}
    job = mpirun(4, program("mpi/calls"), "--count", 400, "allreduce", "bcast", "reduce",
                 "--count", 100, *with_blocks, bine=forcing("bine"))
    assert {row.collective: row.bytes for row in job.report} \
        == {name: 1600 for name in REGULAR if name != "barrier"}


def test_communicators_freed_or_left_and_calls_inside_finalize(mpirun, program):
    """13398, 13769"""
    job = mpirun(3, program("mpi/lifetimes"), bine=forcing("bine"), mca=ABOVE_SELF)
    assert numbers_after("leaked", job) == [0, 0, 0]
    assert set(job.served("allreduce")) == {"bine"}


def test_a_duplicate_adds_under_4_kib(mpirun, program):
    with_bine, without = (
        min(numbers_after("holds", mpirun(8, program("mpi/lifetimes"), "weigh", **options)))
        for options in ({"bine": {"fake_nodes": "round-robin:3"}}, {"mca": {"coll": "^bine"}}))
    assert without > 0 and with_bine - without < 4096


def test_threads_on_their_own_communicators(mpirun, program):
    """2427"""
    job = mpirun(2, program("mpi/threads"), 10000, bine=forcing("bine"), timeout=400)
    assert job.served("allreduce") == {"bine": 4 * 10000}


@pytest.mark.open_mpi
def test_spawned_and_merged_twice(mpirun, program):
    """11724"""
    job = mpirun(2, program("mpi/spawn"), bine=forcing("bine"), mca=harness.SPAWNING,
                 env=harness.SPAWNING_ENVIRONMENT)
    assert numbers_after("sum", job) == [15] * 5
    assert set(job.served("allreduce")) == {"bine"}


@pytest.mark.slow
@pytest.mark.parametrize("collective", ["bcast", "reduce"])
@pytest.mark.parametrize("algorithm", ["bine", "shm"])
@pytest.mark.open_mpi
def test_a_flood_takes_no_more_memory_than_with_tuned(mpirun, program, collective, algorithm):
    """sparta/sparta 225. What UCX and OFI queue is a matter of chance, with tuned too."""
    command = (program("mpi/flood"), collective, 10**6)
    ours = mpirun(2, *command, bine=forcing(algorithm), mca=OB1)
    stock = mpirun(2, *command, mca=OB1 | {"coll": "^bine"})
    assert ours.served(collective) == {algorithm: 10**6}
    assert max(numbers_after("peak", ours)) <= 1.1 * max(numbers_after("peak", stock))


@huge
@pytest.mark.parametrize("collective, ranks", [("gather", 4), ("bcast", 3), ("allreduce", 2)])
def test_past_two_gibibytes(mpirun, program, collective, ranks):
    """pmodels/mpich 2317"""
    job = mpirun(ranks, program("mpi/huge"), collective, bine=forcing("bine"), timeout=600)
    assert [(row.algorithm, row.bytes > 2**31) for row in job.report] == [("bine", True)]
