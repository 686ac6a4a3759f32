/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Remembers the decision and the program for recent calls, so that a repeated call only runs. */

#ifndef BINE_RUNTIME_CACHE_H
#define BINE_RUNTIME_CACHE_H

#include "runtime/arguments.h"
#include "select/decision.h"

#define BINE_CACHE_SETS 128
#define BINE_CACHE_WAYS 4

typedef struct bine_tally_t bine_tally_t;

/* A program depends on the shape of a call, and not on its communicator or buffers. */
typedef struct bine_entry_t {
    bine_call_t call;
    bool in_place;
    int forced;
    bine_memory_t tables;

    uint64_t version; /* changes when the entry is given to another call */
    bool is_decided;
    bool is_compiled;
    bine_decision_t decision;
    bine_tally_t *tally;
    bine_program_t program;
    size_t accounted_bytes;
} bine_entry_t;

typedef struct bine_cache_t {
    bine_entry_t *entries[BINE_CACHE_SETS][BINE_CACHE_WAYS]; /* most recently used first */
    size_t bytes;
} bine_cache_t;

/* The entry for a call: an earlier one, or an undecided one. NULL if out of memory. */
bine_entry_t *bine_cache_find(bine_cache_t *cache, const bine_binding_t *binding, int forced);

/* Brings the cache's byte count up to date after an entry's program was written. */
void bine_cache_account(bine_cache_t *cache, bine_entry_t *entry);

/* A cache starts zeroed, and is empty again after this. */
void bine_cache_free(bine_cache_t *cache);

#endif
