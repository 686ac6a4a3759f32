/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Coordinates the job's ranks by point-to-point messages, never by the collectives under test. */

#ifndef BINE_BENCH_JOB_H
#define BINE_BENCH_JOB_H

#include <stdbool.h>
#include <stddef.h>

#define BENCH_NAME_BYTES 320

enum {
    BENCH_TAG_MAX = 1,
    BENCH_TAG_NODES,
    BENCH_TAG_CLOCK,
    BENCH_TAG_SHARE,
};

int bench_rank(void);
int bench_ranks(void);

/* Every rank must call these five, and gets the same answer. */
void bench_barrier(void);
void bench_max_of_pair(double pair[2]);
bool bench_any(bool condition);
void bench_share(void *data, size_t bytes); /* broadcasts rank 0's data */
/* For each rank, a number below bench_ranks() that equal names share. The caller frees them. */
int *bench_number_names(const char own_name[BENCH_NAME_BYTES]);

/* Prints on rank 0 only. Returns false, for the caller to pass on. */
bool bench_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void bench_out_of_memory(void);

/* realloc() for the benchmark's own small arrays. Aborts the job if memory runs out. */
void *bench_resize(void *array, size_t count, size_t item_bytes);

#endif
