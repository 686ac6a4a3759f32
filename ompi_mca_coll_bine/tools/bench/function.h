/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* An MPI function that is timed: a collective in one of its forms. */

#ifndef BINE_BENCH_FUNCTION_H
#define BINE_BENCH_FUNCTION_H

#include "core/plan/collective.h"

#define BENCH_FUNCTION_COUNT (BINE_COLLECTIVE_COUNT * BINE_FORM_COUNT)

typedef struct bench_function_t {
    bine_collective_t collective;
    bine_form_t form;
} bench_function_t;

static inline const char *bench_function_name(bench_function_t function)
{
    return bine_form_name(function.collective, function.form);
}

static inline bool bench_function_equals(bench_function_t a, bench_function_t b)
{
    return a.collective == b.collective && a.form == b.form;
}

#endif
