/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/rule.h"

#include "tools/bench/allocation.h"
#include "tools/bench/sizes.h"

#include <stdio.h>

/* The constraints that another call or job with the same ranks and nodes may still break. */
#define UNMEASURED_CONSTRAINTS                                                                     \
    (BINE_NEEDS_GRID | BINE_NEEDS_ROOM_FOR_ALL | BINE_NEEDS_SHARED_MEMORY)

bool bench_rule_has_bytes(bine_collective_t collective)
{
    return BINE_BARRIER != collective && !bine_collective_has_edges(collective);
}

bench_rule_t bench_rule(bine_collective_t collective, const bench_variant_t *variant,
                        const bench_candidate_t *winner, size_t least_bytes, size_t most_bytes)
{
    char bytes[64] = "";
    char segment[48] = "";
    char radix[24] = "";
    if (bench_rule_has_bytes(collective)) {
        snprintf(bytes, sizeof(bytes), ":bytes=%s-%s", bench_size_text(least_bytes).text,
                 bench_size_text(most_bytes).text);
    }
    if (0 != winner->segment_bytes) {
        snprintf(segment, sizeof(segment), ":segment=%s",
                 bench_size_text(winner->segment_bytes).text);
    }
    if (0 != winner->radix) {
        snprintf(radix, sizeof(radix), ":radix=%d", winner->radix);
    }
    const char *op = !bine_collective_reduces(collective)  ? ""
                     : BENCH_NONCOMMUTATIVE == variant->op ? ":op=noncommutative"
                                                           : ":op=commutative";
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(collective, winner->number);
    bool is_optional = NULL != algorithm && 0 != (algorithm->constraints & UNMEASURED_CONSTRAINTS);
    bench_rule_t rule;
    snprintf(rule.text, sizeof(rule.text), "%s:ranks=%d:nodes=%d%s%s%s%s%s", winner->name,
             bench_team_size(variant->teams), bench_allocation_team_nodes(variant->teams, 0), bytes,
             op, segment, radix, is_optional ? ":optional" : "");
    return rule;
}
