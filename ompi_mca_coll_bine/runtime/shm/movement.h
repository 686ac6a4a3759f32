/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Data movement through the rings: one copy in and one copy out, overlapped chunk by chunk. */

#ifndef BINE_RUNTIME_SHM_MOVEMENT_H
#define BINE_RUNTIME_SHM_MOVEMENT_H

#include "runtime/shm/task.h"

void bine_shm_allgather(bine_task_t *task);
void bine_shm_alltoall(bine_task_t *task);
void bine_shm_bcast(bine_task_t *task);
void bine_shm_gather(bine_task_t *task);
void bine_shm_scatter(bine_task_t *task);

/* Called with each piece that reaches this member. It is `done` units into its block. */
typedef void bine_shm_taker_t(bine_task_t *task, void *context, int source, char *piece,
                              size_t done, size_t units);

/*
 * Hands each member one piece of its block from every other member's input, starting with the
 * next member. Short pieces share a step.
 */
static inline void bine_shm_deal(bine_task_t *task, size_t done, size_t piece,
                                 bine_shm_taker_t *take, void *context)
{
    bine_shm_t *shm = task->shm;
    size_t piece_bytes = piece * task->unit_bytes;
    size_t own_units = bine_task_piece(task, shm->me, done, piece).length;
    int batch = shm->size - 1;
    if ((size_t) batch * piece_bytes > BINE_SHM_STEP_BYTES) {
        batch = (int) (BINE_SHM_STEP_BYTES / piece_bytes);
    }

    for (int first = 1; first < shm->size; first += batch) {
        int turns = bine_min(batch, shm->size - first);
        bine_slot_t slot = bine_shm_step(shm, (size_t) turns * piece_bytes);
        char *payload = bine_shm_claim(shm, slot);
        for (int i = 0; i < turns; ++i) {
            bine_range_t range =
                bine_task_piece(task, bine_task_member(task, shm->me, -(first + i)), done, piece);
            bine_task_copy(task, payload + (size_t) i * piece_bytes,
                           task->input + range.offset * task->unit_bytes, range.length);
        }
        bine_shm_publish(shm, slot);
        for (int i = 0; i < turns && 0 != own_units; ++i) {
            int source = bine_task_member(task, shm->me, first + i);
            take(task, context, source,
                 bine_shm_await(shm, slot, source) + (size_t) i * piece_bytes, done, own_units);
        }
    }
}

/*
 * One piece of every block goes to the output of the root, or of all if it is BINE_NOBODY. This
 * member's own is at `own`.
 */
void bine_shm_collect(bine_task_t *task, int root, size_t done, size_t piece, const char *own);

#endif
