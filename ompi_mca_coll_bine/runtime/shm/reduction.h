/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reductions through the rings, for commutative operations. Operands are reduced straight out of
 * shared memory. Long vectors are cut into a slice per member, so that every core shares the work.
 *
 * Short ones are bracketed as by recursive_exchange, knomial and direct with BINE_SHM_RADIX, so a
 * communicator gives the same bits before and after it gets its shared memory.
 */

#ifndef BINE_RUNTIME_SHM_REDUCTION_H
#define BINE_RUNTIME_SHM_REDUCTION_H

#include "runtime/shm/task.h"

/* With units of no bytes, this is a barrier. */
void bine_shm_allreduce(bine_task_t *task);
void bine_shm_reduce(bine_task_t *task);
void bine_shm_reduce_scatter(bine_task_t *task);

#endif
