/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A race thins out a field of candidates in heats, by their times. `bine-bench --tune` and the
 * tuning during a run both judge by these rules.
 */

#ifndef BINE_CORE_SELECT_RACE_H
#define BINE_CORE_SELECT_RACE_H

#include <stdbool.h>

/* Times that differ by less than this fraction count as equal, however steady they are. */
#define BINE_LEAST_GAIN 0.03

/* `lag` is a time over the fastest one. The more heats there have been, the less is forgiven. */
static inline bool bine_race_drops(double lag, int heats)
{
    return lag > 1 + 0.6 / heats;
}

#endif
