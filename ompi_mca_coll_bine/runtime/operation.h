/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * One collective call, which is started, advanced and finished, and never waits. It is a chain of
 * programs: mostly one from the cache, but also the parts of a long plan, the batches of an
 * arrival-aware algorithm, or a survey and the plan that is made from it.
 *
 *   take -> bind -> start -> advance ... advance -> return
 *                     ^-------------------------'   (persistent)
 */

#ifndef BINE_RUNTIME_OPERATION_H
#define BINE_RUNTIME_OPERATION_H

#include "runtime/arrival.h"
#include "runtime/cache.h"
#include "runtime/discovery.h"
#include "runtime/executor.h"
#include "runtime/staging.h"

typedef struct bine_operation_t {
    bine_executor_t executor;
    bine_entry_t *entry; /* held, or NULL */
    bool is_running;     /* a program */
    bool is_loaded;      /* the executor can run its only program again, as it is */
    bool has_more_parts;
    bool is_surveying; /* the context's output is then the survey's, and these two keep its own */
    char *user_output;
    unsigned user_gaps;
    unsigned blocking_runs;

    bine_arrival_t *arrival; /* or NULL */
    bine_binding_t batch;    /* or either call of a survey */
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
    return &operation->executor.context.route;
}

/* For an operation that has its entry. The arguments and the binding must outlive it. */
void bine_operation_bind(bine_operation_t *operation, const bine_arguments_t *arguments,
                         const bine_binding_t *binding, const bine_discovery_t *found);

/* Lets go of the later programs of a chain. */
void bine_operation_free_chain(bine_operation_t *operation);

/* Both return BINE_PENDING, or how the call has ended. */
int bine_operation_start(bine_operation_t *operation);
int bine_operation_advance(bine_operation_t *operation);

/* Whether it can move on only through opal_progress(). */
static inline bool bine_operation_needs_pml(const bine_operation_t *operation)
{
    return 0 != operation->executor.request_count || operation->executor.context.has_referred
           || NULL != operation->arrival;
}

#endif
