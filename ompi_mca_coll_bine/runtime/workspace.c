/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/workspace.h"

#include <stdlib.h>

static struct {
    opal_mutex_t lock;
    bine_workspace_t *idle;
    size_t idle_bytes;
    bine_workspace_t *lent; /* never used again, and freed when the PML is done with them */
} pool;

static size_t buffer_bytes(const bine_workspace_t *workspace)
{
    const bine_executor_t *executor = &workspace->executor;
    return workspace->staging.input.bytes + workspace->staging.output.bytes
           + executor->scratch.bytes + executor->bounce.bytes + executor->reduction.bytes;
}

static void free_buffers(bine_workspace_t *workspace)
{
    bine_memory_free(&workspace->staging.input);
    bine_memory_free(&workspace->staging.output);
    bine_memory_free(&workspace->executor.scratch);
    bine_memory_free(&workspace->executor.bounce);
    bine_memory_free(&workspace->executor.reduction);
}

static void free_programs(bine_workspace_t *workspace)
{
    bine_memory_free(&workspace->staging.tables);
    bine_memory_free(&workspace->executor.bookkeeping);
    bine_memory_free(&workspace->arrivals);
    bine_cache_free(&workspace->cache);
    for (int i = 0; i < BINE_RECENT_CALLS; ++i) {
        workspace->recent[i].module = 0;
    }
    bine_plan_free(&workspace->plan);
    bine_compiler_free(&workspace->compiler);
}

static void free_list(bine_workspace_t **list)
{
    while (NULL != *list) {
        bine_workspace_t *workspace = *list;
        *list = workspace->next;
        free_buffers(workspace);
        free_programs(workspace);
        free(workspace);
    }
}

void bine_workspaces_open(void)
{
    OBJ_CONSTRUCT(&pool.lock, opal_mutex_t);
    pool.idle_bytes = 0;
}

void bine_workspaces_close(void)
{
    free_list(&pool.idle);
    free_list(&pool.lent);
    OBJ_DESTRUCT(&pool.lock);
}

bine_workspace_t *bine_workspace_take(void)
{
    OPAL_THREAD_LOCK(&pool.lock);
    bine_workspace_t *workspace = pool.idle;
    if (NULL != workspace) {
        pool.idle = workspace->next;
        pool.idle_bytes -= workspace->idle_bytes;
    }
    OPAL_THREAD_UNLOCK(&pool.lock);
    return NULL != workspace ? workspace : calloc(1, sizeof(*workspace));
}

void bine_workspace_return(bine_workspace_t *workspace, size_t limit_bytes)
{
    OPAL_THREAD_LOCK(&pool.lock);
    bine_workspace_t **list = &pool.idle;
    if (OPAL_UNLIKELY(workspace->executor.is_lent)) {
        list = &pool.lent;
        free_programs(workspace);
    } else {
        /* Programs get a quarter, so that they cannot crowd out the buffers. */
        if (workspace->cache.bytes > limit_bytes / 4) {
            free_programs(workspace);
        }
        if (pool.idle_bytes + workspace->cache.bytes + buffer_bytes(workspace) > limit_bytes) {
            free_buffers(workspace);
        }
        if (pool.idle_bytes + workspace->cache.bytes > limit_bytes) {
            free_programs(workspace);
        }
        workspace->idle_bytes = workspace->cache.bytes + buffer_bytes(workspace);
        pool.idle_bytes += workspace->idle_bytes;
    }
    workspace->next = *list;
    *list = workspace;
    OPAL_THREAD_UNLOCK(&pool.lock);
}
