/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/decide.h"

#include "core/select/defaults.h"

/* An algorithm that cannot serve the call gives way to the default. */
static bine_decision_t by_number(const bine_call_t *call, int number, const char *why)
{
    if (BINE_FALLBACK == number) {
        return (bine_decision_t){.why = why};
    }
    const bine_algorithm_t *wanted = bine_algorithm_by_number(call->collective, number);
    if (NULL == wanted) {
        return bine_default(call);
    }
    const bine_constraint_t *broken = bine_constraint_broken(wanted, call);
    if (NULL == broken) {
        bool uses_shared_memory = 0 != (wanted->tags & BINE_TAG_SHARED_MEMORY);
        return (bine_decision_t){
            .algorithm = wanted, .why = why, .uses_shared_memory = uses_shared_memory};
    }
    bine_decision_t decision = bine_default(call);
    decision.refused = wanted;
    decision.broken = broken;
    return decision;
}

static bine_decision_t by_rule(const bine_call_t *call, const bine_user_rule_t *rule, int position)
{
    bine_call_t bounded = *call;
    bounded.bound = rule->bound;
    bine_decision_t decision = by_number(&bounded, rule->algorithm, "a rule names it");
    decision.bound = rule->bound;
    decision.uses_shared_memory |= rule->shares_memory;
    decision.rule = position;
    if (NULL == decision.refused && BINE_AUTO != rule->algorithm) {
        decision.radix = rule->radix;
    }
    if (NULL == decision.refused && 0 != rule->segment_bytes) {
        decision.segment_bytes = rule->segment_bytes;
    }
    return decision;
}

bine_decision_t bine_decide(const bine_call_t *call, int forced, const bine_rules_t *rules)
{
    if (BINE_AUTO != forced) {
        return by_number(call, forced, "forced");
    }
    const bine_user_rule_t *rule = bine_rules_match(rules, call);
    if (NULL != rule) {
        return by_rule(call, rule, (int) (rule - rules->rules) + 1);
    }
    return bine_default(call);
}

bine_decision_t bine_step_aside(const bine_call_t *call, int forced,
                                const bine_constraint_t *broken)
{
    return (bine_decision_t){.why = broken->reason,
                             .refused = bine_algorithm_by_number(call->collective, forced),
                             .broken = broken};
}
