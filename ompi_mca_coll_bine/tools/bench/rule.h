/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The text of the rules that the tuner writes. */

#ifndef BINE_BENCH_RULE_H
#define BINE_BENCH_RULE_H

#include "core/select/rules.h"
#include "tools/bench/candidate.h"
#include "tools/bench/variant.h"

#include <mpi.h>

typedef struct bench_rule_t {
    char text[256];
} bench_rule_t;

/* Whether the collective's rules can tell calls apart by their size. */
bool bench_rule_has_bytes(bine_collective_t collective);

/* The rule for sizes from `least_bytes` to `most_bytes`, on communicators like the variant's. */
bench_rule_t bench_rule(bine_collective_t collective, const bench_variant_t *variant,
                        const bench_candidate_t *winner, size_t least_bytes, size_t most_bytes);

#endif
