/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Counts of the calls that were decided the same way, for the report and for MPI_T. */

#ifndef BINE_ENGINE_RUN_COUNTERS_H
#define BINE_ENGINE_RUN_COUNTERS_H

#include "core/select/decision.h"
#include "engine/lock.h"

typedef struct bine_counter_t {
    bine_collective_t collective;
    bine_form_t form;
    bine_decision_t decision;
    _Atomic int64_t calls;
    _Atomic int64_t bytes;
    bool was_announced;
    struct bine_counter_t *next;
} bine_counter_t;

/* Finds or adds one. NULL if out of memory. */
bine_counter_t *bine_counter_of(bine_collective_t collective, bine_form_t form,
                                const bine_decision_t *decision);

extern BINE_HIDDEN bool bine_counters_are_watched;

void bine_counter_note(const bine_counter_t *counter);

static inline void bine_counter_add(bine_counter_t *counter, size_t bytes)
{
    bine_add_to(&counter->calls, 1);
    bine_add_to(&counter->bytes, (int64_t) bytes);
    if (BINE_UNLIKELY(bine_counters_are_watched)) {
        bine_counter_note(counter);
    }
}

/*
 * These tell the profile what served a call. After bine_counters_watch(), the second returns the
 * first counter that this thread has added to since it last asked, or NULL.
 */
void bine_counters_watch(void);
const bine_counter_t *bine_counter_take_first(void);

/* Visits the counters in the order of their collectives, and then of their forms. */
void bine_counters_visit(void (*visit)(const bine_counter_t *counter, void *state), void *state);

void bine_counters_free(void);

#endif
