"""Tori and a dragonfly for SimGrid, and where a job's ranks are on them."""

import math
import random
from dataclasses import dataclass

LINK_BANDWIDTH = "12.5GBps"
LINK_LATENCY = "500ns"

# SimGrid joins a group to group n at its router n, so there must be a router for every group.
GROUPS = 16
ROUTERS_PER_GROUP = 16
NODES_PER_ROUTER = 4
NODES_PER_GROUP = ROUTERS_PER_GROUP * NODES_PER_ROUTER
DRAGONFLY_NODES = GROUPS * NODES_PER_GROUP

MOST_TORUS_NODES = 65536


@dataclass(frozen=True)
class Machine:
    name: str
    node_count: int
    topology: str
    topology_parameters: str
    nodes: list[int]  # by rank
    groups: list[int]  # the ranks in each
    dimensions: list[int]  # empty unless it is a torus

    def platform(self) -> str:
        return f"""\
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="machine" prefix="node" suffix="" radical="0-{self.node_count - 1}" speed="1Gf"
           topology="{self.topology}" topo_parameters="{self.topology_parameters}"
           bw="{LINK_BANDWIDTH}" lat="{LINK_LATENCY}" sharing_policy="SPLITDUPLEX"/>
</platform>
"""

    def hostfile(self) -> str:
        return "".join(f"node{node}\n" for node in self.nodes)


def torus(dimensions: list[int]) -> Machine:
    count = math.prod(dimensions)
    # SimGrid's first dimension varies fastest, and MPI's last.
    parameters = ",".join(map(str, reversed(dimensions)))
    return Machine("torus:" + "x".join(map(str, dimensions)), count, "TORUS", parameters,
                   list(range(count)), [count], dimensions)


def dragonfly(ranks: int, seed: int) -> Machine:
    """As on a busy machine, the job gets much of a few groups, and little of many."""
    dice = random.Random(seed)
    weights = [dice.expovariate(1) for _ in range(GROUPS)]
    by_luck = sorted(range(DRAGONFLY_NODES),
                     key=lambda node: dice.expovariate(weights[node // NODES_PER_GROUP]))
    nodes = sorted(by_luck[:ranks])
    sizes = [sum(node // NODES_PER_GROUP == group for node in nodes) for group in range(GROUPS)]
    return Machine(f"dragonfly:{ranks}", DRAGONFLY_NODES, "DRAGONFLY",
                   f"{GROUPS},1;1,1;{ROUTERS_PER_GROUP},1;{NODES_PER_ROUTER}", nodes,
                   [size for size in sizes if size], [])


def parse_machine(text: str, seed: int) -> Machine:
    kind, _, shape = text.partition(":")
    numbers = [int(word) if word.isdecimal() else 0 for word in shape.split("x")]
    if kind == "torus" and min(numbers) >= 2 and math.prod(numbers) <= MOST_TORUS_NODES:
        return torus(numbers)
    if kind == "dragonfly" and len(numbers) == 1 and 2 <= numbers[0] <= DRAGONFLY_NODES:
        return dragonfly(numbers[0], seed)
    raise ValueError(f"'{text}' is neither a torus of up to {MOST_TORUS_NODES} nodes, such as "
                     f"torus:8x8x8, nor dragonfly:RANKS with 2 to {DRAGONFLY_NODES} ranks")
