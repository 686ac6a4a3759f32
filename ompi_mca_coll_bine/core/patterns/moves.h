/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One round of transfers that are simply listed, for exchanges that follow no pattern. */

#ifndef BINE_CORE_PATTERNS_MOVES_H
#define BINE_CORE_PATTERNS_MOVES_H

#include "core/plan/plan.h"

typedef struct bine_moves_t bine_moves_t;

/* Adds a round of up to `capacity` moves. If packed, successive ones to a peer share a message. */
bine_moves_t *bine_moves_create(bine_plan_t *plan, size_t capacity, bool packed);

void bine_moves_send(bine_moves_t *moves, int rank, bine_range_t range);
void bine_moves_receive(bine_moves_t *moves, int rank, bine_range_t range);

/* A local copy, which counts as two moves. */
void bine_moves_copy(bine_moves_t *moves, bine_range_t from, bine_range_t to);

#endif
