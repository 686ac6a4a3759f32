/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/counters.h"

#include "engine/run/counters.h"

#include <stdio.h>
#include <string.h>

typedef struct reading_t {
    bine_total_t total;
    unsigned long long *sums;
} reading_t;

bine_total_t bine_total_at(int index)
{
    bine_total_t total = {.collective = (bine_collective_t) (index / 2 / BINE_FORM_COUNT),
                          .form = (bine_form_t) (index / 2 % BINE_FORM_COUNT),
                          .counts_bytes = 1 == index % 2,
                          .length = BINE_FALLBACK + 1};
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(total.collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(total.collective, algorithm)) {
        total.length = algorithm->number + 1;
    }
    snprintf(total.name, sizeof(total.name), "%s_%s", bine_form_name(total.collective, total.form),
             total.counts_bytes ? "bytes" : "calls");
    return total;
}

static void add_counter(const bine_counter_t *counter, void *context)
{
    const reading_t *reading = context;
    const bine_algorithm_t *algorithm = counter->decision.algorithm;
    if (counter->collective == reading->total.collective && counter->form == reading->total.form) {
        reading->sums[NULL == algorithm ? BINE_FALLBACK : algorithm->number] +=
            (unsigned long long) (reading->total.counts_bytes ? counter->bytes : counter->calls);
    }
}

void bine_total_read(int index, unsigned long long *sums)
{
    reading_t reading = {bine_total_at(index), sums};
    memset(sums, 0, (size_t) reading.total.length * sizeof(*sums));
    bine_counters_visit(add_counter, &reading);
}
