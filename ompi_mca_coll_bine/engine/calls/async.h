/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Nonblocking and persistent calls. The host keeps a bine_async_t in its MPI request, and holds the
 * call's communicator, types and op for as long as that request lives.
 *
 *   nonblocking   prepare -> start -> ... complete -> free
 *   persistent    prepare -> restart -> ... complete -> restart -> ... complete -> free
 */

#ifndef BINE_ENGINE_CALLS_ASYNC_H
#define BINE_ENGINE_CALLS_ASYNC_H

#include "engine/calls/communicator.h"
#include "engine/run/progress.h"

typedef struct bine_async_t {
    bine_pending_t pending; /* its operation is NULL if the call has no data */
    bine_arguments_t arguments;
    bine_description_t description;
    /* The host's callback. It may run in any thread, and inside the progress loop. */
    void (*complete)(struct bine_async_t *async, int error);

    /* For a nonblocking call, while it is pending. */
    bine_ring_t *ring;
    uint64_t number; /* among the ring's calls */
    struct bine_async_t *older;
    struct bine_async_t *newer;
    struct bine_async_t *successor; /* a later call that waits for this one's tag */
} bine_async_t;

/* The caller first sets `arguments`, `description` and `complete`. May return BINE_HANDED_OVER. */
int bine_async_prepare(bine_async_t *async, bine_comm_t *comm, bine_form_t form);

/*
 * The first starts a nonblocking call with the ring's next tag, and the second starts a persistent
 * one. Both may complete the call before they return.
 */
void bine_async_start(bine_async_t *async, bine_ring_t *ring);
void bine_async_restart(bine_async_t *async);

/* Frees a call that is not pending. This is also safe after bine_async_prepare() has failed. */
void bine_async_free(bine_async_t *async);

#endif
