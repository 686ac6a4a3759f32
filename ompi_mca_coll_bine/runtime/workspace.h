/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Everything that a call needs and that outlives it. Workspaces belong to the process, one for each
 * thread that is inside a collective, so a communicator costs next to no memory.
 */

#ifndef BINE_RUNTIME_WORKSPACE_H
#define BINE_RUNTIME_WORKSPACE_H

#include "program/compiler.h"
#include "runtime/cache.h"
#include "runtime/executor.h"
#include "runtime/recent.h"

typedef struct bine_workspace_t {
    bine_staging_t staging;
    bine_executor_t executor;
    bine_cache_t cache;
    bine_recent_t recent[BINE_RECENT_CALLS];
    bine_plan_t plan;
    bine_compiler_t compiler;
    bine_memory_t arrivals;
    size_t idle_bytes;
    struct bine_workspace_t *next;
} bine_workspace_t;

void bine_workspaces_open(void);
void bine_workspaces_close(void);

/* NULL if out of memory. */
bine_workspace_t *bine_workspace_take(void);

/* Frees memory as needed to keep all idle workspaces within `limit_bytes`. */
void bine_workspace_return(bine_workspace_t *workspace, size_t limit_bytes);

#endif
