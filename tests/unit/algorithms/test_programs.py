"""Compiled programs give right results in any order that their dependencies allow."""

import re

import pytest

import harness
import registry

MIB = 1 << 20


@pytest.fixture(scope="module")
def run_programs(program):
    def run(collective, trials, *damage):
        job = harness.run(program("unit/run_programs"), collective, 1, trials, *damage,
                          check=False, timeout=600)
        assert job.returncode in (0, 1), job
        return job.stdout
    return run


def verdicts(output):
    """Gives, by algorithm, how many trials took several programs, and the verdict."""
    lines = re.findall(r"^(\w+): \d+ trials, (\d+) with several programs: (.*)$", output,
                       re.MULTILINE)
    return {name: (int(several), verdict) for name, several, verdict in lines}


@pytest.fixture
def footprint(program):
    """Gives the worst rank's buffer bytes, bytes copied from the input, and sends held up by it."""
    def run(*arguments):
        lines = harness.run(program("unit/footprint"), *arguments).stdout.splitlines()
        return [max(column) for column in zip(*(map(int, line.split()) for line in lines))]
    return run


@pytest.fixture(scope="module")
def all_output(run_programs):
    """By collective. One run of them all keeps every core busy."""
    found = registry.on_all_cores(lambda name: run_programs(name, 60), registry.COLLECTIVES)
    return dict(zip(registry.COLLECTIVES, found))


@pytest.mark.slow
@pytest.mark.parametrize("collective", registry.COLLECTIVES)
def test_every_algorithm_is_right_in_any_order(all_output, collective):
    names = [row["name"] for row in registry.rows(collective)]
    found = verdicts(all_output[collective])
    assert {name: verdict for name, (_, verdict) in found.items()} == dict.fromkeys(names, "ok")
    if collective in ("allreduce", "reduce_scatter_block"):
        assert any(several for several, _ in found.values())


@pytest.mark.parametrize("damage, fault", [
    ("send_early", "wrong result|a buffer changed"),
    ("overwrite_early", "wrong result|a buffer changed"),
    ("send_before_receiving", "deadlock"),
    ("write_to_input", "write to the input"),
    ("halve_bounce", "stray access"),
])
def test_a_damaged_program_is_caught(run_programs, damage, fault):
    assert re.match(fault, verdicts(run_programs("allreduce", 20, damage))["bine_latency"][1])


def test_intervals_agree_with_an_array(program):
    assert harness.run(program("unit/intervals")).stdout.endswith("operations agree\n")


@pytest.mark.parametrize("collective", ["allgather", "allreduce", "bcast", "gather", "reduce",
                                        "reduce_scatter_block", "scatter"])
def test_buffers_stay_near_the_size_of_a_long_vector(footprint, collective):
    for ranks in (2, 3, 10, 16, 33):
        for size in (MIB, 64 * MIB):
            assert footprint(collective, "bine", ranks, size)[0] <= 1.25 * size, (ranks, size)


@pytest.mark.parametrize("algorithm", ["bine_latency", "bine_bandwidth"])
@pytest.mark.parametrize("ranks", [2, 16, 64])
def test_no_send_of_an_allreduce_waits_for_a_copy(footprint, algorithm, ranks):
    assert footprint("allreduce", algorithm, ranks, MIB)[2] == 0


@pytest.mark.parametrize("ranks, share", [(2, 0), (7, 0), (16, 0), (10, 1 / 8), (33, 1 / 8)])
def test_a_long_allreduce_makes_no_opening_copy(footprint, ranks, share):
    """At some sizes a message joins reduced blocks with untouched ones, which are then copied."""
    assert footprint("allreduce", "bine", ranks, MIB)[1] <= share * MIB


@pytest.mark.parametrize("mebibytes, synchronous", [(2, 0), (3, 1), (64, 31)])
def test_a_sender_of_segments_waits_for_its_receiver_every_2_mib(footprint, mebibytes, synchronous):
    assert footprint("bcast", "NTSL", 3, mebibytes * MIB)[3] == synchronous


@pytest.mark.parametrize("ranks", [100000, 99991])
def test_preparing_for_100000_ranks_takes_under_1_mib(program, ranks):
    rows = [line.split() for line in
            harness.run(program("../bench/prepare"), ranks).stdout.splitlines()[1:]]
    assert len(rows) == 2 * (1 + 5 * 3)
    assert all(0 < int(row[-1]) < MIB for row in rows), rows
    assert all(int(row[-1]) < ranks for row in rows if row[2] == "topology"), rows


@pytest.mark.parametrize("collective", ["allgather", "allgatherv", "allreduce", "alltoall",
                                        "alltoallv", "exscan", "gather", "gatherv",
                                        "reduce_scatter_block", "scan", "scatter", "scatterv"])
def test_bine_hier_is_right_on_many_more_layouts(run_programs, collective):
    output = run_programs(f"{collective}:bine_hier", 600)
    assert verdicts(output)["bine_hier"][1] == "ok"
