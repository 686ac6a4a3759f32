"""Open MPI's own monitoring must see Bine's partners and volumes, and nothing else."""

import functools
from collections import Counter

import pytest

from jobs import forcing

pytestmark = pytest.mark.open_mpi

BLOCK_COUNT = 250
BLOCK_BYTES = 4 * BLOCK_COUNT

# For each step of a reduce-scatter: the partner's offset, and how many blocks it is sent.
BUTTERFLIES = {
    8: [(1, 4), (-1, 2), (3, 1)],
    10: [(1, 2), (-1, 4), (1, 2), (-3, 1)],
}

# The edges of the tree rooted at 0, by round.
TREES = {
    8: [(0, 3), (0, 7), (3, 4), (0, 1), (3, 2), (4, 5), (7, 6)],
    10: [(0, 7), (0, 2), (7, 5), (0, 9), (2, 3), (5, 4), (7, 6), (0, 1), (7, 8)],
}


def butterfly_traffic(ranks, bytes_for_blocks):
    traffic = Counter()
    for offset, blocks in BUTTERFLIES[ranks]:
        for rank in range(ranks):
            partner = (rank + offset if rank % 2 == 0 else rank - offset) % ranks
            traffic[rank, partner] += bytes_for_blocks(blocks)
    return traffic


@pytest.fixture(scope="module")
def monitor(mpirun, program, tmp_path_factory):
    """Runs calls.c, and gives the bytes that each rank sent to each other."""
    @functools.cache
    def run(ranks, *arguments, **bine):
        directory = tmp_path_factory.mktemp("monitoring")
        monitoring = {"coll": "bine,tuned,monitoring", "pml": "ob1,monitoring",
                      "pml_monitoring_enable": 2, "pml_monitoring_enable_output": 3,
                      "pml_monitoring_filename": directory / "rank"}
        mpirun(ranks, program("mpi/calls"), *arguments, bine=bine, mca=monitoring)
        rows = [line.split() for rank in range(ranks)
                for line in (directory / f"rank.{rank}.prof").read_text().splitlines()]
        # The I lines count real messages with a collective's tag; the C lines are nominal.
        return {(int(row[1]), int(row[2])): int(row[3]) for row in rows if row[:1] == ["I"]}
    return run


@pytest.fixture
def traffic(monitor):
    """What one call adds to the traffic of MPI_Init."""
    def measure(ranks, collective, algorithm, count, **parameters):
        sent = Counter(monitor(ranks, "--count", count, collective,
                               **forcing(algorithm, [collective]), **parameters))
        sent.subtract(monitor(ranks))
        return {pair: size for pair, size in sent.items() if size != 0}
    return measure


@pytest.mark.parametrize("ranks", [8, 10])
def test_mpi_init_sends_a_few_words_in_log_p_rounds_and_through_the_first_rank(monitor, ranks):
    rounds = {(rank, (rank - 2**step) % ranks)
              for rank in range(ranks) for step in range((ranks - 1).bit_length())}
    invitations = {pair for rank in range(1, ranks) for pair in ((0, rank), (rank, 0))}
    sent = monitor(ranks)
    assert {pair for pair in sent if sent[pair]} == rounds | invitations
    assert max(sent.values()) <= 128


@pytest.mark.parametrize("ranks", [8, 10])
@pytest.mark.parametrize("collective", ["reduce_scatter_block", "allgather"])
def test_block_by_block(traffic, collective, ranks):
    assert traffic(ranks, collective, "bine_block_by_block", BLOCK_COUNT) \
        == butterfly_traffic(ranks, lambda blocks: blocks * BLOCK_BYTES)


@pytest.mark.parametrize("ranks", [8, 10])
def test_bandwidth_allreduce_runs_the_butterfly_both_ways(traffic, ranks):
    assert traffic(ranks, "allreduce", "bine_bandwidth", ranks * BLOCK_COUNT) \
        == butterfly_traffic(ranks, lambda blocks: 2 * blocks * BLOCK_BYTES)


def test_latency_allreduce_swaps_whole_vectors(traffic):
    assert traffic(8, "allreduce", "bine_latency", BLOCK_COUNT) \
        == butterfly_traffic(8, lambda blocks: BLOCK_BYTES)


@pytest.mark.parametrize("ranks", [8, 10])
def test_latency_bcast_follows_the_tree(traffic, ranks):
    assert traffic(ranks, "bcast", "bine_latency", BLOCK_COUNT) \
        == {edge: BLOCK_BYTES for edge in TREES[ranks]}


@pytest.mark.parametrize("radix, parents", [(0, [0, 0, 0, 0, 4, 4]), (3, [0, 0, 0, 3, 3, 0])])
def test_the_radix_parameter_shapes_the_tree(traffic, radix, parents):
    assert traffic(7, "bcast", "knomial", BLOCK_COUNT, bcast_radix=radix) \
        == {(parent, child): BLOCK_BYTES for child, parent in enumerate(parents, 1)}
