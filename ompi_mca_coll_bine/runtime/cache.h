/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The decisions and programs of recent calls, so that a repeated call only runs. They depend on the
 * shape of a call and not on its communicator or buffers, so the whole process shares them.
 */

#ifndef BINE_RUNTIME_CACHE_H
#define BINE_RUNTIME_CACHE_H

#include "runtime/arguments.h"
#include "runtime/tally.h"
#include "select/copying.h"

#include <stdatomic.h>

/* Never changes while anyone holds it. */
typedef struct bine_entry_t {
    bine_call_t call; /* its topology and grid may be gone */
    uint64_t length;  /* see length_of() */
    bool in_place;
    bine_form_t form;
    int forced;
    bine_candidate_t candidate;
    size_t table_length;
    bine_memory_t tables;

    bine_decision_t decision;
    bine_copying_t copying;
    bool is_cut;       /* its messages fit only a peer that has the same length */
    bool has_program;  /* a plan that is too long for one is compiled as it runs */
    bool needs_survey; /* and has no program of its own */
    bine_program_t program;
    bine_tally_t *tally;
    atomic_int references;
} bine_entry_t;

/* The caller holds the entry that these return. NULL if there is none, or no memory. */
bine_entry_t *bine_cache_search(const bine_binding_t *binding);
bine_entry_t *bine_cache_add(const bine_binding_t *binding, const bine_decision_t *decision,
                             bine_copying_t copying, bine_tally_t *tally);

/* Either, for a call that is a part of another, and is neither counted nor copied in its own way.
 */
bine_entry_t *bine_cache_part(const bine_binding_t *binding, const bine_decision_t *decision);

void bine_entry_free(bine_entry_t *entry);

/* Returns the new count. Open MPI's own additions are relaxed, which would not do before a free. */
static inline int bine_entry_count(bine_entry_t *entry, int change)
{
    if (opal_using_threads()) {
        return atomic_fetch_add_explicit(&entry->references, change, memory_order_acq_rel) + change;
    }
    int count = atomic_load_explicit(&entry->references, memory_order_relaxed) + change;
    atomic_store_explicit(&entry->references, count, memory_order_relaxed);
    return count;
}

static inline void bine_entry_release(bine_entry_t *entry)
{
    if (NULL != entry && 0 == bine_entry_count(entry, -1)) {
        bine_entry_free(entry);
    }
}

/* The cache keeps at most a quarter of `*limit_bytes`, which may change at any time. */
void bine_cache_open(const size_t *limit_bytes);
void bine_cache_close(void);

#endif
