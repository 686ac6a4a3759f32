/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Splits the time in collectives into waiting for late ranks, and moving data. It compares only
 * how long calls took, so the ranks' clocks need not agree, and it adds no message to any call.
 *
 * In a call that synchronises p ranks, the last to arrive waits for nobody. So of all ranks' calls
 * in a row, the fastest one in p shows how long the data take, and all time beyond that is waiting.
 */

#ifndef BINE_DIAGNOSIS_PROFILE_WAITING_H
#define BINE_DIAGNOSIS_PROFILE_WAITING_H

#include "diagnosis/profile/profile.h"

typedef enum bine_cause_t {
    BINE_IMBALANCE,
    BINE_SHORT_CALLS,
    BINE_BANDWIDTH,
    BINE_CAUSE_COUNT
} bine_cause_t;

/* Fills in `waiting_seconds` of all rows and ranks, and the ranks' `late_seconds`. */
void bine_profile_find_waiting(bine_profile_t *profile);

/* The rank that is behind most of a row's waiting, or NULL if there is none. */
const bine_profile_rank_t *bine_profile_late_rank(const bine_profile_t *profile,
                                                  const bine_profile_row_t *row);

/* What bounds the moving of a row's data, and what takes most of its time. */
bine_cause_t bine_profile_bound(const bine_profile_row_t *row);
bine_cause_t bine_profile_cause(const bine_profile_row_t *row);

const char *bine_cause_name(bine_cause_t cause);

#endif
