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
    bool is_running;     /* a program */
    bool is_loaded;      /* the executor can run its only program again, as it is */
    bool has_more_parts;
    bool is_surveying; /* the state's output is then the survey's, and these two keep its own */
    char *user_output;
    unsigned user_noncontiguous;
    unsigned blocking_runs;

    bine_arrival_t *arrival;  /* or NULL */
    bine_description_t batch; /* or either call of a survey */
    bine_entry_t *batch_entry;
    struct bine_parts_t *parts;

    bine_program_t filled_in; /* from a program in blocks */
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

/* Gives an operation that has its entry the rest of a call, which must outlive it. */
void bine_operation_bind(bine_operation_t *operation, const bine_arguments_t *arguments,
                         const bine_description_t *description, const bine_shm_access_t *access);

/* Lets go of the later programs of a chain. */
void bine_operation_free_chain(bine_operation_t *operation);

/* Both return BINE_PENDING, or how the call has ended. One that has ended may start again. */
int bine_operation_start(bine_operation_t *operation);
int bine_operation_advance(bine_operation_t *operation);

/* For a blocking call: starts the operation, and waits for its end. */
int bine_operation_run(bine_operation_t *operation);

#endif
