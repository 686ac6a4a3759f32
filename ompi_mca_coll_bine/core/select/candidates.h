/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Candidates are the ways to serve a call that the tuner times. The first is always the default.
 * The others are what the model would choose on other networks, the algorithm with the fewest
 * messages, and the classic one for that length.
 */

#ifndef BINE_CORE_SELECT_CANDIDATES_H
#define BINE_CORE_SELECT_CANDIDATES_H

#include "core/select/decision.h"

#define BINE_MOST_CANDIDATES 8

/* All zeros is the default. */
typedef struct bine_candidate_t {
    int algorithm; /* BINE_AUTO, or an algorithm's number */
    int radix;
    bine_bound_t bound;
    size_t segment_bytes;
} bine_candidate_t;

static inline bool bine_candidates_equal(const bine_candidate_t *a, const bine_candidate_t *b)
{
    return a->algorithm == b->algorithm && a->radix == b->radix && a->bound == b->bound
           && a->segment_bytes == b->segment_bytes;
}

static inline bool bine_candidate_is_default(const bine_candidate_t *candidate)
{
    return bine_candidates_equal(candidate, &(bine_candidate_t){0});
}

/* Whether a call has other candidates than the default. */
bool bine_has_candidates(const bine_call_t *call);

/* Both fill `list`, and return its length. The second keeps a reduction's order of operations. */
int bine_algorithm_candidates(const bine_call_t *call, bine_candidate_t *list);
int bine_segment_candidates(const bine_call_t *call, bine_candidate_t base, bine_candidate_t *list);

bine_decision_t bine_candidate_decide(const bine_call_t *call, const bine_candidate_t *candidate);

#endif
