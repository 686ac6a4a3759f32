"""The trees and butterflies are Bine's: their edges and block sets, as `bine show` prints them."""

import re

import pytest

import harness

# Root 0, by round.
TREES = {
    6: [{(0, 2)}, {(0, 4), (2, 1)}, {(0, 5), (2, 3)}],
    7: [{(0, 3)}, {(0, 6), (3, 2)}, {(0, 1), (3, 4), (6, 5)}],
    8: [{(0, 3)}, {(0, 7), (3, 4)}, {(0, 1), (3, 2), (4, 5), (7, 6)}],
}

# By step of a reduce-scatter: the offset of an even rank's partner, and of the blocks it sends.
BUTTERFLIES = {
    6: [(1, {2, 3}), (-1, {4, 5}), (1, {1})],
    8: [(1, {1, 2, 5, 6}), (-1, {4, 7}), (3, {3})],
    10: [(1, {3, 6}), (-1, {2, 5, 8, 9}), (1, {1, 4}), (-3, {7})],
    16: [(1, {1, 2, 5, 6, 9, 10, 13, 14}), (-1, {4, 7, 12, 15}), (3, {3, 8}), (-5, {11})],
}


def parse_blocks(text):
    runs = [[int(end) for end in run.split("-")] for run in text.split(",")]
    return {block for run in runs for block in range(run[0], run[-1] + 1)}


@pytest.fixture
def show(bine_tool):
    """Gives, for each round, the blocks on each (sender, receiver) edge."""
    def rounds_of(collective, algorithm, size, *options):
        text = harness.run(bine_tool, "show", collective, algorithm, "--ranks", size,
                           *options).stdout
        return [{(int(sender), int(receiver)): parse_blocks(blocks) for sender, receiver, blocks
                 in re.findall(r"(\d+) -> (\d+) +\w+ ([\d,-]+)", part)}
                for part in text.split("\nround ")[1:]]
    return rounds_of


def butterfly(size):
    rounds = []
    for offset, blocks in BUTTERFLIES[size]:
        signs = {rank: -1 if rank % 2 else 1 for rank in range(size)}
        rounds.append({(rank, (rank + sign * offset) % size):
                       {(rank + sign * block) % size for block in blocks}
                       for rank, sign in signs.items()})
    return rounds


def backwards(rounds):
    return [{edge[::-1]: blocks for edge, blocks in edges.items()} for edges in reversed(rounds)]


@pytest.mark.parametrize("root", [0, 5])
@pytest.mark.parametrize("size", TREES)
@pytest.mark.parametrize("spreads, collects, algorithm",
                         [("bcast", "reduce", "bine_latency"), ("scatter", "gather", "bine")])
def test_tree_edges(show, spreads, collects, algorithm, size, root):
    rounds = show(spreads, algorithm, size, "--root", root)
    assert [set(edges) for edges in rounds] \
        == [{((a + root) % size, (b + root) % size) for a, b in edges} for edges in TREES[size]]
    assert show(collects, algorithm, size, "--root", root) == backwards(rounds)


@pytest.mark.parametrize("size", BUTTERFLIES)
@pytest.mark.parametrize("algorithm", ["bine", "bine_block_by_block"])
def test_butterfly_partners_and_blocks(show, algorithm, size):
    assert show("reduce_scatter_block", algorithm, size) == butterfly(size)
    assert show("allgather", algorithm, size) == backwards(butterfly(size))


@pytest.mark.parametrize("size", [8, 16])
def test_whole_vector_allreduce_takes_the_steps_in_falling_order(show, size):
    assert [set(edges) for edges in show("allreduce", "bine_latency", size)] \
        == [set(edges) for edges in reversed(butterfly(size))]
