"""The verifier accepts what is right, and names the fault in what is not."""

import pytest

import harness

RIGHT = [
    "right_bcast_with_signal",
    "right_allreduce",
    "right_either_then_copy",
    "right_receives_in_order",
    "right_chain_of_four",
    "right_barrier_with_repeats",
    "right_alltoall_with_replace",
    "right_alltoallv",
    "right_scan",
    "right_exscan",
    "right_ring_of_two",
    "right_along_a_grid",
]

# By script of broken_algorithms.c: the kind and place of the fault, and part of its explanation.
BROKEN = {
    "rounds_differ": ("disagreement, rank 1", "2 rounds"),
    "segments_differ": ("disagreement, rank 1", "segments"),
    "too_large": ("too large, rank 0", "limit"),
    "peer_out_of_range": ("malformed transfer, round 0, rank 0, unit 0", "peer 2"),
    "run_out_of_range": ("malformed transfer, round 0, rank 0, unit 1", "run of 2"),
    "replace_unpacked": ("malformed transfer, round 0, rank 1, unit 0", "packed"),
    "combine_without_operation": ("malformed transfer, round 0, rank 1, unit 0", "no operation"),
    "both_send_first": ("deadlock, round 0, rank 1, unit 1", "send to rank 0"),
    "receive_without_send": ("deadlock, round 0, rank 2, unit 0", "receive from rank 0"),
    "one_receive_too_many": ("deadlock, round 0, rank 1, unit 1", "receive from rank 0"),
    "signal_without_receive": ("deadlock, round 1, rank 1", "send to rank 0"),
    "lengths_differ": ("mismatched message, round 0, rank 1, unit 0", "sends 2"),
    "packing_differs": ("mismatched message, round 0, rank 1, unit 0", "packed"),
    "receive_over_send": ("buffer in flight, round 1, rank 1, unit 1", "a send"),
    "receive_over_receive": ("buffer in flight, round 0, rank 1, unit 1", "a receive"),
    "receive_over_combine": ("buffer in flight, round 0, rank 0, unit 0", "a reduction"),
    "combine_over_unequal_send": ("buffer in flight, round 0, rank 0, unit 1", "a reduction"),
    "replace_over_unpacked_send": ("buffer in flight, round 1, rank 1, unit 0", "a replacement"),
    "combine_over_packed_send": ("buffer in flight, round 0, rank 0, unit 0", "packed alike"),
    "first_of_two_combines_packed": ("buffer in flight, round 0, rank 0, unit 0", "packed alike"),
    "cuts_across_a_grid": ("diagonal message, round 1, rank 1", "rank 2 crosses 2 dimensions"),
    "sends_too_early": ("undefined data, round 1, rank 1, unit 1", "sends rank 2"),
    "combines_into_nothing": ("undefined data, round 0, rank 0, unit 2", "reduces"),
    "combines_other_element": ("misaligned reduction, round 0, rank 0, unit 1", "element 0"),
    "drops_the_tail": ("wrong output, round 0, rank 1, unit 2", "never arrives"),
    "messages_cross": ("wrong output, round 0, rank 1, unit 0", "holds unit 1 of rank 0"),
    "scatters_wrong_block": ("wrong output, round 0, rank 1, unit 1", "holds unit 2 of rank 0"),
    "gathers_wrong_block": ("wrong output, round 0, rank 0, unit 1", "holds unit 2 of rank 2"),
    "alltoall_stays_home": ("wrong output, round 0, rank 0, unit 3", "of unit 0 of rank 1"),
    "alltoallv_sends_wrong_block": ("wrong output, round 1, rank 0, unit 8", "unit 2 of rank 1"),
    "result_in_wrong_place": ("wrong output, round 1, rank 0, unit 1", "element 0"),
    "forgets_a_rank": ("missing contribution, round 0, rank 0, unit 1", "rank 2"),
    "counts_a_rank_twice": ("duplicate contribution, round 1, rank 0, unit 0", "rank 2"),
    "scan_looks_ahead": ("wrong output, round 0, rank 0, unit 0", "includes rank 1"),
    "scan_skips_a_rank": ("missing contribution, round 0, rank 2, unit 0", "rank 1"),
    "exscan_includes_itself": ("wrong output, round 0, rank 1, unit 0", "includes rank 1"),
    "directions_swapped": ("wrong output, round 0, rank 0, unit 3", "instead of unit 0 of rank 0"),
    "barrier_leaks": ("missing contribution, round 0, rank 0, unit 0", "rank 2"),
    "operands_reversed": ("operand order, round 0, rank 0, unit 0", "rank order"),
    "order_left_open": ("operand order, round 0, rank 0, unit 0", "rank order"),
    "receives_out_of_order": ("operand order, round 0, rank 0, unit 0", "rank order"),
    "each_puts_itself_first": ("different bracketing, round 0, rank 1, unit 0",
                               "it has (1 + 0) where rank 0 has (0 + 1)\n"),
    "both_choose_the_order": ("different bracketing, round 0, rank 1, unit 0",
                              "it has {1 + 0} where rank 0 has {0 + 1}\n"),
    "brackets_differ": ("different bracketing, round 0, rank 2, unit 0",
                        "it has (0 + (1 + 2)) where rank 0 has ((0 + 1) + 2)\n"),
    "inner_operands_differ": ("different bracketing, round 1, rank 1, unit 0",
                              "it has (1 + 0) where rank 0 has (0 + 1)\n"),
    "long_expressions_differ": ("different bracketing, round 1, rank 1, unit 0",
                                "... where rank 0 has ((("),
}


@pytest.mark.parametrize("name", RIGHT)
def test_accepts(program, name):
    assert harness.run(program("unit/broken_algorithms"), name).stdout == "ok\n"


@pytest.mark.parametrize("name", BROKEN)
def test_rejects(program, name):
    verdict = harness.run(program("unit/broken_algorithms"), name).stdout
    place, _, explanation = verdict.partition(": ")
    assert place == BROKEN[name][0] and BROKEN[name][1] in explanation, verdict


@pytest.mark.parametrize("name, verdict", [
    ("right_allreduce", "ok"), ("right_receives_in_order", "ok"), ("right_scan", "ok"),
    ("right_either_then_copy", "different bracketing"),
    ("right_chain_of_four", "it has (((0 + 1) + 2) + 3) where"),
])
def test_a_reproducible_algorithm_must_have_the_fixed_brackets(program, name, verdict):
    assert verdict in harness.run(program("unit/broken_algorithms"), name, "reproducible").stdout
