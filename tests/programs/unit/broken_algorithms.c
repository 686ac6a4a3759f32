/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: broken_algorithms NAME
 * Verifies one of the algorithms below, and prints "ok" or the fault. Each is a script of
 * transfers, and most are wrong in one way. test_verifier.py knows what to expect.
 */

#include "tools/analysis/cases.h"
#include "tools/analysis/verify.h"

#include <stdlib.h>
#include <string.h>

/* One end of a message. A length of 0 makes it a signal. */
typedef struct line_t {
    int round;
    int rank;
    bine_transfer_t transfer;
    bine_range_t run;
} line_t;

typedef struct script_t {
    const char *name;
    bine_collective_t collective;
    int size;
    size_t count;
    const line_t *lines; /* up to one whose rank is BINE_NOBODY */
    bool non_commutative;
    bine_builder_t *amend; /* runs after the script's stage is added */
    bine_spread_t spread;
    const bine_grid_t *grid;
} script_t;

/* The tables below are laid out to be read. */
/* clang-format off */
#define LINES(...) .lines = (const line_t[]){__VA_ARGS__, {.rank = BINE_NOBODY}}
#define END(round, rank, offset, length, ...) {round, rank, {__VA_ARGS__}, {offset, length}}

#define SEND(round, from, to, offset, length) \
    END(round, from, offset, length, .kind = BINE_SEND, .peer = (to))
#define RECEIVE(round, from, to, offset, length) \
    END(round, to, offset, length, .kind = BINE_RECEIVE, .peer = (from))
#define COMBINE(round, from, to, offset, length, first) \
    END(round, to, offset, length, .kind = BINE_COMBINE, .order = (first), .peer = (from))
#define PACKED_SEND(round, from, to, offset, length) \
    END(round, from, offset, length, .kind = BINE_SEND, .peer = (to), .packed = true)
#define REPLACE(round, from, to, offset, length) \
    END(round, to, offset, length, .kind = BINE_REPLACE, .peer = (from), .packed = true)

/* Both ends of a message. */
#define COPY(...) SEND(__VA_ARGS__), RECEIVE(__VA_ARGS__)
#define MOVE(round, from, to, source, target, length) \
    SEND(round, from, to, source, length), RECEIVE(round, from, to, target, length)
#define FOLD(round, from, to, offset, length, first) \
    SEND(round, from, to, offset, length), COMBINE(round, from, to, offset, length, first)

#define MINE BINE_MINE_FIRST
#define PEER BINE_PEER_FIRST
#define EITHER BINE_EITHER_FIRST

/* Both ranks reduce unit 0, with the operand of rank a first. */
#define SWAP(round, a, b) FOLD(round, b, a, 0, 1, MINE), FOLD(round, a, b, 0, 1, PEER)
/* clang-format on */

static void rounds_by_rank(bine_plan_t *plan)
{
    plan->rounds += plan->call.rank;
}

static void segments_by_rank(bine_plan_t *plan)
{
    plan->segment_bytes = (size_t) plan->call.rank;
}

static void small_temporary(bine_plan_t *plan)
{
    bine_plan_temporary(plan, 1);
}

static void vast_temporary(bine_plan_t *plan)
{
    bine_plan_temporary(plan, (size_t) 1 << 30);
}

/* Alltoallv in one round. The careless form sends every rank the block meant for itself. */
static void send_blocks(const bine_stage_t *stage, bool careless, bine_step_t *step)
{
    for (int peer = 0; peer < stage->team.size; ++peer) {
        bine_stage_to(stage, peer, step);
        bine_view_add(&stage->view, careless ? stage->team.me : peer, 1, step);
        bine_stage_from(stage, peer, step);
        bine_view_add(&stage->view, stage->team.size + peer, 1, step);
    }
}

static void direct_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    send_blocks(stage, false, step);
}

static void careless_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    send_blocks(stage, true, step);
}

static void direct_alltoallv(bine_plan_t *plan)
{
    bine_plan_add(plan, direct_round, plan->world, bine_view_of_call(&plan->call), 1);
}

static void careless_alltoallv(bine_plan_t *plan)
{
    bine_plan_add(plan, careless_round, plan->world, bine_view_of_call(&plan->call), 1);
}

static void all_to_all_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    for (int i = 1; i < stage->team.size; ++i) {
        int peer = (stage->team.me + i) % stage->team.size;
        bine_step_open(step, (bine_transfer_t){.kind = BINE_SEND, .peer = peer});
        bine_step_add(step, stage->view.range);
        bine_step_open(step, (bine_transfer_t){.kind = BINE_COMBINE, .order = MINE, .peer = peer});
        bine_step_add(step, stage->view.range);
    }
}

static void all_add_up_alone(bine_plan_t *plan)
{
    bine_plan_add(plan, all_to_all_round, plan->world, bine_view_of_call(&plan->call), 1);
}

