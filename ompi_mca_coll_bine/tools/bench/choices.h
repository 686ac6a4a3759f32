/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Which algorithms served some calls, by the component's MPI_T counters. */

#ifndef BINE_BENCH_CHOICES_H
#define BINE_BENCH_CHOICES_H

#include "tools/bench/candidate.h"
#include "tools/bench/function.h"

#include <mpi.h>

typedef struct bench_choices_t {
    bine_collective_t collective;
    MPI_T_pvar_session session;
    MPI_T_pvar_handle handle;
    int length; /* 0 without the counter */
    unsigned long long *now;
    unsigned long long *calls; /* by algorithm number */
} bench_choices_t;

bench_choices_t bench_choices_open(bench_function_t function);

/* Only the calls between these two count. */
void bench_choices_resume(bench_choices_t *choices);
void bench_choices_pause(bench_choices_t *choices);

/* Frees the choices, and returns the algorithms' names joined by +. */
bench_label_t bench_choices_close(bench_choices_t *choices);

#endif
