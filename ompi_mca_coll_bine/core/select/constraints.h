/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Whether an algorithm can serve a call. */

#ifndef BINE_CORE_SELECT_CONSTRAINTS_H
#define BINE_CORE_SELECT_CONSTRAINTS_H

#include "core/algorithms/registry.h"

typedef struct bine_constraint_t {
    unsigned flag;      /* a BINE_NEEDS_ bit */
    const char *name;   /* for lists, such as "power_of_two" */
    const char *reason; /* for messages, such as "the operation is non-commutative" */
    bool (*holds)(const bine_call_t *call);
} bine_constraint_t;

extern const bine_constraint_t bine_constraints[];
extern const int bine_constraint_count;

/* The first constraint of the algorithm that the call breaks, or NULL. Equal on all ranks. */
const bine_constraint_t *bine_constraint_broken(const bine_algorithm_t *algorithm,
                                                const bine_call_t *call);

#endif
