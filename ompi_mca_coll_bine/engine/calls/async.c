/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/async.h"

#include "engine/calls/call.h"
#include "engine/run/pool.h"

#include <sched.h>

static bine_lock_t lock = BINE_UNLOCKED; /* for the rings */

/* Returns the pending call that has the same tag, or NULL. */
static inline bine_async_t *join_ring(bine_async_t *async, bine_ring_t *ring)
{
    async->ring = ring;
    async->number = bine_ring_next(ring, bine_operation_route(async->pending.operation));
    async->older = ring->newest;
    async->newer = NULL;
    *(NULL == ring->newest ? &ring->oldest : &ring->newest->newer) = async;
    ring->newest = async;

    bine_async_t *predecessor = NULL;
    for (bine_async_t *other = ring->oldest;
         other != async && other->number + BINE_RING_TAGS <= async->number; other = other->newer) {
        predecessor = 0 == (async->number - other->number) % BINE_RING_TAGS ? other : predecessor;
    }
    return predecessor;
}

static inline void leave_ring(const bine_async_t *async)
{
    *(NULL == async->older ? &async->ring->oldest : &async->older->newer) = async->newer;
    *(NULL == async->newer ? &async->ring->newest : &async->newer->older) = async->older;
}

static void complete(bine_pending_t *pending, int error)
{
    bine_async_t *async = (bine_async_t *) pending;
    if (BINE_NONBLOCKING == async->description.form && NULL != pending->operation) {
        bine_lock(&lock);
        bine_async_t *successor = async->successor;
        leave_ring(async);
        bine_unlock(&lock);
        bine_async_free(async);
        if (NULL != successor) {
            bine_progress_add(&successor->pending);
        }
    }
    async->complete(async, error);
}

int bine_async_prepare(bine_async_t *async, bine_comm_t *comm, bine_form_t form)
{
    async->pending = (bine_pending_t){.complete = complete};
    async->successor = NULL;
    int error = bine_call_bind(comm, &async->arguments, &async->description, form,
                               &async->pending.operation);
    if (BINE_PERSISTENT == form && NULL != async->pending.operation) {
        bine_channels_next_persistent(bine_operation_route(async->pending.operation));
    }
    return error;
}

/* The program may not call MPI again for a long time, so this sends all that it can now. */
static void start(bine_pending_t *pending)
{
    bine_operation_t *operation = pending->operation;
    int error = NULL == operation ? BINE_SUCCESS : bine_operation_start(operation);
    while (BINE_PENDING == error && bine_executor_is_held_up(&operation->executor)) {
        if (bine_operation_route(operation)->shm->is_oversubscribed) {
            sched_yield();
        }
        error = bine_operation_advance(operation);
    }
    pending->has_started = true;
    if (BINE_PENDING == error) {
        bine_progress_add(pending);
    } else {
        complete(pending, error);
    }
}

void bine_async_start(bine_async_t *async, bine_ring_t *ring)
{
    bine_async_t *predecessor = NULL;
    if (NULL != async->pending.operation) {
        bine_lock(&lock);
        predecessor = join_ring(async, ring);
        if (NULL != predecessor) {
            predecessor->successor = async;
        }
        bine_unlock(&lock);
    }
    if (NULL == predecessor) {
        start(&async->pending);
    }
}

void bine_async_restart(bine_async_t *async)
{
    bine_operation_t *operation = async->pending.operation;
    if (NULL != operation) {
        bine_operation_route(operation)->envelope.sequence++;
        bine_counter_add(operation->entry->counter, async->description.bytes);
    }
    start(&async->pending);
}

void bine_async_free(bine_async_t *async)
{
    if (NULL != async->pending.operation) {
        bine_operation_return(async->pending.operation);
        async->pending.operation = NULL;
    }
}
