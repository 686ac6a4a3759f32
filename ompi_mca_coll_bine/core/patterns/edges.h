/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Every block of a collective with edges goes straight to its target, as a message of its own, in
 * one round. An empty block sends nothing. With a block for every rank, rank 1 of 4 sends to 1, 2,
 * 3 and 0, and receives from 1, 0, 3 and 2, so that no rank gets all first messages.
 */

#ifndef BINE_CORE_PATTERNS_EDGES_H
#define BINE_CORE_PATTERNS_EDGES_H

#include "core/plan/plan.h"

/* `is_left_out` is by block, or NULL. It must live as long as the plan. */
void bine_send_edges(bine_plan_t *plan, const bool *is_left_out);

#endif
