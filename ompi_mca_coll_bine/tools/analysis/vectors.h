/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Every rank's vector, holding symbols instead of data, and what a round does to them. */

#ifndef BINE_ANALYSIS_VECTORS_H
#define BINE_ANALYSIS_VECTORS_H

#include "tools/analysis/expression.h"
#include "tools/analysis/schedule.h"

/* The most units of all ranks together, temporary ranges included: 1 GiB of symbols. */
#define BINE_MAX_SYMBOLS ((size_t) 1 << 27)

/* What a unit holds: the expression, applied to the input of its ranks at one position. */
typedef struct bine_symbol_t {
    bine_expression_t expression;
    uint32_t position;
} bine_symbol_t;

typedef struct bine_vectors_t {
    bine_expressions_t expressions;
    bine_symbol_t *symbols;
    size_t stride; /* from one rank's vector to the next */

    bine_symbol_t *payloads; /* what the round's messages carry, one after the other */
    size_t payload_capacity;
    size_t *payload_starts; /* by transfer of the receiver at hand */
    size_t start_capacity;
} bine_vectors_t;

static inline bine_symbol_t *bine_vector_of(const bine_vectors_t *vectors, int rank)
{
    return vectors->symbols + (size_t) rank * vectors->stride;
}

/* Gives each rank its input; all else is undefined. Free the vectors even if this fails. */
bool bine_vectors_start(bine_vectors_t *vectors, const bine_schedule_t *schedule,
                        bine_fault_t *fault);
void bine_vectors_free(bine_vectors_t *vectors);

/* Runs the round that the schedule has loaded. */
bool bine_vectors_run(bine_vectors_t *vectors, const bine_schedule_t *schedule,
                      bine_fault_t *fault);

#endif
