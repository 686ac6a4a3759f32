/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/candidate.h"

#include "select/constraints.h"

#include <strings.h>

bool bench_candidate_find(bine_collective_t collective, const char *name,
                          bench_candidate_t *candidate)
{
    const bine_algorithm_t *algorithm = bine_algorithm_by_name(collective, name);
    if (NULL != algorithm) {
        *candidate = (bench_candidate_t){algorithm->number, algorithm->name, 0};
    } else if (0 == strcasecmp(name, "auto")) {
        *candidate = (bench_candidate_t){BINE_AUTO, "auto", 0};
    } else if (0 == strcasecmp(name, "fallback")) {
        *candidate = (bench_candidate_t){BINE_FALLBACK, "fallback", 0};
    } else {
        return false;
    }
    return true;
}

const char *bench_candidate_obstacle(const bench_candidate_t *candidate, const bine_call_t *call)
{
    const bine_algorithm_t *algorithm =
        bine_algorithm_by_number(call->collective, candidate->number);
    if (NULL == algorithm) {
        return NULL;
    }
    bine_call_t segmented = *call;
    segmented.segment_bytes = candidate->segment_bytes;
    const bine_constraint_t *broken = bine_constraint_broken(algorithm, &segmented);
    return NULL == broken ? NULL : broken->reason;
}
