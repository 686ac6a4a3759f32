/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A library that the sanitizer ignores, like the rest of Open MPI's code for requests. */

#include "mpi/requests/sanitizer.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's interface */
void __tsan_acquire(void *address);
void __tsan_release(void *address);
/* NOLINTEND(bugprone-reserved-identifier) */

__attribute__((visibility("default"))) bool sanitizer_is_complete(ompi_request_t *request)
{
    bool is_complete = REQUEST_COMPLETE(request);
    if (is_complete) {
        __tsan_acquire(request);
    }
    return is_complete;
}

__attribute__((visibility("default"))) int sanitizer_complete(ompi_request_t *request, bool signals)
{
    __tsan_release(request);
    /* For MPI_Comm_dup, whose own requests any thread may start and complete. */
    __tsan_release(request->req_mpi_object.comm);
    return ompi_request_complete(request, signals);
}
