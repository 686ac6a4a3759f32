/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine show`: the messages of one call, as text or for Graphviz. */

#include "tools/analysis/cases.h"
#include "tools/cli/commands.h"
#include "tools/cli/drawing.h"
#include "tools/cli/layout.h"

#include <stdlib.h>

#define MAX_DRAWN_RANKS 128
#define MAX_BLOCKS_PER_RANK 64
#define MAX_BYTES (UINT64_C(1) << 50)

static bine_case_t read_case(const bine_command_line_t *arguments, bine_collective_t collective,
                             const bine_job_layout_t *layout)
{
    int size =
        bine_argument_number(arguments, BINE_OPTION_RANKS, 1, BINE_MAX_CASE_RANKS, layout->size);
    if (0 == size) {
        bine_usage_error("show needs the ranks, as in --ranks 8, --groups 3+5 or --torus 4x2");
    }
    if (NULL != arguments->options[BINE_OPTION_DOT] && size > MAX_DRAWN_RANKS) {
        bine_usage_error("--dot draws at most %d ranks", MAX_DRAWN_RANKS);
    }
    return bine_case_in_blocks(collective, size, bine_argument_root(arguments, collective, size),
                               bine_argument_bytes(arguments, 0, MAX_BYTES, 0));
}

/* Counts the transfers of the first and last ranks, whose parts are the longest and shortest. */
static size_t count_transfers(bine_call_t call, bine_builder_t *builder)
{
    bine_plan_t plan = {0};
    bine_step_t step = {0};
    size_t transfers = 0;
    for (int end = 0; end < 2; ++end) {
        call.rank = end * (call.size - 1);
        bool is_built = bine_plan_build(&plan, &call, builder);
        for (int round = 0; is_built && round < plan.rounds; ++round) {
            transfers += bine_plan_step(&plan, round, &step) ? step.transfer_count : 0;
        }
    }
    bine_step_free(&step);
    bine_plan_free(&plan);
    return transfers;
}

/* Halves the blocks until no message is left out because its part of the vector is empty. */
static void refine_blocks(bine_call_t *call, bine_builder_t *builder)
{
    if (bine_collective_has_blocks(call->collective) || call->unit_bytes <= 1) {
        return;
    }
    bine_call_t in_bytes = *call;
    in_bytes.count = bine_call_bytes(call);
    in_bytes.unit_bytes = 1;
    size_t wanted = count_transfers(in_bytes, builder);
    while (call->unit_bytes > 1 && call->count < MAX_BLOCKS_PER_RANK * (size_t) call->size
           && count_transfers(*call, builder) < wanted) {
        call->count *= 2;
        call->unit_bytes = (call->unit_bytes + 1) / 2;
    }
}

static void print_title(const bine_schedule_t *schedule, const bine_algorithm_t *algorithm)
{
    const bine_plan_t *plan = &schedule->plans[schedule->plans->call.root];
    const bine_call_t *call = &plan->call;
    printf("%s %s: ranks %d", bine_collective_name(call->collective), algorithm->name, call->size);
    if (bine_collective_has_root(call->collective)) {
        printf(", root %d", call->root);
    }
    if (0 != (algorithm->tags & BINE_TAG_RADIX)) {
        printf(", radix %d", bine_call_radix(call));
    }
    printf(", rounds %d", schedule->rounds);
    if (BINE_BARRIER == call->collective) {
        return;
    }
    printf(", %zu B in blocks of %zu B", bine_call_bytes(call), call->unit_bytes);
    if (0 != plan->segment_bytes) {
        printf(", segments of %zu B", plan->segment_bytes);
    }
}

static void print_arrow(const bine_schedule_t *schedule, const bine_arrow_t *arrow)
{
    static const char *const verbs[] = {
        [BINE_RECEIVE] = "copy", [BINE_REPLACE] = "replace", [BINE_COMBINE] = "reduce"};
    static const char *const orders[] = {[BINE_EITHER_FIRST] = "",
                                         [BINE_MINE_FIRST] = " (receiver's operand first)",
                                         [BINE_PEER_FIRST] = " (sender's operand first)"};

    const bine_message_t *first = arrow->messages;
    int width = snprintf(NULL, 0, "%d", schedule->size - 1);
    printf("  %*d -> %-*d  ", width, first->from, width, first->to);
    if (0 == first->send->run_count || BINE_BARRIER == schedule->plans->call.collective) {
        puts("signal");
        return;
    }

    printf("%s ", verbs[first->receive->kind]);
    bine_arrow_print_blocks(schedule, arrow, BINE_AT_SENDER);
    if (bine_arrow_moves_blocks(schedule, arrow)) {
        fputs(" into ", stdout);
        bine_arrow_print_blocks(schedule, arrow, BINE_AT_RECEIVER);
    }
    if (arrow->count > 1) {
        printf(" (%zu messages)", arrow->count);
    } else if (first->send->run_count > 1 || first->receive->run_count > 1) {
        fputs(" (packed)", stdout);
    }
    puts(BINE_COMBINE == first->receive->kind ? orders[first->receive->order] : "");
}

static bool is_fenced(const bine_schedule_t *schedule)
{
    for (int rank = 0; rank < schedule->size; ++rank) {
        if (schedule->steps[rank].fenced) {
            return true;
        }
    }
    return false;
}

/* Shows the arrows at `rank`, or all for BINE_NOBODY. */
static bool show_rounds(bine_schedule_t *schedule, int rank, bool draws, bine_fault_t *fault)
{
    for (int round = 0; round < schedule->rounds; ++round) {
        if (!bine_schedule_load(schedule, round, fault)) {
            return false;
        }
        if (!draws) {
            printf("round %d%s\n", round, is_fenced(schedule) ? " (fenced)" : "");
        }
        bine_arrows_sort(schedule, rank);
        for (bine_arrow_t arrow = {0}; bine_arrow_next(schedule, &arrow);) {
            (draws ? bine_drawing_add : print_arrow)(schedule, &arrow);
        }
    }
    return true;
}

static bool show_schedule(bine_schedule_t *schedule, const bine_algorithm_t *algorithm, int rank,
                          bool draws, bine_fault_t *fault)
{
    if (draws) {
        bine_drawing_open_title();
        print_title(schedule, algorithm);
        bine_drawing_start(schedule);
    } else {
        print_title(schedule, algorithm);
        putchar('\n');
        bine_network_print(&schedule->plans->call, "", stdout);
    }
    bool shown = show_rounds(schedule, rank, draws, fault);
    if (draws) {
        bine_drawing_finish();
    }
    return shown;
}

static int run_show(const bine_command_line_t *arguments)
{
    if (NULL == arguments->words[1]) {
        bine_usage_error("usage: bine %s", bine_show_command.synopsis);
    }
    bine_collective_t collective = bine_argument_collective(arguments->words[0]);
    const bine_algorithm_t *algorithm =
        bine_argument_algorithm_or_auto(collective, arguments->words[1]);
    bine_job_layout_t layout = bine_layout_read(arguments, BINE_MAX_CASE_RANKS);
    bine_case_t a_case = read_case(arguments, collective, &layout);
    a_case.call.radix = bine_argument_radix(arguments, algorithm);
    int rank =
        bine_argument_number(arguments, BINE_OPTION_RANK, 0, a_case.call.size - 1, BINE_NOBODY);
    int seed = bine_argument_number(arguments, BINE_OPTION_SEED, 1, BINE_MAX_SEED, BINE_NO_SEED);
    bine_network_t drawn = {0};
    bool has_network = bine_network_assign(&a_case.call, algorithm, &layout.network, seed, &drawn);
    if (NULL != layout.network.topology) {
        a_case.call.topology = layout.network.topology;
    }
    if (&bine_auto == algorithm && layout.network.has_grid) {
        a_case.call.grid = &layout.network.grid;
    }
    bool draws = NULL != arguments->options[BINE_OPTION_DOT];
    bine_decision_t decision = bine_argument_decide(algorithm, &a_case.call);
    if (&bine_auto == algorithm) {
        fputs(draws ? "// " : "", stdout);
        bine_print_decision(&decision);
    }
    algorithm = decision.algorithm;
    const bine_constraint_t *broken = bine_constraint_broken(algorithm, &a_case.call);
    if (NULL != broken) {
        bine_refuse_call(algorithm, broken);
    }
    if (has_network) {
        refine_blocks(&a_case.call, algorithm->build);
    }

    bine_fault_t fault;
    bine_schedule_t schedule = {0};
    bine_call_t *calls = has_network ? bine_case_calls(&a_case) : NULL;
    bool shown = NULL == calls ? bine_fail_for_memory(&fault)
                               : bine_schedule_build(&schedule, calls, algorithm->build, &fault)
                                     && show_schedule(&schedule, algorithm, rank, draws, &fault);
    if (!shown) {
        fflush(stdout);
        fputs("bine: ", stderr);
        bine_fault_print(&fault, stderr);
    }
    bine_schedule_free(&schedule);
    free(calls);
    bine_network_free(&drawn);
    bine_network_free(&layout.network);
    return shown ? EXIT_SUCCESS : EXIT_FAILURE;
}

const bine_command_t bine_show_command = {
    .name = "show",
    .synopsis = "show COLLECTIVE ALGORITHM (--ranks P | LAYOUT) [OPTIONS]",
    .summary = "Print an algorithm's messages round by round, or draw them",
    .help = "With 'auto' as the algorithm, it says what bine would choose, and why.\n\n"
            "  --ranks P  the number of ranks; at most 4096\n"
            "  --root R   default: 0\n"
            "  --rank R   only what this rank sends and receives\n"
            "  --bytes N  the size of the whole vector, such as 64k, by which algorithms\n"
            "             choose their variant; default: one byte per block\n"
            "  --radix K  for algorithms with the tag 'radix'; default: 4\n"
            "  --seed S   on a random hierarchy or grid, as 'bine verify' names it\n"
            "  --dot      a drawing of at most 128 ranks: pipe it to 'dot -Tsvg'\n\n"
            "The vector is cut into one block per rank, or more if the algorithm works in\n"
            "smaller parts. t0, t1, ... are temporary blocks, and r0, r1, ... the blocks of\n"
            "a receive buffer that is apart, as in alltoall. Neighbours form a "
            "ring.\n\n" BINE_LAYOUT_HELP,
    .max_words = 2,
    .options = BINE_LAYOUT_OPTIONS | BINE_BIT(BINE_OPTION_RANKS) | BINE_BIT(BINE_OPTION_ROOT)
               | BINE_BIT(BINE_OPTION_RANK) | BINE_BIT(BINE_OPTION_BYTES)
               | BINE_BIT(BINE_OPTION_DOT) | BINE_BIT(BINE_OPTION_SEED)
               | BINE_BIT(BINE_OPTION_RADIX),
    .run = run_show,
};
