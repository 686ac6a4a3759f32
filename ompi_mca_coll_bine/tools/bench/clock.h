/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One clock for all ranks, so that a start on one can be compared with a finish on another. */

#ifndef BINE_BENCH_CLOCK_H
#define BINE_BENCH_CLOCK_H

/* Sets every rank's clock by rank 0's. Collective; free once the clocks prove to be the same. */
void bench_clock_align(void);

/* In seconds. */
double bench_clock_now(void);

#endif
