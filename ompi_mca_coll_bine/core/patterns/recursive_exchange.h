/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Allreduce by recursive exchange: in each step, up to `radix` members swap their whole ranges and
 * all reduce them alike. log_radix p steps of (radix - 1)n bytes, in rank order. On 6 members,
 * with radix 3:
 *
 *   step 0   {0 1 2} {3 4 5}     each has a = 0 + (1 + 2), or b = 3 + (4 + 5)
 *   step 1   {0 3} {1 4} {2 5}   each has a + b
 *
 * Limitations: it runs only on sizes that bine_recursive_exchange_size() returns, and needs scratch
 * for `radix` copies of the range.
 */

#ifndef BINE_CORE_PATTERNS_RECURSIVE_EXCHANGE_H
#define BINE_CORE_PATTERNS_RECURSIVE_EXCHANGE_H

#include "core/plan/plan.h"

/* The most members, up to `size`, that it can run on. Always more than half. */
int bine_recursive_exchange_size(int size, int radix);

void bine_recursive_exchange(bine_plan_t *plan, bine_team_t team, bine_range_t range, int radix);

#endif
