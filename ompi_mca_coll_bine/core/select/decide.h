/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Chooses the algorithm for a call, from values that all ranks share. */

#ifndef BINE_CORE_SELECT_DECIDE_H
#define BINE_CORE_SELECT_DECIDE_H

#include "core/algorithms/one_node.h"
#include "core/select/decision.h"
#include "core/select/rules.h"

/*
 * Takes the forced algorithm, else the first rule that matches, else the default. `forced` is
 * BINE_AUTO, BINE_FALLBACK or the number of one of the collective's algorithms.
 */
bine_decision_t bine_decide(const bine_call_t *call, int forced, const bine_rules_t *rules);

/*
 * Whether a call's decision can be reused at other lengths for which this also holds. Its plan then
 * moves whole blocks, or is made only after a survey.
 */
static inline __attribute__((always_inline)) bool
bine_is_same_at_any_length(const bine_call_t *call, bool in_place, int forced,
                           const bine_rules_t *rules)
{
    bool is_plain = BINE_AUTO == forced ? 0 == rules->count
                                        : BINE_FALLBACK == forced || BINE_USE_SHM == forced
                                              || BINE_USE_ONE_NODE == forced;
    if (bine_collective_has_edges(call->collective)) {
        return (is_plain || BINE_USE_DIRECT == forced || BINE_USE_BINE_HIER == forced) && !in_place
               && bine_one_node_is_whole(call);
    }
    return is_plain && call->commutative && !bine_call_spans_nodes(call)
           && (NULL == call->grid || !call->grid->is_network) && bine_one_node_is_whole(call)
           && !(in_place && bine_collective_is_personalised(call->collective));
}

/* The decision to fall back, for a call that none of bine's algorithms can serve. */
bine_decision_t bine_step_aside(const bine_call_t *call, int forced,
                                const bine_constraint_t *broken);

#endif
