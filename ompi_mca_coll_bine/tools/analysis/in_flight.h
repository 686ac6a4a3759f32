/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Checks the rules of core/plan/step.h on which transfers of one step may share units. */

#ifndef BINE_ANALYSIS_IN_FLIGHT_H
#define BINE_ANALYSIS_IN_FLIGHT_H

#include "tools/analysis/schedule.h"

typedef struct bine_claim_t bine_claim_t;

/* Working memory. It starts zeroed. */
typedef struct bine_in_flight_t {
    bine_claim_t *claims;
    size_t capacity;
    uint32_t *claim_of_unit;
    size_t unit_count;
} bine_in_flight_t;

/* Checks one rank's step in the schedule's round. */
bool bine_in_flight_check(bine_in_flight_t *memory, const bine_schedule_t *schedule, int rank,
                          bine_fault_t *fault);
void bine_in_flight_free(bine_in_flight_t *memory);

#endif
