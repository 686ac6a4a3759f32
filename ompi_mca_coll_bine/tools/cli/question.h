/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What `bine traffic` is asked, whichever layouts it is asked about. */

#ifndef BINE_TOOLS_CLI_QUESTION_H
#define BINE_TOOLS_CLI_QUESTION_H

#include "tools/analysis/traffic.h"
#include "tools/cli/layout.h"

typedef struct bine_question_t {
    bine_collective_t collective;
    const bine_algorithm_t *algorithm; /* or NULL for all; may be bine_auto */
    const bine_algorithm_t *baseline;  /* or NULL */
    size_t bytes;
    int root;
    int radix;
    bool as_csv;
} bine_question_t;

/* The algorithms in question: the first after NULL, and NULL after the last. */
static inline const bine_algorithm_t *bine_question_next(const bine_question_t *question,
                                                         const bine_algorithm_t *previous)
{
    if (NULL == question->algorithm) {
        return bine_algorithm_next(question->collective, previous);
    }
    return NULL == previous ? question->algorithm : NULL;
}

static inline bine_call_t bine_question_call(const bine_question_t *question,
                                             const bine_job_layout_t *layout)
{
    bine_call_t call =
        bine_traffic_call(question->collective, layout->size, question->root, question->bytes);
    call.radix = question->radix;
    call.topology = layout->network.topology;
    call.grid = layout->network.has_grid ? &layout->network.grid : NULL;
    return call;
}

#endif
