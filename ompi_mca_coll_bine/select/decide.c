/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "select/decide.h"

#include "compose/hierarchy.h"
#include "patterns/node.h"
#include "select/defaults.h"

static bine_decision_t decide_as_forced(const bine_call_t *call, int forced)
{
    if (BINE_FALLBACK == forced) {
        return (bine_decision_t){.why = "forced"};
    }
    const bine_algorithm_t *wanted = bine_algorithm_by_number(call->collective, forced);
    if (NULL == wanted) {
        return bine_default(call);
    }
    const bine_constraint_t *broken = bine_constraint_broken(wanted, call);
    if (NULL == broken) {
        return (bine_decision_t){.algorithm = wanted, .why = "forced"};
    }
    bine_decision_t decision = bine_default(call);
    decision.refused = wanted;
    decision.broken = broken;
    return decision;
}

static bool could_use_shared_memory(const bine_algorithm_t *algorithm, const bine_call_t *call)
{
    if (NULL == algorithm || 0 == (algorithm->tags & BINE_TAG_SHARED_MEMORY)) {
        return false;
    }
    return 0 == (algorithm->tags & BINE_TAG_HIERARCHICAL)
           || (bine_has_hierarchy(call) && call->topology->node_count < call->size
               && call->unit_bytes <= BINE_SHM_LONGEST_UNIT_BYTES);
}

/* Setting up shared memory costs as much as many calls, so `auto` waits where no bit would differ.
 */
static bine_decision_t put_off_shared_memory(const bine_call_t *call, bine_decision_t decision,
                                             int forced)
{
    bool is_hierarchical = 0 != (decision.algorithm->tags & BINE_TAG_HIERARCHICAL);
    bool bits_differ = is_hierarchical && bine_collective_reduces(call->collective)
                       && bine_call_bytes(call) > BINE_SHM_SHORT_BYTES;
    if (BINE_AUTO != forced || bits_differ) {
        decision.shared_memory = BINE_SHARED_MEMORY_NEEDED;
        return decision;
    }
    if (!is_hierarchical) {
        decision = bine_default_like_shm(call);
    }
    decision.shared_memory = BINE_SHARED_MEMORY_WANTED;
    return decision;
}

bine_decision_t bine_decide(const bine_call_t *call, int forced)
{
    bine_decision_t decision = decide_as_forced(call, forced);
    if (!could_use_shared_memory(decision.algorithm, call) || BINE_SHM_MISSING == call->shm_state) {
        return decision;
    }
    if (BINE_SHM_UNTRIED == call->shm_state) {
        return put_off_shared_memory(call, decision, forced);
    }
    decision.shared_memory = BINE_SHARED_MEMORY_USED;
    return decision;
}

bine_decision_t bine_decide_by_rules(const bine_call_t *call, const bine_rules_t *rules)
{
    const bine_user_rule_t *rule = bine_rules_match(rules, call);
    if (NULL == rule) {
        return bine_decide(call, BINE_AUTO);
    }
    bine_decision_t decision = bine_decide(call, rule->algorithm);
    decision.rule = (int) (rule - rules->rules) + 1;
    if (NULL != decision.refused) {
        return decision;
    }
    if (BINE_AUTO != rule->algorithm) {
        decision.why = "a rule names it";
        decision.radix = rule->radix;
    }
    if (0 != rule->segment_bytes) {
        decision.segment_bytes = rule->segment_bytes;
    }
    return decision;
}

bine_decision_t bine_step_aside(const bine_call_t *call, int forced,
                                const bine_constraint_t *broken)
{
    return (bine_decision_t){.why = broken->reason,
                             .refused = bine_algorithm_by_number(call->collective, forced),
                             .broken = broken};
}
