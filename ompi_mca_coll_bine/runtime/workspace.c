/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/workspace.h"

#include "runtime/arrival.h"
#include "runtime/shm/collectives.h"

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

static int compile_and_run(bine_workspace_t *workspace, bine_entry_t *entry,
                           const bine_arguments_t *arguments, const bine_binding_t *binding)
{
    bine_compiler_t *compiler = &workspace->compiler;
    if (!bine_plan_build(&workspace->plan, &binding->call, entry->decision.algorithm->build)
        || !bine_compiler_begin(compiler, &workspace->plan, &binding->layout)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    for (bool is_first = true;; is_first = false) {
        bool compiled = bine_compiler_next(compiler, &entry->program);
        bine_cache_account(&workspace->cache, entry);
        if (!compiled) {
            return OMPI_ERR_OUT_OF_RESOURCE;
        }
        entry->is_compiled = is_first && bine_compiler_finished(compiler);
        int error = bine_executor_run(&workspace->executor, &entry->program, arguments, binding);
        if (OMPI_SUCCESS != error || bine_compiler_finished(compiler)) {
            return error;
        }
    }
}

int bine_workspace_run_plan(bine_workspace_t *workspace, bine_entry_t *entry,
                            const bine_arguments_t *arguments, const bine_binding_t *binding)
{
    return entry->is_compiled
               ? bine_executor_run(&workspace->executor, &entry->program, arguments, binding)
               : compile_and_run(workspace, entry, arguments, binding);
}

int bine_workspace_run(bine_workspace_t *workspace, bine_entry_t *entry,
                       const bine_arguments_t *arguments, bine_binding_t *binding)
{
    bool stages = binding->stages_input || binding->stages_output;
    int error =
        stages ? bine_arguments_stage_in(arguments, &workspace->staging, binding) : OMPI_SUCCESS;
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_algorithm_t *algorithm = entry->decision.algorithm;
    if (0 != (algorithm->constraints & BINE_NEEDS_SHARED_MEMORY)) {
        error = bine_shm_run_call(arguments, binding, &workspace->executor.reduction);
    } else if (0 != (algorithm->tags & BINE_TAG_ARRIVAL)) {
        error = bine_arrival_run(workspace, algorithm, arguments, binding);
    } else {
        error = bine_workspace_run_plan(workspace, entry, arguments, binding);
    }
    return OMPI_SUCCESS == error && stages ? bine_arguments_stage_out(arguments, binding) : error;
}
