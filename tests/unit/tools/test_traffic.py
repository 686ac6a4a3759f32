"""`bine traffic` on one layout, against figures derived by hand.

The Bine tree on 8 ranks is 0>3, then 0>7 3>4, then 0>1 3>2 4>5 7>6.
"""

import csv
import math
import re
from collections import Counter

import pytest

import harness
import registry

N = 960  # bytes in the vector: whole elements in each of 8 or 24 blocks


@pytest.fixture
def bine(bine_tool):
    return lambda line, **options: harness.run(bine_tool, *line.split(), **options)


@pytest.fixture
def figures(bine):
    """The named columns of a single algorithm's row, with bytes in vectors."""
    def columns(line, *names):
        (row,) = csv.DictReader(bine(f"traffic {line} --bytes {N} --csv").stdout.splitlines())
        return [float(row[name]) / (1 if name in ("rounds", "times_bound") else N)
                for name in names]
    return columns


@pytest.mark.parametrize("line, expected", [
    # 0>7 and 3>4 cross, both out of the first group. The root sends three times.
    ("bcast bine_latency --groups 4+4", [2, 2, 7, 3, 3]),
    ("reduce bine_latency --groups 4+4", [2, 2, 7, 3, 3]),
    # Turned by one rank, 1>4 and 0>7 cross one way and 4>3 the other.
    ("bcast bine_latency --groups 4+4 --root 1", [3, 2, 7, 3, 3]),
    # Only 0>3, 0>7 and 3>4 leave a node.
    ("bcast bine_latency --groups 2+2 --ranks-per-node 2", [2, 2, 3, 3, 3]),
    ("bcast bine_latency --groups 8", [0, 0, 7, 3, 3]),
    ("bcast bine_latency --groups 1", [0, 0, 0, 0, 0]),
    # Of 8 blocks, 3>0 carries 4, 7>0 carries 2 and 2>3 one; 4>3 carries 2, and the rest one each.
    ("gather bine --groups 3+5", [7 / 8, 6 / 8, 12 / 8, 7 / 8, 3]),
    # Each way, 0-7 and 3-4 swap quarters, and 2-5 and 1-6 eighths.
    ("allreduce bine_bandwidth --groups 4+4", [3, 1.5, 14, 14 / 8, 6]),
    ("allgatherv bine --groups 4+4", [1.5, 0.75, 7, 7 / 8, 3]),
    # Blocks of 120 B are combined. A rank hands 3 to its mates, carries 4, and sends 3 more.
    ("alltoallv bine_hier --groups 1+1 --ranks-per-node 4", [4, 2, 4, 10 / 8, 2]),
    ("neighbor_alltoallw direct --groups 4+4", [2, 1, 8, 1, 1]),
    # XOR partners cross only in the last step: with eighths, or with whole vectors.
    ("allreduce rabenseifner --groups 4+4", [2, 1, 14, 14 / 8, 6]),
    # The pair 0-1 swaps halves, 1 hands in its half, and gets the result. 0-2 swap halves twice.
    ("allreduce rabenseifner --groups 1+2", [4.5, 2.5, 4.5, 2.5, 5]),
    ("allreduce recursive_doubling --groups 4+4", [8, 4, 24, 3, 3]),
    # The root sends to 3 and 6, and then 0, 3 and 6 to the next two.
    ("bcast knomial --groups 3+6 --radix 3", [2, 2, 8, 4, 2]),
])
def test_groups(figures, line, expected):
    assert figures(line, "between_groups", "busiest_uplink", "between_nodes", "busiest_rank",
                   "rounds") == expected


@pytest.mark.parametrize("line, expected", [
    # 0>3 takes three hops, and shares its first with 0>1.
    ("bcast bine_latency --torus 8", [2, 9]),
    # 0>7 and 3>4 take a hop in each dimension.
    ("bcast bine_latency --torus 2x4", [1, 9]),
    # Both ways are as short, so each link takes half.
    ("bcast bine_latency --torus 2", [0.5, 1]),
    # Four messages take one hop. Four take two, in halves that put one vector on each link.
    ("allreduce recursive_doubling --torus 4", [2, 12]),
    ("allreduce recursive_doubling --torus 1x4x1", [2, 12]),
])
def test_torus(figures, line, expected):
    assert figures(line, "busiest_link", "on_all_links") == expected


