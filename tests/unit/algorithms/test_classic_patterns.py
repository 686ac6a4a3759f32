"""Each classic algorithm sends what its name stands for, as `bine show` prints it."""

import re
from collections import namedtuple

import pytest

import harness
import pattern_models as m
import registry

Shown = namedtuple("Shown", "rounds pace")

# Fenced rounds wait for all that came before; the others start as soon as their data allow.
FREE, FENCED, SEGMENTED = frozenset(), frozenset({"fenced"}), frozenset({"segmented"})

ANY, POWERS = (5, 8, 12), (4, 16)


def count_blocks(text):
    runs = [[int(end.lstrip("tr")) for end in run.split("-")] for run in text.split(",")]
    return sum(run[-1] - run[0] + 1 for run in runs)


@pytest.fixture
def show(bine_tool):
    """Gives the rounds of messages between ranks, in the form of the models, and their pace."""
    def shown(collective, algorithm, *options):
        title, *parts = harness.run(bine_tool, "show", collective, algorithm,
                                    *options).stdout.split("\nround ")
        rounds, fenced = [], set()
        for part in parts:
            lines = [(int(a), int(b), verb.replace("replace", "copy"), blocks)
                     for a, b, verb, blocks
                     in re.findall(r"(\d+) -> (\d+) +(\w+) ?(\S*)", part) if a != b]
            edges = {(a, b): (verb, count_blocks(blocks) if blocks else 0)
                     for a, b, verb, blocks in lines}
            assert len(edges) == len(lines)
            rounds += [edges] if edges else []
            fenced.add("(fenced)" in part)
        assert len(fenced) == 1, "only some rounds are fenced"
        return Shown(rounds, (FENCED if True in fenced else FREE)
                     | (SEGMENTED if "segments of" in title else FREE))
    return shown


def table(*rows):
    """Gives a case for each of a row's collectives."""
    return [pytest.param(collective, name, *rest, id=f"{collective}-{name}")
            for collectives, name, *rest in rows for collective in collectives.split()]


ALLGATHERS, ALLTOALLS = "allgather allgatherv", "alltoall alltoallv"
REDUCE_SCATTERS = "reduce_scatter reduce_scatter_block"

ROOTLESS = table(
    ("allgather", "2dmesh", (9, 16), FREE,
     lambda p: m.along_axes(round(p**.5), [1, round(p**.5)])),
    ("allgather", "3dmesh", (27,), FREE, lambda p: m.along_axes(3, [1, 3, 9])),
    ("allgather", "bruck", ANY, FREE, m.bruck),
    (ALLGATHERS, "GB", ANY, FREE,
     lambda p: m.backwards("copy", m.knomial(p)) + m.knomial(p, blocks=p)),
    ("allgather", "NTSLR", ANY, FENCED, m.ring),
    (ALLGATHERS, "NTSLR_NB", ANY, FREE, m.ring),
    (f"{ALLGATHERS} {ALLTOALLS}", "pair", POWERS, FENCED, m.pairs),
    ("allgather", "rdb", POWERS, FREE, m.near_first),
    ("allgather", "rhv", POWERS, FREE, lambda p: m.bit_reversal(p) + m.far_first(p)),
    (f"{ALLGATHERS} {ALLTOALLS}", "ring", ANY, FENCED, m.shifts),
    ("allgather", "spreading_simple", ANY, FREE, lambda p: m.at_once(m.shifts(p))),
    ("allgather", "sparbit", ANY, FREE, m.sparbit),

    ("allreduce", "recursive_doubling", POWERS, FREE, lambda p: m.whole_vectors(p, p)),
    ("allreduce", "rabenseifner", POWERS, FREE, lambda p: m.there_and_back(m.far_first(p))),
    ("allreduce", "ring", ANY, FREE, m.ring_allreduce),
    ("allreduce", "rab1", POWERS, FREE, lambda p: m.there_and_back(m.near_first(p))),
    ("allreduce", "rab2", POWERS, FREE,
     lambda p: m.saying("reduce", m.at_once(m.shifts(p))) + m.near_first(p)),
    ("allreduce", "redbcast", ANY, FREE, lambda p: m.there_and_back(m.knomial(p, blocks=p))),

    ("alltoall", "2dmesh", (9,), FREE, lambda p: m.along_axes(3, [p, 3])),
    ("alltoall", "3dmesh", (27,), FREE, lambda p: m.along_axes(3, [p, 3 * p, 9])),
    ("alltoall", "bruck", ANY, FREE, m.bruck_alltoall),
    ("alltoall", "rdb", POWERS, FREE, lambda p: m.near_first(p, blocks=p)),
    (ALLTOALLS, "pair_light_barrier", POWERS, FENCED, lambda p: m.after_signals(m.pairs(p))),
    (ALLTOALLS, "pair_mpi_barrier", POWERS, FENCED, lambda p: m.after_barriers(p, m.pairs(p))),
    (ALLTOALLS, "pair_one_barrier", POWERS, FENCED, lambda p: m.barrier(p) + m.pairs(p)),
    (ALLTOALLS, "ring_light_barrier", ANY, FENCED, lambda p: m.after_signals(m.shifts(p))),
    (ALLTOALLS, "ring_mpi_barrier", ANY, FENCED, lambda p: m.after_barriers(p, m.shifts(p))),
    (ALLTOALLS, "ring_one_barrier", ANY, FENCED, lambda p: m.barrier(p) + m.shifts(p)),
    (ALLTOALLS, "simple", ANY, FREE, lambda p: m.at_once(m.shifts(p))),
    ("alltoallv", "bruck", ANY, FREE, lambda p: m.at_once(m.shifts(p))),

    (REDUCE_SCATTERS, "recursive_halving", POWERS, FREE,
     lambda p: m.backwards("reduce", m.near_first(p))),
    (REDUCE_SCATTERS, "recursive_distance_doubling", POWERS, FREE,
     lambda p: m.backwards("reduce", m.far_first(p))),
    (REDUCE_SCATTERS, "ring", ANY, FREE, lambda p: m.saying("reduce", m.ring(p))),
    (REDUCE_SCATTERS, "butterfly", POWERS, FREE,
     lambda p: m.backwards("reduce", m.far_first(p)) + m.bit_reversal(p)),
)


