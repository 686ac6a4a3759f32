/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/values.h"

#include "tools/bench/datatype.h"

#include <string.h>

#define INTEGER_STEP 0x9e3779b1U
/* These keep a sum of doubles exact: 4 GiB of them on 8,192 ranks, or fewer on more. */
#define DOUBLE_WEIGHT_BITS 12
#define SALT_MASK 0xfffffU

/* With --rewrite, writing and checking are timed. As scalar loops they would drown the call. */
#define VECTOR_BYTES 16
typedef uint32_t integers_t __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles_t __attribute__((vector_size(VECTOR_BYTES)));

/* A rank's weight is odd, so that no product is 0, and scrambled, so that errors do not cancel. */
static uint64_t weight_of(bench_datatype_t datatype, int rank)
{
    uint32_t mixed = ((uint32_t) rank + 1) * 0x85ebca6bU;
    mixed = (mixed ^ mixed >> 15) * 0xc2b2ae35U;
    return (BENCH_UINT32 == datatype ? mixed : mixed >> (32 - DOUBLE_WEIGHT_BITS)) | 1;
}

bench_values_t bench_values_create(const bench_variant_t *variant, int ranks, int reduced_ranks)
{
    bench_values_t values = {variant->datatype, variant->op, ranks, reduced_ranks, 0, 0};
    for (int rank = 0; rank < reduced_ranks; ++rank) {
        values.reduced_weight += weight_of(values.datatype, rank);
    }
    return values;
}

static uint64_t position_of(const bench_values_t *values, size_t element)
{
    const bench_layout_t *layout = &bench_layouts[values->datatype];
    return element * layout->runs * layout->run_values + (values->salt & SALT_MASK) + 1;
}

/*
 * Only the last rank's input has the mark (see datatype.h), so a sum in the wrong order lacks it.
 */
static bench_series_t summand(const bench_values_t *values, uint64_t weight, bool is_last,
                              size_t element)
{
    bool is_integer = BENCH_UINT32 == values->datatype;
    bool is_ordered = BENCH_NONCOMMUTATIVE == values->op;
    bool is_marked = is_ordered && is_last;
    uint64_t step = is_integer  ? weight * INTEGER_STEP * (is_ordered ? 2 : 1)
                    : is_marked ? -weight
                                : weight;
    return (bench_series_t){position_of(values, element) * step + (is_integer && is_marked), step,
                            (int) weight};
}

/* The greatest values move to another rank with every salt. */
static int height_of(const bench_values_t *values, int rank)
{
    return (int) (((uint32_t) rank + (values->salt & SALT_MASK)) % (uint32_t) values->ranks);
}

static bool takes_maximum(const bench_values_t *values)
{
    return BENCH_MAX == values->op || BENCH_MAXLOC == values->op;
}

bench_series_t bench_values_input(const bench_values_t *values, int rank, size_t element)
{
    if (takes_maximum(values)) {
        uint64_t first = position_of(values, element) + (uint64_t) height_of(values, rank);
        return (bench_series_t){first, 1, rank};
    }
    return summand(values, weight_of(values->datatype, rank), rank + 1 == values->ranks, element);
}

bench_series_t bench_values_reduced(const bench_values_t *values, size_t element)
{
    if (takes_maximum(values)) {
        int highest = values->ranks - 1 - height_of(values, 0);
        return bench_values_input(
            values, highest < values->reduced_ranks ? highest : values->reduced_ranks - 1, element);
    }
    return summand(values, values->reduced_weight, values->reduced_ranks == values->ranks, element);
}

/* These three write the series, or else say whether it is there. `writes` folds away. */
static inline __attribute__((always_inline)) bool
visit_integers(uint32_t *at, size_t length, uint32_t first, uint32_t step, bool writes)
{
    integers_t expected = first + (integers_t){0, 1, 2, 3} * step;
    integers_t differences = {0};
    size_t i = 0;
#pragma GCC unroll 4
    for (; i < length - length % 4; i += 4, expected += 4 * step) {
        integers_t found = expected;
        memcpy(writes ? (void *) (at + i) : &found, writes ? (void *) &found : at + i,
               VECTOR_BYTES);
        differences |= found ^ expected;
    }
    uint32_t difference = differences[0] | differences[1] | differences[2] | differences[3];
    for (; i < length; ++i) {
        if (writes) {
            at[i] = first + (uint32_t) i * step;
        }
        difference |= at[i] ^ (first + (uint32_t) i * step);
    }
    return 0 == difference;
}

static inline __attribute__((always_inline)) bool
visit_doubles(double *at, size_t length, double first, double step, bool writes)
{
    /* Four sums side by side, as each has to wait for its last addition. */
    doubles_t start = first + (doubles_t){0, 1} * step;
    integers_t differences = {0};
    size_t i = 0;
    for (; i < length - length % 8; i += 8, start += 8 * step) {
#pragma GCC unroll 4
        for (size_t pair = 0; pair < 8; pair += 2) {
            doubles_t expected = start + (double) pair * step;
            doubles_t found = expected;
            memcpy(writes ? (void *) (at + i + pair) : &found,
                   writes ? (void *) &found : at + i + pair, VECTOR_BYTES);
            differences |= (integers_t) found ^ (integers_t) expected;
        }
    }
    bool holds = 0 == (differences[0] | differences[1] | differences[2] | differences[3]);
    for (; i < length; ++i) {
        if (writes) {
            at[i] = first + (double) i * step;
        }
        holds &= at[i] == first + (double) i * step;
    }
    return holds;
}

static inline __attribute__((always_inline)) bool
visit(bench_series_t series, bench_datatype_t datatype, char *elements, size_t count, bool writes)
{
    if (BENCH_UINT32 == datatype) {
        return visit_integers((uint32_t *) elements, count, (uint32_t) series.first,
                              (uint32_t) series.step, writes);
    }
    double next = (double) (int64_t) series.first;
    double step = (double) (int64_t) series.step;
    if (BENCH_DOUBLE == datatype) {
        return visit_doubles((double *) elements, count, next, step, writes);
    }
    const bench_layout_t layout = bench_layouts[datatype];
    bool holds = true;
    for (size_t i = 0; i < count; ++i, elements += layout.extent) {
        double *value = (double *) (elements + layout.value_offset);
        int *tag = (int *) (elements + layout.tag_offset);
        if (1 != layout.run_values) {
            for (size_t run = 0; run < layout.runs; ++run) {
                holds &= visit_doubles(value, layout.run_values, next, step, writes);
                value += layout.run_stride / sizeof(double);
                next += (double) layout.run_values * step;
            }
            continue;
        }
        if (writes) {
            *value = next;
        }
        if (writes && layout.has_tag) {
            *tag = series.tag;
        }
        holds &= *value == next && (!layout.has_tag || *tag == series.tag);
        next += step;
    }
    return holds;
}

void bench_series_write(bench_series_t series, bench_datatype_t datatype, char *elements,
                        size_t count)
{
    visit(series, datatype, elements, count, true);
}

bool bench_series_is_in(bench_series_t series, bench_datatype_t datatype, const char *elements,
                        size_t count)
{
    return visit(series, datatype, (char *) elements, count, false);
}