static const bine_grid_t square = {.dimension_count = 2, .sizes = {2, 2}};

/* clang-format off */
static const script_t scripts[] = {
    {"right_bcast_with_signal", BINE_BCAST, 2, 2, LINES(COPY(0, 1, 0, 0, 0), COPY(1, 0, 1, 0, 2))},
    {"right_allreduce", BINE_ALLREDUCE, 4, 1,
     LINES(SWAP(0, 0, 1), SWAP(0, 2, 3), SWAP(1, 0, 2), SWAP(1, 1, 3)), .non_commutative = true},
    {"right_either_then_copy", BINE_ALLREDUCE, 2, 1,
     LINES(FOLD(0, 1, 0, 0, 1, EITHER), COPY(1, 0, 1, 0, 1))},
    {"right_receives_in_order", BINE_REDUCE, 3, 1,
     LINES(FOLD(0, 1, 0, 0, 1, MINE), FOLD(0, 2, 0, 0, 1, MINE)),
     .non_commutative = true},
    {"right_chain_of_four", BINE_REDUCE, 4, 1,
     LINES(FOLD(0, 1, 0, 0, 1, MINE), FOLD(1, 2, 0, 0, 1, MINE), FOLD(2, 3, 0, 0, 1, MINE)),
     .non_commutative = true},
    {"right_barrier_with_repeats", BINE_BARRIER, 2, 1, LINES(SWAP(0, 0, 1), SWAP(1, 0, 1))},
    {"right_alltoall_with_replace", BINE_ALLTOALL, 2, 1,
     LINES(MOVE(0, 0, 0, 0, 2, 2), MOVE(0, 1, 1, 0, 2, 2),
           PACKED_SEND(1, 0, 1, 3, 1), REPLACE(1, 0, 1, 2, 1),
           PACKED_SEND(1, 1, 0, 2, 1), REPLACE(1, 1, 0, 3, 1))},
    {"right_alltoallv", BINE_ALLTOALLV, 7, 3, LINES(COPY(0, 0, 1, 0, 0)),
     .amend = direct_alltoallv, .spread = BINE_UNEVEN},
    {"right_scan", BINE_SCAN, 3, 1, LINES(FOLD(0, 0, 1, 0, 1, PEER), FOLD(1, 1, 2, 0, 1, PEER)),
     .non_commutative = true},
    {"right_exscan", BINE_EXSCAN, 2, 1, LINES(COPY(0, 0, 1, 0, 1))},
    {"right_ring_of_two", BINE_NEIGHBOR_ALLTOALL, 2, 1,
     LINES(MOVE(0, 0, 1, 0, 3, 1), MOVE(0, 0, 1, 1, 2, 1),
           MOVE(0, 1, 0, 0, 3, 1), MOVE(0, 1, 0, 1, 2, 1))},
    {"right_along_a_grid", BINE_BCAST, 4, 1,
     LINES(COPY(0, 0, 1, 0, 1), COPY(1, 0, 2, 0, 1), COPY(1, 1, 3, 0, 1)), .grid = &square},

    {"rounds_differ", BINE_BCAST, 2, 1, LINES(COPY(0, 0, 1, 0, 1)), .amend = rounds_by_rank},
    {"segments_differ", BINE_BCAST, 2, 1, LINES(COPY(0, 0, 1, 0, 1)), .amend = segments_by_rank},
    {"too_large", BINE_BCAST, 2, 1, LINES(COPY(0, 0, 1, 0, 1)), .amend = vast_temporary},

    {"peer_out_of_range", BINE_BCAST, 2, 1, LINES(SEND(0, 0, 2, 0, 1))},
    {"run_out_of_range", BINE_BCAST, 2, 2, LINES(COPY(0, 0, 1, 1, 2))},
    {"replace_unpacked", BINE_BCAST, 2, 1,
     LINES(SEND(0, 0, 1, 0, 1), END(0, 1, 0, 1, .kind = BINE_REPLACE))},
    {"combine_without_operation", BINE_ALLTOALL, 2, 1, LINES(FOLD(0, 0, 1, 0, 1, MINE))},

    {"both_send_first", BINE_ALLGATHER, 2, 1,
     LINES(SEND(0, 0, 1, 0, 1), SEND(0, 1, 0, 1, 1),
           RECEIVE(1, 0, 1, 0, 1), RECEIVE(1, 1, 0, 1, 1))},
    {"receive_without_send", BINE_BCAST, 3, 1, LINES(COPY(0, 0, 1, 0, 1), RECEIVE(0, 0, 2, 0, 1))},
    {"one_receive_too_many", BINE_BCAST, 2, 2, LINES(COPY(0, 0, 1, 0, 1), RECEIVE(0, 0, 1, 1, 1))},
    {"signal_without_receive", BINE_BCAST, 2, 1, LINES(COPY(0, 0, 1, 0, 1), SEND(1, 1, 0, 0, 0))},
    {"lengths_differ", BINE_BCAST, 2, 2, LINES(SEND(0, 0, 1, 0, 2), RECEIVE(0, 0, 1, 0, 1))},
    {"packing_differs", BINE_BCAST, 2, 1,
     LINES(PACKED_SEND(0, 0, 1, 0, 1), RECEIVE(0, 0, 1, 0, 1))},

    {"receive_over_send", BINE_BCAST, 3, 2,
     LINES(COPY(0, 0, 1, 0, 2), COPY(1, 1, 2, 0, 2), COPY(1, 0, 1, 1, 1))},
    {"receive_over_receive", BINE_BCAST, 2, 3, LINES(COPY(0, 0, 1, 0, 2), COPY(0, 0, 1, 1, 2))},
    {"receive_over_combine", BINE_REDUCE, 3, 1,
     LINES(FOLD(0, 1, 0, 0, 1, MINE), COPY(0, 2, 0, 0, 1))},
    {"combine_over_unequal_send", BINE_ALLREDUCE, 2, 2,
     LINES(FOLD(0, 1, 0, 0, 2, MINE), FOLD(0, 0, 1, 1, 1, PEER))},
    {"combine_over_packed_send", BINE_ALLREDUCE, 2, 1,
     LINES(FOLD(0, 1, 0, 0, 1, MINE), PACKED_SEND(0, 0, 1, 0, 1),
           END(0, 1, 0, 1, .kind = BINE_COMBINE, .order = PEER, .packed = true))},
    {"first_of_two_combines_packed", BINE_REDUCE, 3, 1,
     LINES(PACKED_SEND(0, 1, 0, 0, 1),
           END(0, 0, 0, 1, .kind = BINE_COMBINE, .peer = 1, .packed = true),
           FOLD(0, 2, 0, 0, 1, MINE), FOLD(0, 0, 2, 0, 1, MINE))},
    {"replace_over_unpacked_send", BINE_BCAST, 3, 1,
     LINES(COPY(0, 0, 1, 0, 1), COPY(1, 1, 2, 0, 1),
           PACKED_SEND(1, 0, 1, 0, 1), REPLACE(1, 0, 1, 0, 1))},

    {"cuts_across_a_grid", BINE_BCAST, 4, 1,
     LINES(COPY(0, 0, 1, 0, 1), COPY(1, 1, 2, 0, 1), COPY(2, 1, 3, 0, 1)), .grid = &square},

    {"sends_too_early", BINE_BCAST, 3, 2, LINES(COPY(0, 0, 1, 0, 1), COPY(1, 1, 2, 0, 2))},
    {"combines_into_nothing", BINE_REDUCE, 2, 1,
     LINES(SEND(0, 1, 0, 0, 1), COMBINE(0, 1, 0, 2, 1, MINE)), .amend = small_temporary},
    {"combines_other_element", BINE_REDUCE, 2, 2,
     LINES(SEND(0, 1, 0, 0, 1), COMBINE(0, 1, 0, 1, 1, MINE))},

    {"drops_the_tail", BINE_BCAST, 2, 3, LINES(COPY(0, 0, 1, 0, 2))},
    {"messages_cross", BINE_BCAST, 2, 2, LINES(MOVE(0, 0, 1, 0, 1, 1), MOVE(0, 0, 1, 1, 0, 1))},
    {"scatters_wrong_block", BINE_SCATTER, 3, 1,
     LINES(MOVE(0, 0, 1, 2, 1, 1), COPY(1, 0, 2, 2, 1))},
    {"gathers_wrong_block", BINE_GATHER, 3, 1,
     LINES(MOVE(0, 1, 0, 1, 2, 1), MOVE(0, 2, 0, 2, 1, 1))},
    {"alltoall_stays_home", BINE_ALLTOALL, 2, 1,
     LINES(MOVE(0, 0, 0, 0, 2, 2), MOVE(0, 1, 1, 0, 2, 2))},
    {"alltoallv_sends_wrong_block", BINE_ALLTOALLV, 3, 2, LINES(COPY(0, 0, 1, 0, 0)),
     .amend = careless_alltoallv},
    {"result_in_wrong_place", BINE_REDUCE, 2, 2,
     LINES(FOLD(0, 1, 0, 0, 2, MINE), MOVE(1, 0, 0, 0, 1, 1))},

    {"forgets_a_rank", BINE_REDUCE, 3, 2,
     LINES(FOLD(0, 1, 0, 0, 2, MINE), FOLD(1, 2, 0, 0, 1, MINE))},
    {"counts_a_rank_twice", BINE_REDUCE, 3, 1,
     LINES(FOLD(0, 2, 1, 0, 1, MINE), FOLD(0, 2, 0, 0, 1, MINE), FOLD(1, 1, 0, 0, 1, MINE))},
    {"scan_looks_ahead", BINE_SCAN, 2, 1, LINES(SWAP(0, 0, 1))},
    {"scan_skips_a_rank", BINE_SCAN, 3, 1,
     LINES(FOLD(0, 0, 1, 0, 1, PEER), FOLD(0, 0, 2, 0, 1, PEER))},
    {"exscan_includes_itself", BINE_EXSCAN, 2, 1, LINES(FOLD(0, 0, 1, 0, 1, PEER))},
    {"directions_swapped", BINE_NEIGHBOR_ALLTOALL, 1, 1, LINES(MOVE(0, 0, 0, 0, 2, 2))},
    {"barrier_leaks", BINE_BARRIER, 3, 1, LINES(SWAP(0, 0, 1), SWAP(1, 1, 2))},

    {"operands_reversed", BINE_REDUCE, 2, 1, LINES(FOLD(0, 1, 0, 0, 1, PEER)),
     .non_commutative = true},
    {"order_left_open", BINE_REDUCE, 2, 1, LINES(FOLD(0, 1, 0, 0, 1, EITHER)),
     .non_commutative = true},
    {"receives_out_of_order", BINE_REDUCE, 3, 1,
     LINES(FOLD(0, 2, 0, 0, 1, MINE), FOLD(0, 1, 0, 0, 1, MINE)), .non_commutative = true},

    {"each_puts_itself_first", BINE_ALLREDUCE, 2, 1,
     LINES(FOLD(0, 1, 0, 0, 1, MINE), FOLD(0, 0, 1, 0, 1, MINE))},
    {"both_choose_the_order", BINE_ALLREDUCE, 2, 1,
     LINES(FOLD(0, 1, 0, 0, 1, EITHER), FOLD(0, 0, 1, 0, 1, EITHER))},
    /* (0 1) 2 on ranks 0 and 1, but 0 (1 2) on rank 2. */
    {"brackets_differ", BINE_ALLREDUCE, 3, 1,
     LINES(FOLD(0, 1, 0, 0, 1, MINE), FOLD(0, 2, 0, 0, 1, MINE),
           FOLD(0, 1, 2, 0, 1, PEER), FOLD(0, 0, 2, 0, 1, PEER), COPY(1, 0, 1, 0, 1)),
     .non_commutative = true},
    {"inner_operands_differ", BINE_ALLREDUCE, 3, 1,
     LINES(FOLD(0, 1, 0, 0, 1, MINE), FOLD(0, 0, 1, 0, 1, MINE),
           FOLD(1, 2, 0, 0, 1, MINE), FOLD(1, 2, 1, 0, 1, MINE), COPY(2, 0, 2, 0, 1))},
    {"long_expressions_differ", BINE_ALLREDUCE, 100, 1, LINES(COPY(0, 0, 1, 0, 0)),
     .amend = all_add_up_alone},
};
/* clang-format on */

