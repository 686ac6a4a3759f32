"""The calls that `bine verify` tries are as varied as docs/tools.md says."""

import re
from collections import namedtuple

import pytest

import harness

Case = namedtuple("Case", "root unit_bytes commutative count radix blocks")


@pytest.fixture
def cases(program):
    def parse(line):
        shared, *tables = [[int(word) for word in part.split()] for part in line.split("|")]
        return Case(*shared, [[b - a for a, b in zip(table, table[1:])] for table in tables])

    def cases_of(collective, size, *algorithm):
        job = harness.run(program("unit/print_cases"), collective, size, *algorithm)
        return [parse(line) for line in job.stdout.splitlines()]
    return cases_of


def test_small_sizes_have_every_root_and_both_kinds_of_operation(cases):
    assert {(case.root, case.commutative) for case in cases("reduce", 32)} \
        == {(root, commutative) for root in range(32) for commutative in (0, 1)}


@pytest.mark.parametrize("size", [7, 128, 255])
def test_counts_and_unit_sizes_vary(cases, size):
    found = cases("bcast", size)
    assert {1, 2 * size // 3, size, 2 * size - 1} <= {case.count for case in found}
    assert {1, 2**10, 2**24} <= {case.unit_bytes for case in found}
    assert len({case.root for case in found}) >= 3


@pytest.mark.parametrize("size", [3, 9, 16])
def test_a_case_fills_every_slice_of_several_chunks(cases, bine_tool, size):
    """In one node a chunk takes two rounds, and has a slice per rank."""
    def chunks(case):
        title = harness.run(bine_tool, "show", "allreduce", "shm", "--ranks", size, "--rank", 0,
                            "--bytes", case.count * case.unit_bytes).stdout
        return int(re.search(r"rounds (\d+)", title)[1]) // 2
    long_cases = [case for case in cases("allreduce", size, "shm") if case.unit_bytes > 2048]
    assert any(2 <= chunks(case) <= case.count // size for case in long_cases)


def test_the_radix_varies_where_it_matters(cases):
    assert {case.radix for case in cases("allgather", 9, "k_bruck")} == {0, *range(2, 11)}
    assert max(case.radix for case in cases("barrier", 100, "recursive_exchange")) > 32
    assert {case.radix for case in cases("allgather", 9, "bruck")} == {0}


def test_the_largest_size_still_tests_rank_order(cases):
    assert {case.commutative for case in cases("reduce_scatter_block", 4096)} == {0}


def test_blocks_are_even_uneven_and_empty(cases):
    lengths = [set(case.blocks[0]) for case in cases("allgatherv", 30)]
    assert {0} in lengths and {1} in lengths and {0, 1, 2, 3} in lengths


def test_alltoallv_counts_are_local_but_match_in_pairs(cases):
    size = 9
    found = cases("alltoallv", size)
    assert any(case.blocks[0] != case.blocks[1] for case in found)
    for case in found:
        sent = [row[:size] for row in case.blocks]
        received = [tuple(row[size:]) for row in case.blocks]
        assert list(zip(*sent)) == received