def walk(sizes, source, target, loads):
    """Routes one vector, a hop at a time."""
    for dimension, size in enumerate(sizes):
        stride = math.prod(sizes[dimension + 1:])
        start, goal = source // stride % size, target // stride % size
        hops = {way: way * (goal - start) % size for way in (1, -1)}
        ways = [way for way in hops if hops[way] == min(hops.values())]
        for way in ways:
            for hop in range(hops[way]):
                rank = source + ((start + way * hop) % size - start) * stride
                loads[rank, dimension, way] += 1 / len(ways)
        source += (goal - start) * stride


@pytest.mark.parametrize("torus", ["24", "4x6", "3x2x4", "2x2x2x3"])
def test_link_loads_agree_with_walking_the_messages(bine, figures, torus):
    line = f"allreduce bine_latency --torus {torus}"
    loads = Counter()
    for source, target in re.findall(r"(\d+) -> (\d+)", bine(f"show {line}").stdout):
        walk([int(size) for size in torus.split("x")], int(source), int(target), loads)
    assert figures(line, "busiest_link", "on_all_links") \
        == [max(loads.values()), sum(loads.values())]


@pytest.mark.parametrize("line, bound", [
    ("allreduce --groups 3+5+6+2", "96 B between groups"),
    ("bcast --groups 3+5+6+2", "48 B between groups"),
    ("reduce_scatter --groups 1+3", "16 B between groups"),
    ("scatter --groups 3+5+6+2 --root 8", "10 B between groups"),
    ("alltoall --groups 3+5+6+2", f"{3 * 13 + 5 * 11 + 6 * 10 + 2 * 14} B between groups"),
    ("gatherv --groups 3+5+6+2 --root 8", "10 B between groups"),
    ("scan --groups 3+5+6+2", "48 B between groups"),
    # The ring is cut twice, and half a vector crosses each cut each way.
    ("neighbor_alltoall --groups 1+3", "32 B between groups"),
    ("neighbor_allgather --groups 1+3", "24 B between groups"),
    ("barrier --groups 2+2", "0 B between groups"),
    # A rank has four links, and 15 of the 16 blocks belong to others.
    ("bcast --torus 4x4", "4 B on the busiest link"),
    ("allreduce --torus 2x2", "6 B on the busiest link"),
    # 64 blocks cross from one half to the other, over four links.
    ("alltoall --torus 2x8", "16 B on the busiest link"),
])
def test_lower_bound(bine, line, bound):
    assert f"\nlower bound: {bound}\n" in bine(f"traffic {line} --bytes 16").stdout


@pytest.mark.parametrize("groups", ["3+5+6+2", "1+7", "1+1+1+1"])
@pytest.mark.parametrize("collective", ["bcast", "exscan", "gatherv", "reduce", "scan", "scatter"])
def test_a_hierarchy_puts_a_long_vector_on_an_uplink_at_most_once(bine, collective, groups):
    job = bine(f"traffic {collective} bine_hier --groups {groups} --csv")
    (row,) = csv.DictReader(job.stdout.splitlines())
    assert float(row["times_bound"]) == 1 and int(row["busiest_uplink"]) <= 2**30


def test_table(bine):
    assert bine("traffic bcast bine_latency --groups 2+2 --ranks-per-node 2").stdout == """\
bcast: 1.00 GiB, ranks 8, root 0, nodes 4, groups 2
lower bound: 1.00 GiB between groups

ALGORITHM     BETWEEN GROUPS  TIMES BOUND  BUSIEST UPLINK  BETWEEN NODES  BUSIEST RANK  ROUNDS
bine_latency        2.00 GiB        2.000        2.00 GiB       3.00 GiB      3.00 GiB       3
"""


def test_bytes_choose_the_variant(bine):
    def row(algorithm, size):
        line = f"traffic allreduce {algorithm} --groups 3+5 --bytes {size} --csv"
        return bine(line).stdout.splitlines()[1].split(",")[1:]
    assert row("bine", "64") == row("bine_latency", "64")
    assert row("bine", "1M") == row("bine_bandwidth", "1M") != row("bine_latency", "1M")


def test_ranks_every_algorithm_that_can_serve(bine):
    def ranking(layout, column):
        rows = list(csv.DictReader(bine(f"traffic allgather {layout} --csv").stdout.splitlines()))
        loads = [int(row[column]) for row in rows]
        assert loads == sorted(loads) and loads[0] < loads[-1]
        return {row["algorithm"] for row in rows}

    needs = {row["name"]: set(row["needs"]) for row in registry.rows("allgather")}
    unmet = {"grid", "power_of_two", "three_factors", "one_node"}
    assert ranking("--torus 4x4", "busiest_link") == set(needs)
    assert ranking("--groups 3+5+6", "between_groups") \
        == {name for name in needs if not needs[name] & unmet}


