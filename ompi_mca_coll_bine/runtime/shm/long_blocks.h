/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Chooses between the rings and a single copy, for blocks that are long enough to have a choice. */

#ifndef BINE_RUNTIME_SHM_LONG_BLOCKS_H
#define BINE_RUNTIME_SHM_LONG_BLOCKS_H

#include "runtime/shm/task.h"

typedef void bine_method_t(bine_task_t *task);

/* `bytes` are those of the longest block. */
static inline bool bine_can_copy_once(bine_collective_t collective, const bine_shm_t *shm,
                                      size_t bytes)
{
    return bytes >= BINE_SHM_CELL_BYTES && shm->has_single_copy && shm->size > 1
           && (BINE_REDUCE != collective || 2 == shm->size);
}

void bine_long_blocks_run(bine_collective_t collective, bine_task_t *task, size_t bytes,
                          bine_method_t *through_rings, bool holds_trials);

#endif
