/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * One collective call, which is bound, started, and advanced until it has ended. It is a chain of
 * programs: mostly one from the cache, but also the parts of a long plan, the batches of an
 * arrival-aware algorithm, or a survey and the plan that is made from it.
 *
 *   take -> bind -> start -> advance ... advance -> return
 *                     ^-------------------------'   (persistent)
 */

#ifndef BINE_ENGINE_RUN_OPERATION_H
#define BINE_ENGINE_RUN_OPERATION_H

#include "engine/run/arrival.h"
#include "engine/run/cache.h"
#include "engine/run/executor.h"
#include "engine/run/staging.h"

typedef struct bine_operation_t {
    bine_executor_t executor;
    bine_entry_t *entry; /* held, or NULL */
    bool is_running;     /* a program is under way */
    bool is_loaded;      /* the executor holds the call's only program, and can run it again */
    bool has_more_parts;
    bool is_surveying; /* the next two then save the state's values for the user's buffers */
    char *user_output;
    unsigned user_noncontiguous;
    unsigned blocking_runs;

    bine_arrival_t *arrival;  /* or NULL */
    bine_description_t batch; /* the current batch, or one of the two calls of a survey */
    bine_entry_t *batch_entry;
    struct bine_parts_t *parts;

    bine_program_t filled_in; /* a program in blocks, with this call's lengths filled in */
    bine_memory_t filled_actions;

    bine_memory_t tables;
    bine_staging_t staging;
    bine_memory_t chain_memory; /* of the arrivals or the survey */
    bool is_for_short_calls;
    size_t idle_bytes;
    struct bine_operation_t *next;
} bine_operation_t;

static inline bine_route_t *bine_operation_route(bine_operation_t *operation)
{
    return &operation->executor.state.route;
}

/* Binds an operation that has its entry to a call. What the pointers refer to must outlive it. */
void bine_operation_bind(bine_operation_t *operation, const bine_arguments_t *arguments,
                         const bine_description_t *description, const bine_shm_access_t *access);

/* Releases the batch's entry and the parts of a long plan. */
void bine_operation_free_chain(bine_operation_t *operation);

/* Both return BINE_PENDING or the call's result. An operation that has ended may start again. */
int bine_operation_start(bine_operation_t *operation);
int bine_operation_advance(bine_operation_t *operation);

/* For a blocking call: starts the operation, and waits for its end. */
int bine_operation_run(bine_operation_t *operation);

#endif
