/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Long messages copied once, from one process's buffer to another's, by Linux's CMA calls. */

#ifndef BINE_SHM_SINGLE_COPY_H
#define BINE_SHM_SINGLE_COPY_H

#include "shm/task.h"

/* Tries it out. Collective, and true only if it works for every member and all allow it. */
bool bine_single_copy_works(bine_shm_t *shm, bool allowed);

void bine_single_copy_allgather(bine_task_t *task);
void bine_single_copy_alltoall(bine_task_t *task);
void bine_single_copy_bcast(bine_task_t *task);
void bine_single_copy_gather(bine_task_t *task);
void bine_single_copy_scatter(bine_task_t *task);

void bine_single_copy_reduce_pair(bine_task_t *task);

#endif
