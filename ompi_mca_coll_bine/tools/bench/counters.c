/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/counters.h"

#include "tools/bench/job.h"

#include <errno.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct counter_t {
    const char *path;
    unsigned long long value;
} counter_t;

static counter_t *counters;
static size_t counter_count;

static bool refresh(counter_t *counter)
{
    char text[32] = "";
    FILE *file = fopen(counter->path, "r");
    if (NULL == file) {
        return bench_complain("cannot read the counter %s: %s", counter->path, strerror(errno));
    }
    bool has_line = NULL != fgets(text, sizeof(text), file);
    fclose(file);
    char *end = NULL;
    counter->value = strtoull(text, &end, 10);
    return (has_line && end != text)
           || bench_complain("the counter %s holds no number", counter->path);
}

bool bench_counters_open(char *const *paths, size_t count)
{
    bool readable = true;
    counters = bench_resize(NULL, count, sizeof(*counters));
    counter_count = count;
    for (size_t i = 0; i < count && readable && 0 == bench_rank(); ++i) {
        counters[i].path = paths[i];
        readable = refresh(&counters[i]);
    }
    return !bench_any(!readable);
}

void bench_counters_close(void)
{
    free(counters);
    counters = NULL;
    counter_count = 0;
}

bool bench_counters_in_use(void)
{
    return counter_count > 0;
}

bench_growth_t bench_counters_advance(void)
{
    bench_growth_t growth = {0, 0};
    for (size_t i = 0; i < counter_count && 0 == bench_rank(); ++i) {
        unsigned long long before = counters[i].value;
        if (!refresh(&counters[i])) {
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        double grown = (double) (counters[i].value - before);
        growth.sum += grown;
        growth.max = fmax(growth.max, grown);
    }
    return growth;
}
