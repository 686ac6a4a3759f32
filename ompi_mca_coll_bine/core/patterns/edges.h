/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Every block of a collective with edges goes straight to its target, as a message of its own, in
 * one round. An empty block sends nothing. Each rank starts with itself, so that no rank gets all
 * the first messages. In an alltoallv on 6 ranks:
 *
 *   rank 1 sends to        1  2  3  4  5  0
 *   rank 1 receives from   1  0  5  4  3  2
 */

#ifndef BINE_CORE_PATTERNS_EDGES_H
#define BINE_CORE_PATTERNS_EDGES_H

#include "core/plan/plan.h"

/* `is_left_out` marks the blocks to skip, or is NULL. It must live as long as the plan. */
void bine_send_edges(bine_plan_t *plan, const bool *is_left_out);

#endif
