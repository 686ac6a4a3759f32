/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/fold.h"

#include "core/compose/timing.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/tree.h"
#include "core/plan/arithmetic.h"

#include <assert.h>

typedef struct bine_pairs_t {
    bine_roster_t roster;
    bine_team_t team;
    bine_fold_style_t style;
    int core_size;
} bine_pairs_t;

/* The first member of a core member's pair. For one past the last, it is the team's size. */
static int pair_start(const bine_pairs_t *pairs, int core_member)
{
    int surplus = pairs->team.size - pairs->core_size;
    return core_member
           + (BINE_FOLD_FIRST == pairs->style
                  ? bine_min(core_member, surplus)
                  : (int) ((long long) core_member * surplus / pairs->core_size));
}

static int core_rank(const bine_roster_t *roster, int core_member)
{
    const bine_pairs_t *pairs = (const bine_pairs_t *) roster;
    return bine_team_rank(&pairs->team, pair_start(pairs, core_member));
}

bine_fold_t bine_fold(bine_plan_t *plan, bine_team_t team, bine_fold_style_t style)
{
    return bine_fold_to(plan, team, style, 1 << bine_floor_log2(team.size));
}

bine_fold_t bine_fold_to(bine_plan_t *plan, bine_team_t team, bine_fold_style_t style,
                         int core_size)
{
    assert(core_size <= team.size && team.size <= 2 * core_size);
    bine_fold_t fold = {.core = team};
    if (team.size == core_size) {
        return fold;
    }
    bine_pairs_t *pairs = bine_plan_allocate(plan, 1, sizeof(*pairs));
    *pairs = (bine_pairs_t){{core_rank}, team, style, core_size};
    int pair = 0;
    for (int step = 1 << bine_floor_log2(core_size); step > 0; step /= 2) {
        pair += pair + step < core_size && pair_start(pairs, pair + step) <= team.me ? step : 0;
    }
    fold.pairs = pairs;
    fold.pair_first = pair_start(pairs, pair);
    fold.pair =
        bine_team_slice(&team, fold.pair_first, 1, pair_start(pairs, pair + 1) - fold.pair_first);
    fold.core = (bine_team_t){.size = core_size,
                              .me = 0 == fold.pair.me ? pair : BINE_NOBODY,
                              .stride = 1,
                              .roster = &pairs->roster};
    return fold;
}

bine_view_t bine_fold_blocks(bine_plan_t *plan, const bine_fold_t *fold, bine_view_t view)
{
    if (NULL == fold->pairs) {
        return view;
    }
    int *bounds = bine_plan_allocate(plan, (size_t) fold->core.size + 4, sizeof(int));
    for (int i = 0; i < 3; ++i) {
        bounds[i] = fold->pair_first + i;
    }
    view.bounds = bounds;
    bine_mark_t mark = bine_mark(plan);
    bine_tree_scatter(plan, fold->pair, view, 0, bine_tree_flat)->only_moves = true;
    bine_reverse(plan, mark, BINE_COLLECT_BLOCKS);
    for (int i = 0; i <= fold->core.size; ++i) {
        bounds[3 + i] = pair_start(fold->pairs, i);
    }
    view.bounds = bounds + 3;
    return view;
}

void bine_fold_out(bine_plan_t *plan, const bine_fold_t *fold, bine_range_t range)
{
    if (NULL != fold->pairs) {
        bine_tree_broadcast(plan, fold->pair, range, 0, bine_tree_flat);
    }
}

void bine_fold_in(bine_plan_t *plan, const bine_fold_t *fold, bine_range_t range)
{
    bine_mark_t mark = bine_mark(plan);
    bine_fold_out(plan, fold, range);
    bine_reverse(plan, mark, BINE_COLLECT_IN_ORDER);
}

void bine_fold_in_by_halves(bine_plan_t *plan, const bine_fold_t *fold, bine_range_t range)
{
    if (NULL == fold->pairs) {
        return;
    }
    bine_view_t halves = bine_view_even(range, 2);
    bine_mark_t mark = bine_mark(plan);
    bine_tree_scatter(plan, fold->pair, halves, 0, bine_tree_flat)->only_moves = true;
    bine_butterfly_allgather(plan, fold->pair, halves,
                             bine_butterfly_create(plan, BINE_RULE_XOR, fold->pair.size));
    bine_allow_rounds(plan, 1);
    bine_reverse(plan, mark, BINE_COLLECT_IN_ORDER);
}
