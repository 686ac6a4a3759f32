/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "select/decision.h"

#include "compose/hierarchy.h"
#include "plan/arithmetic.h"

static bine_decision_t choose(const bine_call_t *call, const char *name, const char *why)
{
    return (bine_decision_t){.algorithm = bine_algorithm_by_name(call->collective, name),
                             .why = why};
}

static bine_decision_t hand_over(const char *why)
{
    return (bine_decision_t){.why = why};
}

static bine_decision_t decide_by_default(const bine_call_t *call)
{
    if (BINE_ALLTOALLV == call->collective) {
        return hand_over("bine has no algorithm for it");
    }
    if (!call->commutative) {
        return choose(call, "ordered", "the operation is non-commutative");
    }
    bool has_long_blocks = BINE_ALLTOALL == call->collective && call->count > 256;
    if (NULL != call->grid && call->grid->is_network && !has_long_blocks) {
        bool is_short = bine_call_bytes(call) < 16 * BINE_KIB;
        return choose(call, is_short ? "bine_cart" : "bine_cart_multiport",
                      "the network is a torus");
    }
    if (bine_has_hierarchy(call)) {
        return choose(call, "bine_hier", "there are nodes or groups to follow");
    }
    if (has_long_blocks) {
        return choose(call, "bine_hier", "long blocks are faster sent directly");
    }
    return choose(call, "bine", "the default");
}

bine_decision_t bine_decide(const bine_call_t *call, int forced)
{
    if (BINE_FALLBACK == forced) {
        return hand_over("forced");
    }
    const bine_algorithm_t *wanted = bine_algorithm_by_number(call->collective, forced);
    if (NULL == wanted) {
        return decide_by_default(call);
    }
    const bine_constraint_t *broken = bine_constraint_broken(wanted, call);
    if (NULL == broken) {
        return (bine_decision_t){.algorithm = wanted, .why = "forced"};
    }
    bine_decision_t decision = decide_by_default(call);
    decision.refused = wanted;
    decision.broken = broken;
    return decision;
}
