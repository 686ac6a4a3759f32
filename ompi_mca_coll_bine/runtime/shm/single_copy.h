/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Collectives that copy straight between the members' buffers. The copies are shared out so that
 * no core does all of them.
 *
 * Reductions give the bits that the rings give, even for the maximum of signed zeros: operands come
 * in the same order, and pieces start at whole cells, which a vectorised op treats alike. Only a
 * sum may swap two, which shows in nothing but the choice between two different NaNs.
 */

#ifndef BINE_RUNTIME_SHM_SINGLE_COPY_H
#define BINE_RUNTIME_SHM_SINGLE_COPY_H

#include "runtime/shm/task.h"

void bine_single_copy_allgather(bine_task_t *task);
void bine_single_copy_allreduce(bine_task_t *task);
void bine_single_copy_alltoall(bine_task_t *task);
void bine_single_copy_bcast(bine_task_t *task);
void bine_single_copy_gather(bine_task_t *task);

void bine_single_copy_reduce_scatter(bine_task_t *task);
void bine_single_copy_scatter(bine_task_t *task);

/* For two members. */
void bine_single_copy_allreduce_pair(bine_task_t *task);
void bine_single_copy_reduce_pair(bine_task_t *task);

#endif
