"""Tori, a dragonfly and a fat tree for SimGrid, and where a job's ranks are on them."""

import math
import random
from collections import Counter
from dataclasses import dataclass, replace

LINK_BANDWIDTH = "12.5GBps"
LINK_LATENCY = "500ns"

# SimGrid joins a group to group n at its router n, so there must be a router for every group.
GROUPS = 16
ROUTERS_PER_GROUP = 16
NODES_PER_ROUTER = 4
NODES_PER_GROUP = ROUTERS_PER_GROUP * NODES_PER_ROUTER
DRAGONFLY_NODES = GROUPS * NODES_PER_GROUP

# Half of each switch's links go up, at both levels.
NODES_PER_LEAF = 8
LEAVES_PER_POD = 8
PODS = 8
FAT_TREE_NODES = NODES_PER_LEAF * LEAVES_PER_POD * PODS

# Between the ranks of a node. Every message has it to itself.
MEMORY_BANDWIDTH = "12.5GBps"
MEMORY_LATENCY = "150ns"

MOST_TORUS_NODES = 65536


@dataclass(frozen=True)
class Machine:
    name: str
    node_count: int
    topology: str
    topology_parameters: str
    nodes: list[int]  # in rank order
    nodes_per_cluster: list[int]  # of a full group, and of each larger one
    dimensions: list[int]  # empty unless it is a torus
    ranks_per_node: int = 1

    @property
    def ranks(self) -> int:
        return len(self.nodes) * self.ranks_per_node

    def cluster_sizes(self, nodes_per_cluster: int) -> list[int]:
        counts = Counter(node // nodes_per_cluster for node in self.nodes)
        return [count * self.ranks_per_node for count in counts.values()]

    @property
    def groups(self) -> list[int]:
        """The ranks in each."""
        return self.cluster_sizes(self.nodes_per_cluster[0])

    def levels(self) -> str:
        """As the runner takes them."""
        return "/".join([str(self.ranks_per_node), *("+".join(map(str, self.cluster_sizes(width)))
                                                     for width in self.nodes_per_cluster)])

    def platform(self) -> str:
        return f"""\
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="machine" prefix="node" suffix="" radical="0-{self.node_count - 1}" speed="1Gf"
           topology="{self.topology}" topo_parameters="{self.topology_parameters}"
           bw="{LINK_BANDWIDTH}" lat="{LINK_LATENCY}" sharing_policy="SPLITDUPLEX"
           loopback_bw="{MEMORY_BANDWIDTH}" loopback_lat="{MEMORY_LATENCY}"/>
</platform>
"""

    def hostfile(self) -> str:
        return "".join(f"node{node}\n" * self.ranks_per_node for node in self.nodes)


def torus(dimensions: list[int]) -> Machine:
    count = math.prod(dimensions)
    # SimGrid's first dimension varies fastest, and MPI's last.
    parameters = ",".join(map(str, reversed(dimensions)))
    return Machine("torus:" + "x".join(map(str, dimensions)), count, "TORUS", parameters,
                   list(range(count)), [count], dimensions)


def scatter(count: int, groups: int, nodes_per_group: int, seed: int) -> list[int]:
    """As on a busy machine, the job gets much of a few groups, and little of many."""
    dice = random.Random(seed)
    weights = [dice.expovariate(1) for _ in range(groups)]
    by_luck = sorted(range(groups * nodes_per_group),
                     key=lambda node: dice.expovariate(weights[node // nodes_per_group]))
    return sorted(by_luck[:count])


def dragonfly(count: int, seed: int) -> Machine:
    return Machine(f"dragonfly:{count}", DRAGONFLY_NODES, "DRAGONFLY",
                   f"{GROUPS},1;1,1;{ROUTERS_PER_GROUP},1;{NODES_PER_ROUTER}",
                   scatter(count, GROUPS, NODES_PER_GROUP, seed), [NODES_PER_GROUP], [])


def fat_tree(count: int, seed: int) -> Machine:
    pod = NODES_PER_LEAF * LEAVES_PER_POD
    return Machine(f"fat-tree:{count}", FAT_TREE_NODES, "FAT_TREE",
                   f"3;{NODES_PER_LEAF},{LEAVES_PER_POD},{PODS};"
                   f"1,{NODES_PER_LEAF // 2},{LEAVES_PER_POD // 2};1,1,1",
                   scatter(count, PODS, pod, seed), [NODES_PER_LEAF, pod], [])


def parse_machine(text: str, seed: int) -> Machine:
    kind, _, shape = text.partition(":")
    numbers = [int(word) if word.isdecimal() else 0 for word in shape.split("x")]
    if kind == "torus" and min(numbers) >= 2 and math.prod(numbers) <= MOST_TORUS_NODES:
        return torus(numbers)
    for name, make, most in (("dragonfly", dragonfly, DRAGONFLY_NODES),
                             ("fat-tree", fat_tree, FAT_TREE_NODES)):
        if kind == name and len(numbers) <= 2 and 2 <= numbers[0] <= most \
                and 1 <= numbers[-1] and math.prod(numbers) <= MOST_TORUS_NODES:
            return replace(make(numbers[0], seed), name=text, ranks_per_node=math.prod(numbers[1:]))
    raise ValueError(f"'{text}' is no torus of up to {MOST_TORUS_NODES} nodes, such as "
                     f"torus:8x8x8, nor dragonfly:NODES (2 to {DRAGONFLY_NODES}), nor "
                     f"fat-tree:NODES (2 to {FAT_TREE_NODES}); those two may add xRANKS for each "
                     "node")
