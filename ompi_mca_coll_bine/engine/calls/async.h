/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Nonblocking and persistent calls. The host keeps one of these in its MPI request, and holds the
 * call's communicator, types and op for as long as that lives.
 *
 *   nonblocking   prepare -> start -> ... complete -> free
 *   persistent    prepare -> restart -> ... complete -> restart -> ... complete -> free
 */

#ifndef BINE_ENGINE_CALLS_ASYNC_H
#define BINE_ENGINE_CALLS_ASYNC_H

#include "engine/calls/communicator.h"
#include "engine/run/progress.h"

typedef struct bine_async_t {
    bine_pending_t pending; /* it has no operation for a call of no data */
    bine_arguments_t arguments;
    bine_description_t description;
    /* The host's. It may run in any thread, and inside the progress loop. */
    void (*complete)(struct bine_async_t *async, int error);

    /* For a nonblocking call, while it is pending. */
    bine_ring_t *ring;
    uint64_t number; /* in the ring */
    struct bine_async_t *older;
    struct bine_async_t *newer;
    struct bine_async_t *successor; /* a later call that waits for this one's tag */
} bine_async_t;

/* For one that has its arguments, description and `complete`. It may return BINE_HANDED_OVER. */
int bine_async_prepare(bine_async_t *async, bine_comm_t *comm, bine_form_t form);

/* Both may complete the call before they return. The first takes the ring's next tag. */
void bine_async_start(bine_async_t *async, bine_ring_t *ring);
void bine_async_restart(bine_async_t *async);

/* For one that is not pending, even if it failed to be prepared. */
void bine_async_free(bine_async_t *async);

#endif
