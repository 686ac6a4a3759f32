/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A race finds the fastest of several candidates by elimination. In each round of timing, called a
 * heat, the slow ones are dropped. `bine-bench --tune` and the run-time tuner share these rules.
 */

#ifndef BINE_CORE_SELECT_RACE_H
#define BINE_CORE_SELECT_RACE_H

#include <stdbool.h>

/* Times that differ by less than this fraction count as equal, however steady they are. */
#define BINE_LEAST_GAIN 0.03

/* `lag` is a candidate's time divided by the best. The margin shrinks with every heat. */
static inline bool bine_race_drops(double lag, int heats)
{
    return lag > 1 + 0.6 / heats;
}

#endif
