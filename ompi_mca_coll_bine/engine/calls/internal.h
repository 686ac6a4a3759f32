/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Collectives that bine makes for itself. They are neither counted nor timed, and never forced. */

#ifndef BINE_ENGINE_CALLS_INTERNAL_H
#define BINE_ENGINE_CALLS_INTERNAL_H

#include "engine/calls/communicator.h"
#include "engine/run/pool.h"

/*
 * Returns an operation that is bound to a call with equal blocks, or NULL if out of memory. The
 * caller has zeroed `description` and set its form, and gives the operation its tag. Without
 * `comm`, the call uses neither the topology nor shared memory.
 */
bine_operation_t *bine_internal_bind(const bine_comm_t *comm, const bine_arguments_t *arguments,
                                     bine_description_t *description);

#endif
