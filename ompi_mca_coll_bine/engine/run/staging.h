/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Copies in main memory that replace the user's buffers in an erroneous call, or in a reduction of
 * data on a device.
 */

#ifndef BINE_ENGINE_RUN_STAGING_H
#define BINE_ENGINE_RUN_STAGING_H

#include "engine/run/state.h"

typedef struct bine_staging_t {
    bine_memory_t input;
    bine_memory_t output;
} bine_staging_t;

/* Points the state at the copies that its description asks for. False if out of memory. */
bool bine_stage(bine_state_t *state, bine_staging_t *staging);

/* Copies a reduction's result to the device, at the end of a call whose output is there. */
void bine_unstage(bine_state_t *state);

#endif
