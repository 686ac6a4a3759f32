/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/pool.h"

bine_pool_t bine_pool = {.lock = BINE_UNLOCKED};

/* the host may still read their memory, so they stay until the close */
static bine_operation_t *retired;

static void free_operation(bine_operation_t *operation)
{
    bine_executor_t *executor = &operation->executor;
    bine_memory_t *blocks[] = {&operation->tables,         &operation->staging.input,
                               &operation->staging.output, &operation->chain_memory,
                               &executor->scratch,         &executor->bounce,
                               &executor->bookkeeping,     &executor->state.reducer.room,
                               &operation->filled_actions};
    for (size_t i = 0; i < sizeof(blocks) / sizeof(blocks[0]); ++i) {
        bine_memory_free(blocks[i]);
    }
    bine_pack_buffers_free(&executor->state.pack_buffers);
    free(operation);
}

void bine_operation_discard(bine_operation_t *operation)
{
    if (operation->executor.is_still_read) {
        operation->next = retired;
        retired = operation;
    } else {
        free_operation(operation);
    }
}

static void free_list(bine_operation_t **list)
{
    while (NULL != *list) {
        bine_operation_t *operation = *list;
        *list = operation->next;
        free_operation(operation);
    }
}

void bine_operations_close(void)
{
    free_list(&bine_pool.idle[false]);
    free_list(&bine_pool.idle[true]);
    free_list(&retired);
    bine_pool.idle_bytes = 0;
}
