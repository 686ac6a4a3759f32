/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The decisions and programs of recent calls, so that a repeated call only runs. They depend on the
 * shape of a call and not on its communicator or buffers, so the whole process shares them.
 * Together they take at most a quarter of the setting `cache_size`.
 */

#ifndef BINE_ENGINE_RUN_CACHE_H
#define BINE_ENGINE_RUN_CACHE_H

#include "core/select/copying.h"
#include "engine/buffers/description.h"
#include "engine/run/counters.h"

/* A call's shape, decision and program. An entry never changes while anyone holds it. */
typedef struct bine_entry_t {
    bine_call_t call; /* its topology and grid may have been freed */
    uint64_t length;  /* see length_of() in cache.c */
    bool in_place;
    bine_form_t form;
    int forced;
    bine_candidate_t candidate;
    const bine_constraint_t *obstacle;
    const bine_algorithm_t *internal;
    size_t table_length;
    bine_memory_t tables;

    bine_decision_t decision;
    bine_copying_t copying;
    bool is_cut;       /* its messages fit only a peer that has the same length */
    bool has_program;  /* false if the plan is so long that it is compiled as it runs */
    bool needs_survey; /* the plan depends on a survey, so there is no program here */
    bine_program_t program;
    bine_counter_t *counter;
    _Atomic int64_t references;
} bine_entry_t;

/* The caller must release the entry that these return. NULL on a miss, or if out of memory. */
bine_entry_t *bine_cache_search(const bine_description_t *description);
bine_entry_t *bine_cache_add(const bine_description_t *description, const bine_decision_t *decision,
                             bine_copying_t copying, bine_counter_t *counter);

/* Finds or adds the entry of a call that bine makes itself, and marks its description as such. */
bine_entry_t *bine_cache_internal(bine_description_t *description, const bine_decision_t *decision);

void bine_entry_free(bine_entry_t *entry);

static inline void bine_entry_release(bine_entry_t *entry)
{
    if (NULL != entry && 0 == bine_add_to(&entry->references, -1)) {
        bine_entry_free(entry);
    }
}

void bine_cache_close(void);

#endif
