/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/cache.h"

#include "core/program/blocks.h"
#include "core/program/compiler.h"
#include "engine/settings.h"

#include <stdlib.h>
#include <string.h>

#define SETS 128
#define WAYS 4

static bine_entry_t *entries[SETS][WAYS]; /* most recently used first */
static bine_lock_t lock = BINE_UNLOCKED;
static size_t kept_bytes;

/* These keep their memory, so that a miss need not allocate. */
static bine_plan_t plan;
static bine_compiler_t compiler;

/* The length in an entry's key. A program in blocks serves all lengths within a power of two. */
static inline uint64_t length_of(const bine_description_t *description)
{
    const bine_call_t *call = &description->call;
    uint64_t length = NULL == call->offsets ? call->count * call->unit_bytes : description->bytes;
    return description->is_in_blocks ? ~(uint64_t) __builtin_clzll(length | 1) : length;
}

static inline bine_entry_t **set_of(const bine_description_t *description, uint64_t length)
{
    const bine_call_t *call = &description->call;
    const bine_candidate_t *candidate = &description->candidate;
    uint64_t shape = length + 67 * (uint64_t) call->size
                     + 1021 * (3 * (uint64_t) call->collective + description->form)
                     + 8191
                           * (candidate->segment_bytes + 4 * (uint64_t) candidate->algorithm
                              + candidate->bound + 512 * (uint64_t) candidate->radix);
    /* The root is added after the hash, so that successive roots take successive sets. */
    return entries[((shape * UINT64_C(0x9E3779B97F4A7C15) >> 40) + (uint64_t) call->root) % SETS];
}

static inline bool matches(const bine_entry_t *entry, const bine_description_t *description,
                           uint64_t length)
{
    return entry->length == length && bine_call_same_shape(&entry->call, &description->call)
           && entry->forced == description->forced && entry->form == description->form
           && bine_candidates_equal(&entry->candidate, &description->candidate)
           && entry->obstacle == description->obstacle && entry->internal == description->internal
           && entry->in_place == description->layout.in_place
           && entry->table_length == description->table_length
           && (0 == description->table_length || description->is_in_blocks
               || 0
                      == memcmp(entry->tables.start, description->call.offsets,
                                description->table_length * sizeof(size_t)));
}

static inline void move_to_front(bine_entry_t **set, int way, bine_entry_t *entry)
{
    for (; way > 0; --way) {
        set[way] = set[way - 1];
    }
    set[0] = entry;
    bine_add_to(&entry->references, 1);
}

bine_entry_t *bine_cache_search(const bine_description_t *description)
{
    uint64_t length = length_of(description);
    bine_entry_t **set = set_of(description, length);
    bine_entry_t *entry = NULL;
    bine_lock(&lock);
    for (int way = 0; way < WAYS && NULL != set[way]; ++way) {
        if (matches(set[way], description, length)) {
            entry = set[way];
            move_to_front(set, way, entry);
            break;
        }
    }
    bine_unlock(&lock);
    return entry;
}

static size_t bytes_of(const bine_entry_t *entry)
{
    return sizeof(*entry) + entry->tables.bytes + bine_program_bytes(&entry->program);
}

void bine_entry_free(bine_entry_t *entry)
{
    bine_memory_free(&entry->tables);
    bine_program_free(&entry->program);
    free(entry);
}

/* Evicts the set's oldest entry, and returns an empty one. It reuses the oldest if it can. */
static bine_entry_t *make_room(bine_entry_t **set)
{
    bine_entry_t *oldest = set[WAYS - 1];
    set[WAYS - 1] = NULL;
    if (NULL != oldest) {
        kept_bytes -= bytes_of(oldest);
        if (0 == bine_add_to(&oldest->references, -1)) {
            *oldest = (bine_entry_t){.tables = oldest->tables, .program = oldest->program};
            return oldest;
        }
    }
    return calloc(1, sizeof(bine_entry_t));
}

static void empty(void)
{
    for (int set = 0; set < SETS; ++set) {
        for (int way = 0; way < WAYS; ++way) {
            bine_entry_release(entries[set][way]);
            entries[set][way] = NULL;
        }
    }
    kept_bytes = 0;
    bine_plan_free(&plan);
    bine_compiler_free(&compiler);
}

static bool compile(bine_entry_t *entry, const bine_description_t *description)
{
    bine_call_t call = description->call;
    bine_layout_t layout = description->layout;
    bine_decision_apply(&entry->decision, &call);
    entry->needs_survey =
        bine_algorithm_needs_survey(entry->decision.algorithm, &call) && NULL == call.survey;
    if (entry->needs_survey) {
        return true;
    }
    if (description->is_in_blocks) {
        bine_blocks_describe(&call, &layout, entry->tables.start);
    }
    if (!bine_plan_build(&plan, &call, entry->decision.algorithm->build)
        || !bine_compiler_begin(&compiler, &plan, &layout)
        || !bine_compiler_next(&compiler, &entry->program)) {
        return false;
    }
    entry->has_program = bine_compiler_finished(&compiler);
    if (!entry->has_program) {
        bine_program_free(&entry->program);
    }
    /* With edges the length is local, so it cannot be compared. */
    size_t length = bine_collective_is_personalised(call.collective)
                        ? call.count
                        : bine_call_vector(&call).length;
    entry->is_cut = bine_collective_reduces(call.collective)
                    || (!description->is_in_blocks && compiler.segment_units < length);
    return true;
}

static bool fill(bine_entry_t *entry, const bine_description_t *description)
{
    size_t table_bytes = description->table_length * sizeof(size_t);
    if (!bine_memory_reserve(&entry->tables, table_bytes)) {
        return false;
    }
    if (0 != table_bytes && !description->is_in_blocks) {
        memcpy(entry->tables.start, description->call.offsets, table_bytes);
    }
    entry->call = description->call;
    entry->length = length_of(description);
    entry->form = description->form;
    entry->forced = description->forced;
    entry->candidate = description->candidate;
    entry->obstacle = description->obstacle;
    entry->internal = description->internal;
    entry->in_place = description->layout.in_place;
    entry->table_length = description->table_length;
    return NULL == entry->decision.algorithm || compile(entry, description);
}

bine_entry_t *bine_cache_add(const bine_description_t *description, const bine_decision_t *decision,
                             bine_copying_t copying, bine_counter_t *counter)
{
    bine_entry_t **set = set_of(description, length_of(description));
    bine_lock(&lock);
    bine_entry_t *entry = make_room(set);
    if (NULL != entry) {
        entry->counter = counter;
        entry->decision = *decision;
        entry->copying = copying;
        entry->references = 1;
        if (fill(entry, description)) {
            move_to_front(set, WAYS - 1, entry);
            kept_bytes += bytes_of(entry);
        } else {
            bine_entry_free(entry);
            entry = NULL;
        }
    }
    if (kept_bytes > bine_settings.cache_size / 4) {
        empty();
    }
    bine_unlock(&lock);
    return entry;
}

bine_entry_t *bine_cache_internal(bine_description_t *description, const bine_decision_t *decision)
{
    description->internal = decision->algorithm;
    bine_entry_t *entry = bine_cache_search(description);
    return NULL != entry ? entry : bine_cache_add(description, decision, (bine_copying_t){0}, NULL);
}

void bine_cache_close(void)
{
    empty();
}
