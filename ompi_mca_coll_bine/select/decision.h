/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What serves a call, and why. */

#ifndef BINE_SELECT_DECISION_H
#define BINE_SELECT_DECISION_H

#include "select/constraints.h"

typedef enum bine_shared_memory_use_t {
    BINE_SHARED_MEMORY_UNUSED,
    BINE_SHARED_MEMORY_USED,
    /* The communicator has not tried to set it up. If it does, it must decide again. */
    BINE_SHARED_MEMORY_WANTED,
    BINE_SHARED_MEMORY_NEEDED
} bine_shared_memory_use_t;

typedef struct bine_decision_t {
    const bine_algorithm_t *algorithm; /* NULL hands the call to the module underneath */
    const char *why;
    int rule; /* the place of the rule that matched, from 1; otherwise 0 */
    /* For a call that brings none of its own; 0 leaves them to the algorithm. */
    size_t segment_bytes;
    int radix;
    bine_shared_memory_use_t shared_memory;
    /* If the forced algorithm cannot serve the call: that algorithm, and what rules it out. */
    const bine_algorithm_t *refused;
    const bine_constraint_t *broken;
} bine_decision_t;

/* Gives a call the decision's segment size and radix. */
static inline void bine_decision_apply(const bine_decision_t *decision, bine_call_t *call)
{
    call->segment_bytes = 0 != call->segment_bytes ? call->segment_bytes : decision->segment_bytes;
    call->radix = 0 != call->radix && BINE_SHARED_MEMORY_WANTED != decision->shared_memory
                      ? call->radix
                      : decision->radix;
}

#endif