@pytest.mark.parametrize("collective, name, sizes, pace, model", ROOTLESS)
def test_without_a_root(show, collective, name, sizes, pace, model):
    for ranks in sizes:
        assert show(collective, name, "--ranks", ranks) == (model(ranks), pace), ranks


def from_root(ranks, root, rounds):
    return m.among([(root + i) % ranks for i in range(ranks)], rounds)


ROOTED = table(
    ("bcast", "binomial_tree", ANY, FREE, lambda p: m.knomial(p, blocks=p)),
    ("bcast", "flattree", ANY, FREE, lambda p: m.flat(p, p)),
    ("bcast", "NTSB", ANY, SEGMENTED, lambda p: m.binary(p, p)),
    ("bcast", "NTSL", ANY, SEGMENTED, lambda p: m.chain(p, p)),
    ("bcast", "scatter_LR_allgather", ANY, FREE, lambda p: m.knomial(p) + m.ring(p)),
    ("bcast", "scatter_rdb_allgather", POWERS, FREE, lambda p: m.knomial(p) + m.near_first(p)),
    ("reduce", "binomial", ANY, FREE, lambda p: m.backwards("reduce", m.knomial(p, blocks=p))),
    ("reduce", "NTSL", ANY, SEGMENTED, lambda p: m.backwards("reduce", m.chain(p, p))),
    ("reduce", "scatter_gather", POWERS, FREE,
     lambda p: m.backwards("reduce", m.near_first(p)) + m.backwards("copy", m.knomial(p))),
    ("scatter", "linear", ANY, FREE, lambda p: m.flat(p, 1)),
    ("scatter", "binomial", ANY, FREE, m.knomial),
    ("gather", "linear", ANY, FREE, lambda p: m.backwards("copy", m.flat(p, 1))),
    ("gather", "binomial", ANY, FREE, lambda p: m.backwards("copy", m.knomial(p))),
)


@pytest.mark.parametrize("collective, name, sizes, pace, model", ROOTED)
def test_relative_to_the_root(show, collective, name, sizes, pace, model):
    for ranks in sizes:
        for root in (0, 3):
            assert show(collective, name, "--ranks", ranks, "--root", root) \
                == (from_root(ranks, root, model(ranks)), pace), (ranks, root)


# Four nodes of five ranks. The leaders are 0, 5, 10 and 15.
NODES = [range(first, first + 5) for first in range(0, 20, 5)]


def in_nodes(rounds):
    return m.side_by_side(NODES, rounds)


def leaders(rounds):
    return m.among([node[0] for node in NODES], rounds)


