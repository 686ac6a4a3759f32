"""The textbook patterns, written without reference to the plans that they are compared with.

A pattern is a list of rounds. A round maps (sender, receiver) to (verb, blocks), where the vector
has one block per rank.
"""

import math

SIGNAL = ("signal", 0)


def copy(blocks):
    return "copy", blocks


def powers(below, radix=2):
    return [radix**k for k in range(below) if radix**k < below]


def each_to(ranks, target, message):
    """The round in which every rank sends to target(rank), unless that is itself."""
    return {(rank, target(rank) % ranks): message for rank in range(ranks)
            if target(rank) % ranks != rank}


def shift(ranks, distance, message):
    return each_to(ranks, lambda rank: rank + distance, message)


def xor(ranks, mask, message):
    return each_to(ranks, lambda rank: rank ^ mask, message)


def at_once(rounds):
    return [{edge: message for edges in rounds for edge, message in edges.items()}]


def saying(verb, rounds):
    return [{edge: (verb, blocks) for edge, (_, blocks) in edges.items()} for edges in rounds]


def backwards(verb, rounds):
    return saying(verb, [{edge[::-1]: message for edge, message in edges.items()}
                         for edges in reversed(rounds)])


def among(ranks, rounds):
    """The pattern with ranks[i] in the place of rank i."""
    return [{(ranks[a], ranks[b]): message for (a, b), message in edges.items()}
            for edges in rounds]


def side_by_side(teams, rounds):
    return [at_once(among(team, [edges])[0] for team in teams)[0] for edges in rounds]


# Exchanges.

def shifts(ranks, blocks=1):
    return [shift(ranks, step, copy(blocks)) for step in range(1, ranks)]


def pairs(ranks):
    return [xor(ranks, step, copy(1)) for step in range(1, ranks)]


def ring(ranks, blocks=1):
    return [shift(ranks, 1, copy(blocks))] * (ranks - 1)


def barrier(ranks):
    return [shift(ranks, distance, SIGNAL) for distance in powers(ranks)]


def after_signals(steps):
    """Each receiver tells its next sender that it is ready."""
    return [edges for step in steps for edges in ({edge[::-1]: SIGNAL for edge in step}, step)]


def after_barriers(ranks, steps):
    return [edges for step in steps for edges in (*barrier(ranks), step)]


def along_axes(side, blocks):
    """On a square or cube, blocks[i] go to all ranks that differ only in coordinate i."""
    ranks = side ** len(blocks)
    return [{(a, b): copy(count) for a in range(ranks) for b in range(ranks)
             if a != b and (a - b) % side**axis == 0
             and a // side**(axis + 1) == b // side**(axis + 1)}
            for axis, count in enumerate(blocks)]


def bruck(ranks, radix=2):
    return [at_once(shift(ranks, -distance, copy(min(held, ranks - distance)))
                    for distance in range(held, min(radix * held, ranks), held))[0]
            for held in powers(ranks, radix)]


def sparbit(ranks):
    """After the step at distance d, a rank holds every d-th block."""
    return [shift(ranks, d, copy(math.ceil(ranks / d) - math.ceil(ranks / (2 * d))))
            for d in reversed(powers(ranks))]


def bruck_alltoall(ranks, radix=2):
    """A round has a message for each value of one digit of the blocks' distances."""
    return [at_once(shift(ranks, digit * place,
                          copy(sum(index // place % radix == digit for index in range(ranks))))
                    for digit in range(1, radix) if digit * place < ranks)[0]
            for place in powers(ranks, radix)]


def prefix(ranks, radix):
    return [{(rank, rank + digit * place): ("reduce", ranks)
             for digit in range(1, radix) for rank in range(ranks - digit * place)}
            for place in powers(ranks, radix)]


# Butterflies, for powers of two. The first two are allgathers.

def near_first(ranks, blocks=1):
    return [xor(ranks, mask, copy(mask * blocks)) for mask in powers(ranks)]


def far_first(ranks, blocks=1):
    return [xor(ranks, ranks // 2 // held, copy(held * blocks)) for held in powers(ranks)]


def bit_reversal(ranks):
    bits = ranks.bit_length() - 1
    return [each_to(ranks, lambda rank: int(f"{rank:0{bits}b}"[::-1], 2), copy(1))]


def whole_vectors(ranks, blocks):
    return [xor(ranks, mask, ("reduce", blocks)) for mask in powers(ranks)]


def there_and_back(spreading):
    """The allreduce that collects along a pattern, and then spreads along it."""
    return backwards("reduce", spreading) + spreading


def ring_allreduce(ranks, blocks=1):
    return saying("reduce", ring(ranks, blocks)) + ring(ranks, blocks)


# Trees with root 0. Without `blocks` they scatter.

def knomial(ranks, radix=2, blocks=None):
    """A rank's parent is itself without its lowest non-zero digit."""
    return [{(child - child % (radix * width), child): copy(blocks or min(width, ranks - child))
             for child in range(width, ranks, width) if child % (radix * width)}
            for width in reversed(powers(ranks, radix))]


def flat(ranks, blocks):
    return [{(0, child): copy(blocks) for child in range(1, ranks)}]


def chain(ranks, blocks):
    return [{(child - 1, child): copy(blocks)} for child in range(1, ranks)]


def binary(ranks, blocks):
    return [{(parent, child): copy(blocks) for parent in range(width - 1, 2 * width - 1)
             for child in (2 * parent + 1, 2 * parent + 2) if child < ranks}
            for width in powers(ranks // 2 + 1)]
