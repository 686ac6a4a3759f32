/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Copies the arrays of a request, which Fortran's bindings may free when the function returns.
 */

#ifndef BINE_COMMON_ARRAYS_H
#define BINE_COMMON_ARRAYS_H

#include "engine/calls/async.h"

/* `*copy` gets the types of all blocks, which the caller frees; or NULL. False if out of memory. */
bool bine_copy_types(bine_arguments_t *arguments, bine_host_type_t ***copy);

/* The same, for any call. Call it before bine_async_prepare(). */
static inline bool bine_keep_types(bine_async_t *async, bine_host_type_t ***copy)
{
    *copy = NULL;
    return (NULL == async->arguments.send.types && NULL == async->arguments.receive.types)
           || bine_copy_types(&async->arguments, copy);
}

/* For the counts and displacements. Call it after bine_async_prepare(). False if out of memory. */
bool bine_keep_arrays(bine_async_t *async, bine_memory_t *room);

#endif
