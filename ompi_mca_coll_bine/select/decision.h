/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Chooses the algorithm for a call, from values that all ranks share. */

#ifndef BINE_SELECT_DECISION_H
#define BINE_SELECT_DECISION_H

#include "select/constraints.h"

typedef struct bine_decision_t {
    const bine_algorithm_t *algorithm; /* NULL hands the call to the module underneath */
    const char *why;
    /* If the forced algorithm cannot serve the call: that algorithm, and what rules it out. */
    const bine_algorithm_t *refused;
    const bine_constraint_t *broken;
} bine_decision_t;

/* `forced` is BINE_AUTO, BINE_FALLBACK or the number of one of the collective's algorithms. */
bine_decision_t bine_decide(const bine_call_t *call, int forced);

#endif