def test_counts_far_more_ranks_than_the_verifier_takes(figures):
    assert figures("bcast bine_latency --groups 65535+1", "between_nodes", "rounds") == [65535, 16]


@pytest.mark.parametrize("hosts, options, expected", [
    ("n[1-8]", "", [3, 7]),
    ("n[1-8]", "--level 1", [2, 7]),
    # Dealt out to two leaves: 0>3, 0>7, 3>4 and all four of the last round cross.
    ("n1,n3,n2,n4,n1,n3,n2,n4", "", [7, 7]),
    ("n1,n1,n2,n2,n3.example.org,n3.example.org,n4,n4", "", [2, 3]),
    ("n[1-4]", "--ranks-per-node 2", [2, 3]),
])
def test_hosts_in_a_topology_file(figures, tmp_path, hosts, options, expected):
    path = tmp_path / "topology.conf"
    leaves = [f"SwitchName=s{i} Nodes=n[{2 * i + 1}-{2 * i + 2}]\n" for i in range(4)]
    path.write_text("".join(leaves) + "SwitchName=a Switches=s[0-1]\n"
                    "SwitchName=b Switches=s[2-3]\n")
    assert figures(f"bcast bine_latency --hosts {hosts} --topology-file {path} {options}",
                   "between_groups", "between_nodes") == expected


def test_an_unlisted_host_gets_a_warning_and_a_group(bine, tmp_path):
    path = tmp_path / "groups"
    path.write_text("n[1-2] left\n")
    job = bine(f"traffic bcast --hosts x,n1,x,y,n2 --topology-file {path}")
    assert "ranks 5, root 0, nodes 4, groups 3" in job.stdout
    assert re.findall(r"warning: host (\w+) is not in", job.stderr) == ["x", "y"]


def test_a_bad_topology_file_is_named_with_its_line(bine, tmp_path):
    path = tmp_path / "groups"
    path.write_text("n1 left\nn1 right\n")
    job = bine(f"traffic bcast --hosts n1 --topology-file {path}", check=False)
    assert job.returncode == 2 and f"{path}:2: " in job.stderr, job


@pytest.mark.parametrize("line, message", [
    ("", "usage: bine traffic"),
    ("bcast", "needs --groups, --hosts, --node, --torus or --allocations"),
    ("bcast bnie --groups 2", "'bnie'; valid names: bine "),
    ("bcast --groups 3+x", '--groups: "x" is not a whole number'),
    ("bcast --groups 3+0", '--groups: "0" is not a whole number'),
    ("bcast --torus 8xeight", '--torus: "eight" is not a whole number'),
    ("bcast --hosts n[1-", "--hosts: "),
    ("bcast --groups 131072+1", "131073 ranks are past the limit of 131072"),
    ("bcast --groups 65536 --ranks-per-node 65536", "past the limit of 131072"),
    ("bcast --torus 400x400", "past the limit of 131072"),
    ("bcast --hosts n[1-140000]", "past the limit of 131072"),
    ("bcast --groups 2000000000x1", "past the limit of 1000000"),
    ("bcast --groups 65536+1", "above 65536 ranks, name an algorithm"),
    ("bcast --groups 4x8/2+3", "2+3 holds 5 groups, but there are 4"),
    ("bcast --node 2x2x2x2x2", "more than 4 factors"),
    ("bcast --groups 2 --node 2x2 --ranks-per-node 4", "not both"),
    ("bcast --torus 4 --by-level", "--by-level needs"),
    ("bcast --groups 2+2 --baseline binomial", "--baseline needs --allocations"),
    ("bcast --groups 4 --torus 4", "give --groups or --torus, not both"),
    ("bcast --groups 4 --allocations jobs.csv", "not both"),
    ("bcast --torus 4 --ranks-per-node 2", "--ranks-per-node needs --groups or --hosts"),
    ("bcast --groups 4 --topology-file groups", "--topology-file needs --hosts"),
    ("bcast --hosts a --level 1", "--level needs --topology-file"),
    ("bcast --groups 2+2 --root 4", "from 0 to 3"),
    ("allreduce --groups 2+2 --root 1", "allreduce has no root"),
    ("bcast --groups 2+2 --bytes 0", "not '0'"),
    ("bcast --groups 2+2 --bytes 2T", "to 1 TiB"),
    ("allgather bine_send --groups 3+3", "power of two"),
    ("bcast bine_cart --groups 2+2", "needs --torus"),
])
def test_bad_input(bine, line, message):
    job = bine(f"traffic {line}", check=False)
    assert job.returncode == 2 and message in job.stderr and job.stdout == "", job
