/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The MPI request of a nonblocking or persistent collective. */

#ifndef BINE_RUNTIME_REQUEST_H
#define BINE_RUNTIME_REQUEST_H

#include "runtime/channels.h"
#include "runtime/progress.h"

typedef struct bine_request_t {
    ompi_coll_base_nbc_request_t super;
    bine_pending_t pending; /* without an operation for a call of no data */
    bine_arguments_t arguments;
    bine_binding_t binding;
    ompi_datatype_t **types; /* of its blocks, if each has one; or NULL */
    size_t type_count;
    bine_memory_t arrays; /* copies of the counts and displacements */

    /* For a nonblocking one, while it is pending. */
    bine_ring_t *ring;
    uint64_t number; /* in the ring */
    struct bine_request_t *older;
    struct bine_request_t *newer;
    struct bine_request_t *successor; /* which waits for its tag */
} bine_request_t;

void bine_requests_close(void);

/* Holds the communicator, the types and the op until it is freed. NULL if out of memory. */
bine_request_t *bine_request_create(const bine_arguments_t *arguments,
                                    const bine_binding_t *binding, bine_form_t form);

/* For one that is bound: it no longer needs the caller's arrays. False if out of memory. */
bool bine_request_keep_arrays(bine_request_t *request);

/* Starts a nonblocking one, with the ring's next tag. */
void bine_request_start(bine_request_t *request, bine_ring_t *ring);

/* Also returns its operation. */
void bine_request_destroy(bine_request_t *request);

#endif
