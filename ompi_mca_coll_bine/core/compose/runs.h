/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Scan and exscan through a hierarchy. Rank order allows a cluster to work by itself only on a run
 * of consecutive ranks. The last ranks of the runs then find what comes before each, and hand that
 * to their runs. On nodes of 3, 2 and 3 ranks:
 *
 *   inside runs        0   0-1  0-2  |  3    3-4  |  5    5-6  5-7
 *   among last ranks            none |       0-2  |            0-4
 *   result             0   0-1  0-2  |  0-3  0-4  |  0-5  0-6  0-7
 *
 * The last ranks do their own exscan in the same way, one level further out.
 */

#ifndef BINE_CORE_COMPOSE_RUNS_H
#define BINE_CORE_COMPOSE_RUNS_H

#include "core/patterns/prefix.h"

/* The call's scan or exscan on all ranks, as one team. */
void bine_scan_flat(bine_plan_t *plan, int radix);

/* The call's scan or exscan, by the runs of any level that has them. It needs a topology. */
void bine_scan_in_runs(bine_plan_t *plan);

#endif