static const script_t *script;

static void script_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    for (const line_t *line = script->lines; BINE_NOBODY != line->rank; ++line) {
        if (round == line->round && stage->team.me == line->rank) {
            bine_step_open(step, line->transfer);
            bine_step_add(step, line->run);
            if (0 == line->run.length) {
                bine_step_signal(step);
            }
        }
    }
}

static void build_script(bine_plan_t *plan)
{
    int rounds = 0;
    for (const line_t *line = script->lines; BINE_NOBODY != line->rank; ++line) {
        rounds = line->round < rounds ? rounds : line->round + 1;
    }
    bine_plan_add(plan, script_round, plan->world, bine_view_of_call(&plan->call), rounds);
    if (NULL != script->amend) {
        script->amend(plan);
    }
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < sizeof(scripts) / sizeof(*scripts); ++i) {
        if (0 == strcmp(argv[1], scripts[i].name)) {
            script = &scripts[i];
        }
    }
    if (NULL == script) {
        fputs("usage: broken_algorithms NAME [reproducible]\n", stderr);
        return EXIT_FAILURE;
    }

    bine_case_t a_case = bine_case_in_blocks(script->collective, script->size, 0, 0);
    a_case.call.count = script->count;
    a_case.spread = script->spread;
    a_case.call.grid = script->grid;
    a_case.call.commutative = !script->non_commutative;
    bine_call_t *calls = bine_case_calls(&a_case);
    if (NULL == calls) {
        return EXIT_FAILURE;
    }

    bine_fault_t fault;
    if (bine_verify(calls, build_script, argc > 2, &fault)) {
        puts("ok");
    } else {
        bine_fault_print(&fault, stdout);
    }
    free(calls);
    return EXIT_SUCCESS;
}
