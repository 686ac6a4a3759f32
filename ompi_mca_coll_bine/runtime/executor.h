/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Runs programs on Open MPI's PML. */

#ifndef BINE_RUNTIME_EXECUTOR_H
#define BINE_RUNTIME_EXECUTOR_H

#include "runtime/arguments.h"

typedef struct bine_executor_t {
    bine_memory_t scratch;
    bine_memory_t bounce;
    bine_memory_t bookkeeping;
    bine_memory_t reduction;
    /* After an error, a send that cannot be cancelled may still be reading these buffers. */
    bool is_lent;
} bine_executor_t;

/* Frees a request that is complete, and returns its error. */
static inline int bine_request_retire(ompi_request_t **request)
{
    opal_atomic_rmb();
    int error = (*request)->req_status.MPI_ERROR;
    ompi_request_free(request);
    return error;
}

/* Returns an Open MPI or MPI error code. Either way, no request is left behind. */
int bine_executor_run(bine_executor_t *executor, const bine_program_t *program,
                      const bine_arguments_t *arguments, const bine_binding_t *binding);

#endif
