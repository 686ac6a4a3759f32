/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/cache.h"

#include <stdlib.h>
#include <string.h>

static size_t set_of(const bine_binding_t *binding)
{
    const bine_call_t *call = &binding->call;
    uint64_t length = NULL == call->offsets ? call->count : call->offsets[call->size];
    uint64_t hash = (length * 61 + call->collective) * 1021 + (uint64_t) call->size;
    /* Added last, so that successive roots take successive sets. */
    return (size_t) ((hash * UINT64_C(0x9E3779B97F4A7C15) >> 40) + (uint64_t) call->root)
           % BINE_CACHE_SETS;
}

static bool matches(const bine_entry_t *entry, const bine_binding_t *binding, int forced)
{
    return entry->is_decided && entry->forced == forced
           && entry->in_place == binding->layout.in_place
           && bine_call_same_shape(&entry->call, &binding->call)
           && (0 == binding->table_length
               || 0
                      == memcmp(entry->tables.start, binding->call.offsets,
                                binding->table_length * sizeof(size_t)));
}

static bool reuse(bine_entry_t *entry, const bine_binding_t *binding, int forced)
{
    size_t table_bytes = binding->table_length * sizeof(size_t);
    entry->version++;
    entry->is_decided = false;
    entry->is_compiled = false;
    if (!bine_memory_reserve(&entry->tables, table_bytes)) {
        return false;
    }
    if (0 != table_bytes) {
        memcpy(entry->tables.start, binding->call.offsets, table_bytes);
    }
    entry->call = binding->call;
    entry->in_place = binding->layout.in_place;
    entry->forced = forced;
    return true;
}

bine_entry_t *bine_cache_find(bine_cache_t *cache, const bine_binding_t *binding, int forced)
{
    bine_entry_t **set = cache->entries[set_of(binding)];
    bool found = false;
    int way = 0;
    for (; NULL != set[way]; ++way) {
        found = matches(set[way], binding, forced);
        if (found || BINE_CACHE_WAYS - 1 == way) {
            break;
        }
    }

    bine_entry_t *entry = NULL != set[way] ? set[way] : calloc(1, sizeof(*entry));
    if (NULL == entry) {
        return NULL;
    }
    for (; way > 0; --way) {
        set[way] = set[way - 1];
    }
    set[0] = entry;
    if (found) {
        return entry;
    }
    bool is_ready = reuse(entry, binding, forced);
    bine_cache_account(cache, entry);
    return is_ready ? entry : NULL;
}

void bine_cache_account(bine_cache_t *cache, bine_entry_t *entry)
{
    cache->bytes -= entry->accounted_bytes;
    entry->accounted_bytes = entry->tables.bytes + bine_program_bytes(&entry->program);
    cache->bytes += entry->accounted_bytes;
}

void bine_cache_free(bine_cache_t *cache)
{
    for (int set = 0; set < BINE_CACHE_SETS; ++set) {
        for (int way = 0; way < BINE_CACHE_WAYS && NULL != cache->entries[set][way]; ++way) {
            bine_entry_t *entry = cache->entries[set][way];
            bine_memory_free(&entry->tables);
            bine_program_free(&entry->program);
            free(entry);
            cache->entries[set][way] = NULL;
        }
    }
    cache->bytes = 0;
}
