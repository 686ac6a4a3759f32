/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What serves a call, and why. */

#ifndef BINE_CORE_SELECT_DECISION_H
#define BINE_CORE_SELECT_DECISION_H

#include "core/select/constraints.h"

typedef struct bine_decision_t {
    const bine_algorithm_t *algorithm; /* NULL hands the call to the module underneath */
    const char *why;
    bool is_second_best; /* a better one is unavailable, so the report shows `why` */
    int rule;            /* the position of the rule that matched, from 1; otherwise 0 */
    /* These two apply unless the user has set them; 0 leaves them to the algorithm. */
    size_t segment_bytes;
    int radix;
    bine_bound_t bound;
    bool uses_shared_memory; /* for the messages inside a node, where there is any */
    /* If the forced algorithm cannot serve the call: that algorithm, and what rules it out. */
    const bine_algorithm_t *refused;
    const bine_constraint_t *broken;
} bine_decision_t;

static inline const char *bine_decision_name(const bine_decision_t *decision)
{
    return NULL == decision->algorithm ? "fallback" : decision->algorithm->name;
}

/* Gives a call the decision's segment size, radix and bound. */
static inline void bine_decision_apply(const bine_decision_t *decision, bine_call_t *call)
{
    call->segment_bytes = 0 != call->segment_bytes ? call->segment_bytes : decision->segment_bytes;
    call->radix = 0 != call->radix ? call->radix : decision->radix;
    call->bound = decision->bound;
}

#endif
