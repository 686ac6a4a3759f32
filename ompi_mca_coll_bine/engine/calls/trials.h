/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs the trials of core/select/trial.h, which time the ways of copying in a node. A rank posts
 * its times in shared memory, and reads the others' in a later call if they are there. So a trial
 * makes no rank wait for another.
 */

#ifndef BINE_ENGINE_CALLS_TRIALS_H
#define BINE_ENGINE_CALLS_TRIALS_H

#include "core/select/call_count.h"
#include "engine/run/operation.h"

/* The trials of one communicator. The pointer starts as NULL, and its owner frees it. */
typedef struct bine_trials_t bine_trials_t;

/*
 * Like bine_operation_run(), for an operation that has a trial class. It sets `*count`, in which
 * later calls that only repeat this one must be counted, and `*has_switched` if a method has
 * changed.
 */
int bine_trials_run(bine_trials_t **trials, bine_operation_t *operation, bine_call_count_t **count,
                    bool *has_switched);

/* Gives a nonblocking or persistent operation the method that blocking calls have found. */
void bine_trials_advise(const bine_trials_t *trials, bine_operation_t *operation);

#endif
