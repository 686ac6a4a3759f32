"""What `bine_hier` sends between nodes in scans, and in the collectives whose blocks differ."""

import re

import pytest

import harness


@pytest.fixture
def between_nodes(bine_tool):
    """The senders and receivers of the messages that leave their nodes."""
    def messages(collective, nodes, per_node, size, *options):
        shown = harness.run(bine_tool, "show", collective, "bine_hier", "--groups", nodes,
                            "--ranks-per-node", per_node, "--bytes", size, *options).stdout
        arrows = re.findall(r"^ +(\d+) -> (\d+) .*?(?:\((\d+) messages\))?$", shown, re.M)
        return [(int(source), int(target)) for source, target, count in arrows
                for _ in range(int(count or 1))
                if int(source) // per_node != int(target) // per_node]
    return messages


@pytest.mark.parametrize("collective", ["alltoallv", "alltoallw"])
def test_one_message_goes_from_node_to_node_and_the_ranks_take_turns(between_nodes, collective):
    messages = between_nodes(collective, 5, 4, 20 * 255)
    assert sorted((source // 4, target // 4) for source, target in messages) \
        == [(a, b) for a in range(5) for b in range(5) if a != b]
    assert [sorted(ends) for ends in zip(*messages)] == [list(range(20))] * 2


def test_few_large_nodes_share_the_load_among_all_their_ranks(between_nodes):
    messages = between_nodes("alltoallv", 3, 12, 36)
    assert [sorted(ends) for ends in zip(*messages)] == [list(range(36))] * 2


def test_blocks_of_256_bytes_go_straight(between_nodes):
    assert sorted(between_nodes("alltoallv", 3, 2, 6 * 256)) \
        == [(a, b) for a in range(6) for b in range(6) if a // 2 != b // 2]


def test_the_root_has_one_message_with_each_other_node(between_nodes):
    assert between_nodes("gatherv", 3, 4, 120, "--root", 6) == [(0, 6), (8, 6)]
    assert between_nodes("scatterv", 3, 4, 120, "--root", 6) == [(6, 8), (6, 0)]


@pytest.mark.parametrize("collective", ["scan", "exscan"])
def test_only_the_last_rank_of_a_node_speaks_in_a_short_scan(between_nodes, collective):
    assert sorted(between_nodes(collective, 8, 4, 32)) \
        == [(a, b) for a in range(3, 32, 4) for b in range(a + 4, 32, 4)]


@pytest.mark.parametrize("collective", ["scan", "exscan"])
def test_a_long_scan_leaves_each_node_once(between_nodes, collective):
    assert between_nodes(collective, 4, 4, "1m") == [(3, 4), (7, 8), (11, 12)]
