"""The hierarchies and grids on which `bine verify` and `bine show` run an algorithm."""

import math
import re

import pytest

import harness


@pytest.fixture
def bine(bine_tool):
    return lambda line: harness.run(bine_tool, *line.split()).stdout


@pytest.fixture
def drawn(bine):
    """The descriptions of the networks that the first seeds give."""
    return lambda line, seeds: [bine(f"show {line} --seed {seed}").splitlines()[1]
                                for seed in range(1, seeds + 1)]


def parse_groups(line):
    return [[[int(rank) for rank in re.findall(r"\d+", node)] for node in group.split("|")]
            for group in re.findall(r"\[([^][]*)\]", line)]


def test_hierarchies_vary(drawn):
    ranks = list(range(12))
    seen = set()
    for groups in map(parse_groups, drawn("bcast bine_hier --ranks 12 --root 5", 400)):
        nodes = sum(groups, [])
        assert sorted(sum(nodes, [])) == ranks
        is_round_robin = sorted(nodes) == [ranks[i::len(nodes)] for i in range(len(nodes))]
        is_nested = 1 < len(groups) < len(nodes) < 12
        seen |= {kind for kind, holds in {
            "one node": len(nodes) == 1,
            "one rank per node": len(nodes) == 12 and len(groups) > 1,
            "one group": len(groups) == 1 < len(nodes),
            "uneven nodes": is_nested and len(set(map(len, nodes))) > 2,
            "uneven groups": is_nested and len(set(map(len, groups))) > 1,
            "consecutive": is_nested and sum(nodes, []) == ranks,
            "round-robin": is_nested and is_round_robin,
            "shuffled": any(len({b - a for a, b in zip(node, node[1:])}) > 2 for node in nodes),
            "root alone in its node": is_nested and [5] in nodes and [[5]] not in groups,
            "root alone in its group": is_nested and [[5]] in groups,
        }.items() if holds}
    assert len(seen) == 10, seen


def test_hierarchies_have_levels_inside_nodes_and_around_groups(drawn):
    lines = drawn("bcast bine_hier --ranks 24", 60)
    assert any("((" in line and "[[" in line for line in lines)
    assert any("(" not in line and "[[" not in line for line in lines)
    in_one_node = drawn("bcast shm --ranks 12", 20)
    assert not any("|" in line for line in in_one_node) and any("(" in line for line in in_one_node)


def test_grids_vary(drawn):
    lines = drawn("bcast bine_cart --ranks 60", 60)
    grids = [[int(size) for size in re.findall(r"\d+", line)] for line in lines]
    assert {math.prod(grid) for grid in grids} == {60}
    assert {len(grid) for grid in grids} == {1, 2, 3, 4}
    assert {2, 3, 4, 15} <= set(sum(grids, []))
    assert {0, 1, 2} <= {line.count("(open)") for line in lines if line.count(" x ") == 1}
    assert drawn("bcast bine_cart --ranks 1", 1) == ["grid 1"]


def test_a_seed_repeats(drawn):
    assert drawn("allreduce bine_hier --ranks 30", 3) == drawn("allreduce bine_hier --ranks 30", 3)


def test_show_takes_a_layout(bine):
    assert "\ngroups [0 1 | 2 3] [4 5]\n" \
        in bine("show bcast bine_hier --groups 2+1 --ranks-per-node 2")
    assert "\ngrid 3 x 2\n" in bine("show bcast bine_cart --torus 3x2")


@pytest.mark.parametrize("algorithm, layout", [("bine_hier", "--groups 3+5+4"),
                                               ("bine_cart", "--torus 3x4")])
def test_verify_tries_many_networks_unless_given_one(bine, algorithm, layout):
    def cases(words):
        return int(bine(f"verify allreduce {words}").split()[-2])
    flat = cases("bine_bandwidth --ranks 12")
    assert cases(f"{algorithm} {layout}") == cases(f"{algorithm} --ranks 12 --seed 7") == flat
    assert cases(f"{algorithm} --ranks 12") == 16 * flat
