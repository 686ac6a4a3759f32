/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The pool of idle operations. They keep the memory of their last use, so a later call allocates
 * nothing. Short calls have operations of their own, which stay small enough for
 * engine/calls/repeat.h to keep. The pool holds at most three quarters of the setting `cache_size`.
 */

#ifndef BINE_ENGINE_RUN_POOL_H
#define BINE_ENGINE_RUN_POOL_H

#include "engine/run/operation.h"
#include "engine/settings.h"

#include <assert.h>
#include <stdlib.h>

#define BINE_SHORT_CALL_BYTES (64 * BINE_KIB)

typedef struct bine_pool_t {
    bine_lock_t lock;
    bine_operation_t *idle[2]; /* for long calls, and for short ones */
    size_t idle_bytes;
} bine_pool_t;

extern BINE_HIDDEN bine_pool_t bine_pool;

void bine_operations_close(void);

/* Frees an operation, or puts that off while a send may read it. The caller holds the lock. */
void bine_operation_discard(bine_operation_t *operation);

/* NULL if out of memory. */
static inline bine_operation_t *bine_operation_take(const bine_description_t *description)
{
    bool is_short =
        description->bytes <= BINE_SHORT_CALL_BYTES && bine_description_is_plain(description);
    bine_lock(&bine_pool.lock);
    bine_operation_t *operation = bine_pool.idle[is_short];
    if (BINE_LIKELY(NULL != operation)) {
        bine_pool.idle[is_short] = operation->next;
        bine_pool.idle_bytes -= operation->idle_bytes;
    }
    bine_unlock(&bine_pool.lock);
    if (BINE_UNLIKELY(NULL == operation) && NULL != (operation = calloc(1, sizeof(*operation)))) {
        operation->is_for_short_calls = is_short;
    }
    return operation;
}

static inline size_t bine_operation_bytes(const bine_operation_t *operation)
{
    const bine_executor_t *executor = &operation->executor;
    return sizeof(*operation) + operation->tables.bytes + operation->staging.input.bytes
           + operation->staging.output.bytes + operation->chain_memory.bytes
           + executor->scratch.bytes + executor->bounce.bytes + executor->bookkeeping.bytes
           + executor->state.reducer.room.bytes + operation->filled_actions.bytes
           + executor->state.pack_buffers.bytes + executor->state.pack_buffers.arena.bytes;
}

static inline void bine_operation_return(bine_operation_t *operation)
{
    assert(!operation->is_running && NULL == operation->arrival);
    bine_entry_release(operation->entry);
    operation->entry = NULL;
    if (BINE_UNLIKELY(NULL != operation->batch_entry || NULL != operation->parts)) {
        bine_operation_free_chain(operation);
    }
    operation->idle_bytes = bine_operation_bytes(operation);

    bine_lock(&bine_pool.lock);
    size_t limit = bine_settings.cache_size;
    if (BINE_UNLIKELY(operation->executor.is_still_read
                      || bine_pool.idle_bytes + operation->idle_bytes > limit - limit / 4)) {
        bine_operation_discard(operation);
    } else {
        operation->next = bine_pool.idle[operation->is_for_short_calls];
        bine_pool.idle[operation->is_for_short_calls] = operation;
        bine_pool.idle_bytes += operation->idle_bytes;
    }
    bine_unlock(&bine_pool.lock);
}

#endif
