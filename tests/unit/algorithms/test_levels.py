"""Counted traffic at every level, and what the tools say for `auto`."""

import csv
import re
from collections import Counter

import pytest

import harness

LONG_FORMS = ["allreduce", "bcast", "reduce", "allgather", "reduce_scatter"]


@pytest.fixture
def bine(bine_tool):
    return lambda line: harness.run(bine_tool, *line.split()).stdout


@pytest.fixture
def by_level(bine):
    return lambda line: {row["between"]: row for row in csv.DictReader(
        bine(f"traffic {line} --by-level --csv").splitlines())}


def arrows(shown):
    pairs = re.findall(r"^ +(\d+) -> (\d+) ", shown, re.M)
    return [(int(source), int(target)) for source, target in pairs if source != target]


@pytest.mark.parametrize("collective", LONG_FORMS)
@pytest.mark.parametrize("layout, levels", [
    ("--node 2x4x16", "sockets domains"),
    ("--node 2x2x4x6", "sockets domains caches"),
    ("--groups 12x3/3x4/1+2", "groups3 groups2 groups nodes"),
    ("--groups 3+5+6+2+7+1/2+3+1 --node 2x2x3", "groups2 groups nodes sockets domains"),
    ("--groups 35x3/5x7 --node 2x3", "groups2 groups nodes sockets"),
])
def test_auto_is_within_a_tenth_of_the_bound_at_every_level(by_level, collective, layout, levels):
    rows = by_level(f"{collective} auto {layout} --bytes 1m")
    assert list(rows) == levels.split()
    assert all(1 <= float(row["times_bound"]) <= 1.1 for row in rows.values()), rows


@pytest.mark.parametrize("collective", LONG_FORMS)
def test_so_it_is_when_hosts_are_dealt_to_uneven_groups_in_turn(by_level, tmp_path, collective):
    path = tmp_path / "groups"
    path.write_text("".join(f"n{i} leaf{i % 7} cell{i % 7 // 3}\n" for i in range(45)))
    rows = by_level(f"{collective} auto --hosts n[0-44],n[0-19] --topology-file {path}")
    assert [int(row["clusters"]) for row in rows.values()] == [3, 7, 45]
    assert all(float(row["times_bound"]) <= 1.1 for row in rows.values()), rows


def test_messages_and_bytes_are_counted_by_level(by_level):
    rows = by_level("bcast flattree --groups 2x2 --node 2x2 --bytes 1000")
    assert [(name, row["messages"], row["bytes_between"]) for name, row in rows.items()] \
        == [("groups", "8", "8000"), ("nodes", "12", "12000"), ("sockets", "14", "14000")]


@pytest.mark.parametrize("algorithm", ["allreduce bine_bandwidth", "bcast bine_bandwidth --root 7",
                                       "allgatherv bine", "reduce_scatter bine_two_blocks"])
@pytest.mark.parametrize("groups", ["5+9+8", "30+1+44", "100+33"])
def test_summed_runs_count_like_listed_ones(bine, by_level, algorithm, groups):
    line = f"{algorithm} --groups {groups} --bytes 1000012"
    summed, = csv.DictReader(bine(f"traffic {line} --csv").splitlines())
    listed = by_level(line)
    assert (summed["between_groups"], summed["between_nodes"], summed["busiest_uplink"]) \
        == (listed["groups"]["bytes_between"], listed["nodes"]["bytes_between"],
            listed["groups"]["busiest_uplink"])


def test_100000_ranks_are_counted(bine):
    row, = csv.DictReader(bine("traffic allreduce bine_bandwidth --groups 100x1000 --bytes 400000 "
                               "--csv").splitlines())
    assert int(row["between_nodes"]) == 2 * 99999 * 400000


@pytest.mark.parametrize("layout", ["--node 2x4x16", "--ranks 128"])
@pytest.mark.parametrize("call", ["allreduce auto --bytes 8", "allreduce auto --bytes 1m",
                                  "bcast auto --bytes 1m", "allgather auto --bytes 1k"])