def between_node_trees(rounds):
    tree = in_nodes(m.knomial(5, blocks=20))
    return m.backwards("reduce", tree) + leaders(rounds) + tree


NODE_DIRECT = in_nodes(m.at_once(m.shifts(5)))
TWO_TREES = between_node_trees(m.there_and_back(m.knomial(4, blocks=20)))

ON_NODES = table(
    ("allgather", "loosely_lr", FREE,
     m.side_by_side(list(zip(*NODES)), m.ring(4)) + in_nodes(m.at_once(m.shifts(5, 4)))),
    ("allgather", "SMP_NTS", FREE, NODE_DIRECT + leaders(m.ring(4, 5)) + in_nodes(m.chain(5, 15))),
    ("allgather", "smp_simple", FREE,
     NODE_DIRECT + leaders(m.at_once(m.shifts(4, 5))) + in_nodes(m.flat(5, 20))),
    ("allreduce", "smp_binomial", FREE, TWO_TREES),
    ("allreduce", "smp_binomial_pipeline", SEGMENTED, TWO_TREES),
    ("allreduce", "smp_rdb", FREE, between_node_trees(m.whole_vectors(4, 20))),
    ("allreduce", "smp_rsag_lr", FREE, between_node_trees(m.ring_allreduce(4, 5))),
    ("allreduce", "smp_rsag_rab", FREE, between_node_trees(m.there_and_back(m.near_first(4, 5)))),
    ("bcast", "SMP_binary", SEGMENTED, leaders(m.binary(4, 20)) + in_nodes(m.binary(5, 20))),
    ("bcast", "SMP_binomial", FREE,
     leaders(m.knomial(4, blocks=20)) + in_nodes(m.knomial(5, blocks=20))),
    ("bcast", "SMP_linear", SEGMENTED, leaders(m.chain(4, 20)) + in_nodes(m.chain(5, 20))),
)


