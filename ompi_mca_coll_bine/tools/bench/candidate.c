/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/candidate.h"

#include "core/select/parse.h"
#include "tools/bench/job.h"
#include "tools/bench/sizes.h"

#include <stdio.h>

const bench_candidate_t bench_auto = {.number = BINE_AUTO, .name = "auto"};

bool bench_candidate_find(bine_collective_t collective, const char *name,
                          bench_candidate_t *candidate)
{
    int number;
    if (!bine_parse_algorithm(name, collective, &number)) {
        return false;
    }
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(collective, number);
    const char *other = BINE_AUTO == number ? bench_auto.name : "fallback";
    *candidate =
        (bench_candidate_t){.number = number, .name = NULL == algorithm ? other : algorithm->name};
    return true;
}

bool bench_candidate_equals(const bench_candidate_t *a, const bench_candidate_t *b)
{
    return a->number == b->number && a->segment_bytes == b->segment_bytes && a->radix == b->radix;
}

bench_label_t bench_candidate_label(const bench_candidate_t *candidate)
{
    char segment[32] = "";
    char radix[16] = "";
    if (0 != candidate->segment_bytes) {
        snprintf(segment, sizeof(segment), "/%s", bench_size_text(candidate->segment_bytes).text);
    }
    if (0 != candidate->radix) {
        snprintf(radix, sizeof(radix), "/r%d", candidate->radix);
    }
    bench_label_t label;
    snprintf(label.text, sizeof(label.text), "%s%s%s", candidate->name, segment, radix);
    return label;
}

void bench_field_add(bench_field_t *field, bench_candidate_t candidate)
{
    for (size_t i = 0; i < field->count; ++i) {
        if (bench_candidate_equals(&field->members[i], &candidate)) {
            return;
        }
    }
    field->members = bench_resize(field->members, field->count + 1, sizeof(candidate));
    field->members[field->count++] = candidate;
}
