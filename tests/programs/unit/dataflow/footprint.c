/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: footprint COLLECTIVE ALGORITHM RANKS BYTES
 * Prints for each rank, in bytes: its scratch and bounce space, and what it copies from its input.
 * Then the number of its messages that wait for such a copy, and of its synchronous sends.
 */

#include "core/algorithms/registry.h"
#include "core/plan/arithmetic.h"
#include "core/program/compiler.h"
#include "support.h"

static size_t sends_after(const bine_program_t *program, const bine_action_t *action)
{
    size_t count = 0;
    for (int link = action->first_follower; BINE_NO_INDEX != link;
         link = program->followers[link].next) {
        count += BINE_DO_SEND == program->actions[program->followers[link].action].verb;
    }
    return count;
}

static void print_footprint(const bine_algorithm_t *algorithm, const bine_call_t *call)
{
    static bine_plan_t plan;
    static bine_compiler_t compiler;
    static bine_program_t program;
    bine_layout_t layout = {.in_place = BINE_BCAST == call->collective && call->rank == call->root};
    size_t scratch = 0;
    size_t bounce = 0;
    size_t copied = 0;
    size_t delayed = 0;
    size_t synchronous = 0;

    need_memory(bine_plan_build(&plan, call, algorithm->build)
                && bine_compiler_begin(&compiler, &plan, &layout));
    do {
        need_memory(bine_compiler_next(&compiler, &program));
        scratch = bine_max_size(scratch, program.scratch_units);
        bounce = bine_max_size(bounce, program.bounce_units);
        for (size_t i = 0; i < program.action_count; ++i) {
            const bine_action_t *action = &program.actions[i];
            synchronous += action->is_synchronous;
            if (BINE_DO_COPY == action->verb && BINE_INPUT == bine_address_buffer(action->from)) {
                copied += action->length;
                delayed += sends_after(&program, action);
            }
        }
    } while (!bine_compiler_finished(&compiler));
    printf("%zu %zu %zu %zu\n", (scratch + bounce) * call->unit_bytes, copied * call->unit_bytes,
           delayed, synchronous);
}

int main(int argc, char **argv)
{
    bine_call_t call = {.unit_bytes = 1, .commutative = true};
    const bine_algorithm_t *algorithm = NULL;
    if (5 == argc && bine_collective_parse(argv[1], &call.collective)) {
        algorithm = bine_algorithm_by_name(call.collective, argv[2]);
        call.size = (int) strtol(argv[3], NULL, 10);
    }
    if (NULL == algorithm || call.size < 1) {
        fputs("usage: footprint COLLECTIVE ALGORITHM RANKS BYTES\n", stderr);
        return 2;
    }
    call.count =
        strtoull(argv[4], NULL, 10) / (bine_collective_has_blocks(call.collective) ? call.size : 1);
    for (; call.rank < call.size; ++call.rank) {
        print_footprint(algorithm, &call);
    }
    return 0;
}
