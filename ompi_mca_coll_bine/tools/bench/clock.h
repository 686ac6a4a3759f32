/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One clock for all ranks, so that a start on one can be compared with a finish on another. */

#ifndef BINE_BENCH_CLOCK_H
#define BINE_BENCH_CLOCK_H

/* Collective. Aligns all clocks with rank 0's. Does nothing once they prove to be one clock. */
void bench_clock_align(void);

/* In seconds. */
double bench_clock_now(void);

#endif