@pytest.mark.parametrize("collective, name, pace, model", ON_NODES)
def test_on_nodes(show, collective, name, pace, model):
    assert show(collective, name, "--groups", 4, "--ranks-per-node", 5) == (model, pace)
    # The same nodes with their ranks dealt out in turn.
    dealt = [rank // 5 + rank % 5 * 4 for rank in range(20)]
    assert show(collective, name, "--hosts", ",".join(["n[1-4]"] * 5)) \
        == (m.among(dealt, model), pace)


# Five ranks with root 2: these go by rank, not by distance from the root.
ONE_BY_ONE = table(
    ("bcast", "flattree_pipeline", FENCED | SEGMENTED,
     [{(2, rank): ("copy", 5)} for rank in (0, 1, 3, 4)]),
    ("reduce", "flat_tree", FENCED, [{(rank, 2): ("reduce", 5)} for rank in (4, 3, 1, 0)]),
)


@pytest.mark.parametrize("collective, name, pace, model", ONE_BY_ONE)
def test_one_rank_after_the_other(show, collective, name, pace, model):
    assert show(collective, name, "--ranks", 5, "--root", 2) == (model, pace)


WITH_RADIX = table(
    ("allgather", "k_bruck", m.bruck),
    ("alltoall", "k_bruck", m.bruck_alltoall),
    (ALLGATHERS, "knomial", lambda p, k: m.backwards("copy", m.knomial(p, k)) + m.knomial(p, k, p)),
    ("allreduce", "knomial", lambda p, k: m.there_and_back(m.knomial(p, k, p))),
    (REDUCE_SCATTERS, "knomial",
     lambda p, k: m.backwards("reduce", m.knomial(p, k, p)) + m.knomial(p, k)),
    ("scan", "recursive_multiplying", m.prefix),
    ("bcast", "knomial", lambda p, k: m.knomial(p, k, p)),
    ("reduce", "knomial", lambda p, k: m.backwards("reduce", m.knomial(p, k, p))),
    ("scatter", "knomial", m.knomial),
    ("gather", "knomial", lambda p, k: m.backwards("copy", m.knomial(p, k))),
)


@pytest.mark.parametrize("collective, name, model", WITH_RADIX)
def test_radices(show, collective, name, model):
    assert show(collective, name, "--ranks", 21).rounds == model(21, 4)
    for ranks, radix in [(11, 2), (9, 3), (20, 3), (27, 5), (6, 64)]:
        assert show(collective, name, "--ranks", ranks, "--radix", radix).rounds \
            == model(ranks, radix), (ranks, radix)


@pytest.mark.parametrize("radix, digits", [(2, 3), (3, 3), (4, 2), (7, 1)])
def test_recursive_exchange_meets_the_ranks_that_differ_in_one_digit(show, radix, digits):
    ranks = radix**digits
    options = ("recursive_exchange", "--ranks", ranks, "--radix", radix)
    model = m.along_axes(radix, [ranks] * digits)
    assert show("allreduce", *options).rounds == model
    assert show("barrier", *options).rounds == [dict.fromkeys(edges, m.SIGNAL) for edges in model]


# Root 0 and four arrivals.
BATCHES = table(
    ("bcast", "arrival_pattern_aware", SEGMENTED, m.chain(5, 5)),
    ("bcast", "arrival_pattern_aware_wait", SEGMENTED, m.chain(5, 5)),
    ("reduce", "arrival_pattern_aware", SEGMENTED, m.backwards("reduce", m.chain(5, 5))),
)


@pytest.mark.parametrize("collective, name, pace, model", BATCHES)
def test_a_batch_of_arrivals_forms_a_chain(show, collective, name, pace, model):
    assert show(collective, name, "--ranks", 5) == (model, pace)


def test_a_batch_of_arrivals_shares_the_vector_and_passes_it_round(show):
    dealt, *passed = show("bcast", "arrival_scatter", "--ranks", 5).rounds
    assert sorted(dealt.values()) == [m.copy(1)] * 3 + [m.copy(2)]
    assert [set(edges) for edges in [dealt, *passed]] \
        == [set(edges) for edges in m.flat(5, 1) + m.among(range(1, 5), m.ring(4))]


def test_no_classic_algorithm_lacks_a_model():
    modelled = {case.values[:2] for case in ROOTLESS + ROOTED + ON_NODES + ONE_BY_ONE + WITH_RADIX}
    assert modelled >= {(row["collective"], row["name"]) for row in registry.rows()
                        if {"simgrid", "pico"} & set(row["tags"]) and "arrival" not in row["tags"]}


@pytest.mark.parametrize("collective, name, order", [
    ("allgather", "spreading_simple", [3, 4, 0, 1]),
    ("alltoall", "simple", [3, 4, 0, 1]),
    ("alltoallv", "simple", [3, 4, 0, 1]),
    ("alltoallv", "bruck", [0, 1, 3, 4]),
])
def test_order_in_which_rank_2_posts_its_sends(show, collective, name, order):
    (edges,) = show(collective, name, "--ranks", 5).rounds
    assert [receiver for sender, receiver in edges if sender == 2] == order


def test_recursive_doubling_repairs_an_incomplete_half(show):
    assert show("allgather", "rdb", "--ranks", 6).rounds == [
        m.xor(6, 1, m.copy(1)), m.xor(4, 2, m.copy(2)),
        {(0, 4): m.copy(4), (1, 5): m.copy(4), (4, 0): m.copy(2), (5, 1): m.copy(2)},
        {(0, 2): m.copy(2), (1, 3): m.copy(2)}]


# Of six ranks, 1 and 3 leave the work to 0 and 2.
FOLD, UNFOLD = [{(1, 0), (3, 2)}], [{(0, 1), (2, 3)}]
NEAR, FAR = [{(0, 2), (2, 0), (4, 5), (5, 4)}], [{(0, 4), (4, 0), (2, 5), (5, 2)}]


@pytest.mark.parametrize("collective, name, partners", table(
    ("allreduce", "recursive_doubling", FOLD + NEAR + FAR + UNFOLD),
    ("allreduce", "rabenseifner", [FOLD[0] | UNFOLD[0]] + FOLD + NEAR + FAR + FAR + NEAR + UNFOLD),
    ("allreduce", "rab1", FOLD + FAR + NEAR + NEAR + FAR + UNFOLD),
    ("reduce", "scatter_gather", FOLD + FAR + NEAR + [{(2, 0), (5, 4)}, {(4, 0)}]),
    (REDUCE_SCATTERS, "recursive_halving", FOLD + FAR + NEAR + UNFOLD),
    (REDUCE_SCATTERS, "recursive_distance_doubling", FOLD + NEAR + FAR + UNFOLD),
    (REDUCE_SCATTERS, "butterfly", FOLD + NEAR + FAR + [{(2, 4), (4, 2)}] + UNFOLD),
))
def test_folds_to_a_power_of_two(show, collective, name, partners):
    assert [set(edges) for edges in show(collective, name, "--ranks", 6).rounds] == partners
