/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/sizes.h"

#include "core/select/parse.h"
#include "tools/bench/job.h"
#include "tools/bench/workload.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_PER_FACTOR 16

void bench_sizes_add(bench_sizes_t *sizes, size_t bytes)
{
    size_t index = 0;
    while (index < sizes->count && sizes->bytes[index] < bytes) {
        ++index;
    }
    if (index < sizes->count && sizes->bytes[index] == bytes) {
        return;
    }
    sizes->bytes = bench_resize(sizes->bytes, sizes->count + 1, sizeof(size_t));
    memmove(sizes->bytes + index + 1, sizes->bytes + index,
            (sizes->count - index) * sizeof(size_t));
    sizes->bytes[index] = bytes;
    ++sizes->count;
}

/* Reads the size before the next colon. The cursor ends up past that, or NULL if there is none. */
static bool take_size(char **cursor, size_t *bytes)
{
    return NULL == *cursor || bine_parse_bytes(strsep(cursor, ":"), bytes);
}

const char *bench_sizes_parse(bench_sizes_t *sizes, const char *text)
{
    char copy[128];
    char *cursor = copy;
    size_t first = 0;
    size_t factor = 2;
    int per_factor = 1;
    bool parsed = snprintf(copy, sizeof(copy), "%s", text) < (int) sizeof(copy);
    char *slash = strchr(copy, '/');
    if (NULL != slash) {
        *slash = '\0';
        parsed = parsed && NULL != strchr(copy, ':') && bine_parse_int(slash + 1, &per_factor);
    }
    parsed = parsed && take_size(&cursor, &first);
    size_t last = first;
    if (!parsed || !take_size(&cursor, &last) || !take_size(&cursor, &factor) || NULL != cursor) {
        return "expected a size such as 8, 64k or 1m, or a range such as 8:16m, 8:16m:8 or 8:16m/4";
    }
    if (first > BENCH_MAX_BYTES || last > BENCH_MAX_BYTES) {
        return "the largest size is 4g";
    }
    if (first > last || (0 == first && 0 != last)) {
        return "a range must rise, from 1 or more";
    }
    if (factor < 2) {
        return "the factor of a range must be 2 or more";
    }
    if (per_factor < 1 || per_factor > MOST_PER_FACTOR) {
        return "the number after / must be from 1 to 16";
    }
    for (bool goes_on = true; goes_on; first *= factor) {
        for (int i = 0; i < per_factor; ++i) {
            double bytes = round((double) first * pow((double) factor, (double) i / per_factor));
            if (bytes <= (double) last) {
                bench_sizes_add(sizes, (size_t) bytes);
            }
        }
        goes_on = 0 != first && first <= last / factor;
    }
    return NULL;
}

bench_size_text_t bench_size_text(size_t bytes)
{
    char suffix[2] = "";
    for (const char *next = "kmg"; '\0' != *next && 0 != bytes && 0 == bytes % 1024; ++next) {
        bytes /= 1024;
        suffix[0] = *next;
    }
    bench_size_text_t size;
    snprintf(size.text, sizeof(size.text), "%zu%s", bytes, suffix);
    return size;
}