def test_a_rank_of_a_large_node_reads_from_a_quarter_of_it_at_most(bine, layout, call):
    sources = Counter(target for _, target in set(arrows(bine(f"show {call} {layout}"))))
    assert len(sources) >= 127 and max(sources.values()) <= 32


def test_a_level_that_divides_nothing_adds_nothing(bine):
    line = "show allreduce bine_hier --bytes 1m --groups "
    plain, deep = (bine(line + layout).split("round 0")[1]
                   for layout in ("3+2 --ranks-per-node 4", "3+2/1+1/2 --node 1x1x4"))
    assert plain == deep


@pytest.mark.parametrize("line, choice", [
    ("allreduce auto --ranks 4", "shm: all ranks share one node"),
    ("allreduce auto --groups 4x8", "bine_hier: there are nodes or groups"),
    ("allreduce auto --torus 4x4 --bytes 1m", "bine_cart_multiport: the network is a torus"),
    ("bcast auto --groups 64 --bytes 8", "knomial with radix 8: sends are so short"),
    ("allreduce auto --groups 300 --bytes 16m", "circulant with radix"),
    ("alltoall auto --groups 8 --bytes 1m", "simple: long blocks"),
])
@pytest.mark.parametrize("command", ["show", "traffic"])
def test_the_tools_say_what_auto_chooses_and_why(bine, command, line, choice):
    line = line.replace("--ranks", "--node") + " --rank 0" * (command == "show")
    assert f"auto chooses {choice}" in bine(f"{command} {line}")


def test_a_drawing_has_the_boundaries_of_nodes_and_groups(bine):
    drawing = bine("show bcast auto --groups 2+1 --ranks-per-node 2 --dot")
    assert re.findall(r'"above (\d)" \[.*label=(\w+)', drawing) == [("2", "nodes"), ("4", "groups")]


@pytest.mark.parametrize("ranks", [3, 11, 22, 100])
def test_circulant_schedules_take_the_least_rounds_and_bytes(bine, ranks):
    least_rounds = (ranks - 1).bit_length()
    row, = csv.DictReader(bine(f"traffic reduce_scatter circulant --radix 2 --groups {ranks} "
                               f"--bytes {4 * ranks} --csv").splitlines())
    assert (int(row["rounds"]), int(row["busiest_rank"])) == (least_rounds, 4 * (ranks - 1))

    shown = bine(f"show bcast circulant --ranks {ranks} --bytes 4m")
    blocks, = set(Counter(target for _, target in arrows(shown)).values())
    rounds = re.split(r"^round \d+$", shown, flags=re.M)[1:]
    assert blocks > 1 and len(rounds) == blocks - 1 + least_rounds
    assert all(len(set(ends)) == len(ends) for one in rounds for ends in zip(*arrows(one)))


@pytest.mark.parametrize("root", [0, 5])
def test_the_authors_bine_lat_is_the_distance_doubling_bcast(bine, root):
    holders, expected = [0], []
    for distance in (1, -1, 3, -5):
        hops = [(rank, (rank + distance * (-1) ** rank) % 16) for rank in holders]
        holders += [target for _, target in hops]
        expected += sorted(((source + root) % 16, (target + root) % 16) for source, target in hops)
    assert arrows(bine(f"show bcast bine_lat --ranks 16 --root {root}")) == expected


@pytest.mark.parametrize("collective", ["allreduce", "reduce", "reduce_scatter"])
def test_reproducible_sums_keep_an_aligned_hierarchy(by_level, collective):
    rows = by_level(f"{collective} reproducible --groups 4x4 --node 2x4")
    assert all(float(row["times_bound"]) <= 1.25 for row in rows.values()), rows


def test_each_segment_counts_as_a_message(by_level):
    assert float(by_level("bcast NTSL --groups 2+2 --bytes 16m")["groups"]["messages"]) == 64
