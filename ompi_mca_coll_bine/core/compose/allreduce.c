/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/allreduce.h"

#include "core/compose/thresholds.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/ring.h"
#include "core/plan/arithmetic.h"
#include "core/patterns/bruck.h"
#include "core/patterns/recursive_exchange.h"

/* Up to this many runs cost little, however short they are. */
#define FEW_RUNS 32

/* With more runs than this, the program is too long to keep, and is compiled for every call. */
#define CACHED_RUNS 4096

void bine_allreduce_whole(bine_plan_t *plan, bine_team_t team, bine_range_t range, bine_rule_t rule,
                          bine_fold_style_t style)
{
    bine_fold_t fold = bine_fold(plan, team, style);
    bine_fold_in(plan, &fold, range);
    bine_butterfly_exchange(plan, fold.core, range,
                            bine_butterfly_create(plan, rule, fold.core.size));
    bine_fold_out(plan, &fold, range);
}

void bine_allreduce_exchanged(bine_plan_t *plan, bine_team_t team, bine_range_t range, int radix)
{
    bine_fold_t fold =
        bine_fold_to(plan, team, BINE_FOLD_EVENLY, bine_recursive_exchange_size(team.size, radix));
    bine_fold_in(plan, &fold, range);
    bine_recursive_exchange(plan, fold.core, range, radix);
    bine_fold_out(plan, &fold, range);
}

void bine_allreduce_circulant_on(bine_plan_t *plan, bine_team_t team, bine_range_t range, int radix)
{
    bine_view_t view = bine_view_even(range, team.size);
    bine_mark_t mark = bine_mark(plan);
    bine_bruck_allgather(plan, team, view, radix);
    bine_reverse(plan, mark, BINE_COLLECT_REDUCING);
    bine_bruck_allgather(plan, team, view, radix);
}

void bine_allreduce_by(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                       bine_choice_t choice)
{
    if (BINE_BY_WHOLE == choice.way && 2 == choice.radix) {
        bine_allreduce_whole(plan, team, range, BINE_RULE_BINE, BINE_FOLD_EVENLY);
    } else if (BINE_BY_WHOLE == choice.way) {
        bine_allreduce_exchanged(plan, team, range, choice.radix);
    } else if (BINE_BY_CIRCULANT == choice.way) {
        bine_allreduce_circulant_on(plan, team, range, choice.radix);
    } else if (BINE_BY_NEIGHBOURS == choice.way) {
        bine_allreduce_round_ring(plan, team, range);
    } else {
        bine_allreduce_scattered(plan, team, range,
                                 bine_butterfly_create_relabelled(plan, BINE_RULE_BINE, team.size),
                                 BINE_COLLECT_REDUCING);
    }
}

bool bine_should_pack(const bine_plan_t *plan, bine_range_t range,
                      const bine_butterfly_t *butterfly)
{
    size_t block_bytes = range.length * plan->call.unit_bytes / (size_t) butterfly->size;
    return !butterfly->by_position
           && block_bytes < bine_efficient_bytes(bine_network_prices(&plan->call));
}

bool bine_runs_are_too_many(const bine_call_t *call)
{
    return call->size > FEW_RUNS
           && bine_call_bytes(call) / (size_t) call->size
                  < (call->size > CACHED_RUNS ? bine_efficient_bytes(bine_network_prices(call))
                                              : BINE_WORTHWHILE_RUN_BYTES);
}

bool bine_blocks_are_short(const bine_call_t *call)
{
    return bine_call_bytes(call) / (size_t) call->size
           < bine_efficient_bytes(bine_network_prices(call));
}

void bine_allreduce_scattered(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                              bine_butterfly_t *butterfly, bine_collect_t how)
{
    bine_view_t view = bine_view_even(range, team.size);
    bool packed = bine_should_pack(plan, range, butterfly);
    bine_mark_t mark = bine_mark(plan);
    bine_butterfly_allgather(plan, team, view, butterfly)->packed = packed;
    bine_reverse(plan, mark, how);
    bine_butterfly_allgather(plan, team, view, butterfly)->packed = packed;
}

void bine_allreduce_in_order(bine_plan_t *plan, bine_team_t team, bine_range_t range)
{
    bine_allreduce_scattered(plan, team, range,
                             bine_butterfly_create_relabelled(plan, BINE_RULE_XOR, team.size),
                             BINE_COLLECT_IN_ORDER);
}

void bine_allreduce_round_ring(bine_plan_t *plan, bine_team_t team, bine_range_t range)
{
    bine_view_t view = bine_view_even(range, team.size);
    bine_mark_t mark = bine_mark(plan);
    bine_ring_allgather_downwards(plan, team, view);
    bine_reverse(plan, mark, BINE_COLLECT_REDUCING);
    bine_ring_allgather(plan, team, view);
}
