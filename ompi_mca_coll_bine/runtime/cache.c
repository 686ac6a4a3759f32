/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/cache.h"

#include "program/blocks.h"
#include "program/compiler.h"

#include <stdlib.h>
#include <string.h>

bine_entry_t *bine_cache_entries[BINE_CACHE_SETS][BINE_CACHE_WAYS];
opal_mutex_t bine_cache_lock = OPAL_MUTEX_STATIC_INIT;

static size_t kept_bytes;
static const size_t *limit;

/* These keep their memory, so that a miss need not allocate. */
static bine_plan_t plan;
static bine_compiler_t compiler;

static inline void move_to_front(bine_entry_t **set, int way, bine_entry_t *entry)
{
    for (; way > 0; --way) {
        set[way] = set[way - 1];
    }
    set[0] = entry;
    bine_entry_count(entry, 1);
}

bine_entry_t *bine_cache_search(const bine_binding_t *binding)
{
    uint64_t length = bine_cache_length(binding);
    bine_entry_t **set = bine_cache_set(binding, length);
    bine_entry_t *entry = NULL;
    OPAL_THREAD_LOCK(&bine_cache_lock);
    for (int way = 0; way < BINE_CACHE_WAYS && NULL != set[way]; ++way) {
        if (bine_entry_matches(set[way], binding, length)) {
            entry = set[way];
            move_to_front(set, way, entry);
            break;
        }
    }
    OPAL_THREAD_UNLOCK(&bine_cache_lock);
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

/* An empty entry, which is the set's oldest if nobody else holds that. */
static bine_entry_t *make_room(bine_entry_t **set)
{
    bine_entry_t *oldest = set[BINE_CACHE_WAYS - 1];
    set[BINE_CACHE_WAYS - 1] = NULL;
    if (NULL != oldest) {
        kept_bytes -= bytes_of(oldest);
        if (0 == bine_entry_count(oldest, -1)) {
            *oldest = (bine_entry_t){.tables = oldest->tables, .program = oldest->program};
            return oldest;
        }
    }
    return calloc(1, sizeof(bine_entry_t));
}

static void empty(void)
{
    for (int set = 0; set < BINE_CACHE_SETS; ++set) {
        for (int way = 0; way < BINE_CACHE_WAYS; ++way) {
            bine_entry_release(bine_cache_entries[set][way]);
            bine_cache_entries[set][way] = NULL;
        }
    }
    kept_bytes = 0;
    bine_plan_free(&plan);
    bine_compiler_free(&compiler);
}

static bool compile(bine_entry_t *entry, const bine_binding_t *binding)
{
    bine_call_t call = binding->call;
    bine_layout_t layout = binding->layout;
    bine_decision_apply(&entry->decision, &call);
    entry->needs_survey =
        bine_algorithm_needs_survey(entry->decision.algorithm, &call) && NULL == call.survey;
    if (entry->needs_survey) {
        return true;
    }
    if (binding->is_in_blocks) {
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
                    || (!binding->is_in_blocks && compiler.segment_units < length);
    return true;
}

static bool fill(bine_entry_t *entry, const bine_binding_t *binding)
{
    size_t table_bytes = binding->table_length * sizeof(size_t);
    if (!bine_memory_reserve(&entry->tables, table_bytes)) {
        return false;
    }
    if (0 != table_bytes && !binding->is_in_blocks) {
        memcpy(entry->tables.start, binding->call.offsets, table_bytes);
    }
    entry->call = binding->call;
    entry->length = bine_cache_length(binding);
    entry->form = binding->form;
    entry->forced = binding->forced;
    entry->in_place = binding->layout.in_place;
    entry->table_length = binding->table_length;
    return NULL == entry->decision.algorithm || compile(entry, binding);
}

bine_entry_t *bine_cache_add(const bine_binding_t *binding, const bine_decision_t *decision,
                             bine_copying_t copying, bine_tally_t *tally)
{
    bine_entry_t **set = bine_cache_set(binding, bine_cache_length(binding));
    OPAL_THREAD_LOCK(&bine_cache_lock);
    bine_entry_t *entry = make_room(set);
    if (NULL != entry) {
        entry->tally = tally;
        entry->decision = *decision;
        entry->copying = copying;
        entry->references = 1;
        if (fill(entry, binding)) {
            move_to_front(set, BINE_CACHE_WAYS - 1, entry);
            kept_bytes += bytes_of(entry);
        } else {
            bine_entry_free(entry);
            entry = NULL;
        }
    }
    if (kept_bytes > *limit / 4) {
        empty();
    }
    OPAL_THREAD_UNLOCK(&bine_cache_lock);
    return entry;
}

bine_entry_t *bine_cache_part(const bine_binding_t *binding, const bine_decision_t *decision)
{
    bine_entry_t *entry = bine_cache_search(binding);
    return NULL != entry ? entry : bine_cache_add(binding, decision, (bine_copying_t){0}, NULL);
}

void bine_cache_open(const size_t *limit_bytes)
{
    limit = limit_bytes;
}

void bine_cache_close(void)
{
    empty();
}
