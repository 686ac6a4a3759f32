/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Writes bine-bench's results as CSV. Within one format version, columns are only appended. */

#ifndef BINE_BENCH_CSV_H
#define BINE_BENCH_CSV_H

#include "tools/bench/race.h"

#include <stdio.h>

#define BENCH_CSV_FORMAT 1

void bench_csv_header(FILE *file);
void bench_csv_row(FILE *file, const bench_result_t *result, int ranks, int nodes);

const char *bench_csv_status(bench_status_t status);

/* Writes the median and the lower and upper quartiles, each after a comma; empty unless `known`. */
void bench_csv_quartiles(FILE *file, bool known, bench_quartiles_t quartiles);

#endif
