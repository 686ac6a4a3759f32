"""Draws a job and its program from a seed. main.c describes the lines."""

import random
from dataclasses import dataclass, replace

import harness
from registry import COLLECTIVES, NEIGHBORHOOD

BLOCKING, NONBLOCKING, PERSISTENT = range(3)
SKIPS, ROOMY, TRUNCATES, GAPS, IN_PLACE, USER_OP = (1 << bit for bit in range(6))

# Stock sends each of their blocks as one message, whatever its length.
STRAIGHT = {"alltoallv", "alltoallw", "gatherv", "scatterv", "neighbor_allgatherv",
            "neighbor_alltoallv", "neighbor_alltoallw"}

# In a node these are straight too. Between nodes, ranks choose their algorithm by their length.
STRAIGHT_IN_NODE = {"bcast", "gather", "scatter"}

# In these, stock lets one of two ranks run ahead of the other.
ONE_WAY = ("bcast", "exscan", "gatherv", "reduce", "scan", "scatter", "scatterv")

# Ranks, faked nodes and faked groups. Successive seeds take them in turn.
LAYOUTS = [(2, None, None), (4, "2+2", None), (3, None, None), (5, "1", None),
           (12, "3+3+3+3", None), (7, "2+3+2", "5+2"), (2, "1", None), (9, None, None),
           (8, "2/4", None), (6, "round-robin:2", None), (10, "1", "3+4+3")]


@dataclass(frozen=True)
class Program:
    ranks: int
    bine: dict
    has_threads: bool
    lines: tuple

    def with_lines(self, lines):
        return replace(self, lines=tuple(lines))

    def made_legal(self):
        """Without the habits that only stock tolerates, and under coll_bine_check."""
        lines = [line.split() for line in self.lines if not line.startswith("flood")]
        for line in lines:
            if line[0] in COLLECTIVES:
                line[-1] = str(int(line[-1]) & ~(SKIPS | ROOMY | TRUNCATES))
        return replace(self, bine=self.bine | {"check": 1}, lines=tuple(map(" ".join, lines)))

    def __str__(self):
        threads = ", with threads" if self.has_threads else ""
        return "\n".join([f"{self.ranks} ranks, {self.bine}{threads}", *self.lines])


def served(form):
    """Where bine serves no requests the library would get them, and MPICH 4.0's are wrong."""
    return form if harness.serves_requests() else BLOCKING


class Author:
    """Writes lines in an order in which all ranks can run them one after the other."""

    def __init__(self, dice, ranks, is_straight):
        self.dice, self.ranks, self.is_straight = dice, ranks, is_straight
        self.comms = {0: False}  # whether each has a topology
        self.requests = {}  # the form and communicator of each
        self.objects = 0

    def new_number(self):
        self.objects += 1
        return self.objects

    def any_comm(self):
        return self.dice.choice(list(self.comms))

    def count(self):
        """Mostly short, and up to 1 MiB."""
        return self.dice.randrange(1 << self.dice.choice([1, 2, 3, 4, 6, 7, 9, 11, 13, 15, 18]))

    def habits(self, collective, form):
        habits = self.dice.getrandbits(6) & (SKIPS | GAPS | IN_PLACE | USER_OP)
        if self.dice.random() < .2 and (
                collective in STRAIGHT or self.is_straight and collective in STRAIGHT_IN_NODE):
            return habits | ROOMY
        if self.dice.random() < .1 and collective in STRAIGHT and form == BLOCKING:
            # After a truncation, libfabric's tcp fails with stock too (ofiwg/libfabric 8274).
            return habits if harness.PML == "ofi" else habits | TRUNCATES
        return habits

    def call(self):
        comm, slot = self.any_comm(), self.new_number()
        collective = self.dice.choice([name for name in COLLECTIVES
                                       if self.comms[comm] or name not in NEIGHBORHOOD])
        form = served(self.dice.choice([BLOCKING, BLOCKING, NONBLOCKING, PERSISTENT]))
        if form != BLOCKING:
            self.requests[slot] = form, comm
        yield (collective, slot, comm, form, self.dice.randrange(self.ranks),
               self.count() // self.dice.choice([1, self.ranks]), self.dice.getrandbits(30),
               self.habits(collective, form))
        if form == PERSISTENT:
            yield "start", slot, slot

    def start(self):
        slots = [slot for slot, (form, _) in self.requests.items() if form == PERSISTENT]
        if slots:
            yield "start", self.dice.choice(slots), self.dice.choice(slots)

    def wait(self):
        if self.requests:
            yield (self.dice.choice(["wait", "test"]), self.dice.choice(list(self.requests)),
                   self.dice.getrandbits(self.ranks))

    def release(self):
        if self.requests:
            slot = self.dice.choice(list(self.requests))
            del self.requests[slot]
            yield "release", slot

    def make(self):
        kind = self.dice.choice(["dup", "idup", "split", "group", "line", "graph", "graph"])
        parent, comm = self.any_comm(), self.new_number()
        self.comms[comm] = kind in ("line", "graph") or "dup" in kind and self.comms[parent]
        yield kind, comm, parent, self.dice.getrandbits(30)

    def free(self):
        comm = self.any_comm()
        if comm != 0:
            del self.comms[comm]
            yield "free", comm

    def message(self):
        yield (self.dice.choice(["send", "ssend", "probe"]),
               *self.dice.sample(range(self.ranks), 2), 1 + self.count())

    def flood(self):
        yield ("flood", self.any_comm(), COLLECTIVES.index(self.dice.choice(ONE_WAY)),
               served(self.dice.randrange(3)), self.dice.choice([3, 40, 300]),
               self.dice.choice([1, 10, 200]))

    def late(self):
        yield "late", self.dice.randrange(self.ranks), self.dice.choice([50, 500, 12000])

    def write(self, steps):
        weights = {self.call: 40, self.start: 6, self.wait: 10, self.release: 14, self.make: 5,
                   self.free: 4, self.message: 10, self.flood: 1, self.late: 3}
        return tuple(" ".join(map(str, line))
                     for step in self.dice.choices(list(weights), list(weights.values()), k=steps)
                     for line in step())


def spans_nodes(seed):
    return LAYOUTS[seed % len(LAYOUTS)][1] is not None


def draw(seed, steps=400, is_restless=None):
    """Unless told, every other round of the layouts has a tuner that switches at every chance."""
    is_restless = seed // len(LAYOUTS) % 2 == 1 if is_restless is None else is_restless
    dice = random.Random(seed)
    ranks, nodes, groups = LAYOUTS[seed % len(LAYOUTS)]
    # Ranks that share a core copy in other ways, so some jobs pretend to have a core for each.
    bine = {"fake_nodes": nodes, "fake_groups": groups, "shm_cores": dice.choice([1, ranks]),
            "adapt_restlessly": int(is_restless)}
    author = Author(dice, ranks, is_straight=nodes is None or ranks == 2)
    return Program(ranks, {name: value for name, value in bine.items() if value},
                   dice.random() < .25, author.write(steps))
