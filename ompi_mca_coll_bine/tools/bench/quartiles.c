/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/quartiles.h"

#include <stdlib.h>

static int compare_values(const void *a, const void *b)
{
    double left = *(const double *) a;
    double right = *(const double *) b;
    return (left > right) - (left < right);
}

static double interpolate(const double *sorted, size_t count, double fraction)
{
    double position = fraction * (double) (count - 1);
    size_t below = (size_t) position;
    size_t above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (position - (double) below) * (sorted[above] - sorted[below]);
}

bench_quartiles_t bench_quartiles(double *values, size_t count)
{
    qsort(values, count, sizeof(*values), compare_values);
    return (bench_quartiles_t){interpolate(values, count, 0.25), interpolate(values, count, 0.5),
                               interpolate(values, count, 0.75)};
}
