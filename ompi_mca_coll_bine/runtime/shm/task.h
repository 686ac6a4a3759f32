/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One collective among the members of a node, on packed buffers. */

#ifndef BINE_RUNTIME_SHM_TASK_H
#define BINE_RUNTIME_SHM_TASK_H

#include "plan/arithmetic.h"
#include "plan/call.h"
#include "runtime/datatype.h"
#include "runtime/shm/ring.h"

#include <string.h>

typedef struct bine_task_t {
    bine_shm_t *shm;
    /* In place, both point to where the input and the output are. NULL if there is none. */
    char *input;
    char *output;
    int root; /* a member */

    /* As in a call and its layout. The first `longer_blocks` have one more unit. */
    size_t count;
    size_t longer_blocks;
    const size_t *offsets;
    const size_t *places;
    size_t unit_bytes;

    ompi_op_t *op;
    ompi_datatype_t *type;
    bine_memory_t *reduction;

    /* The first error. The member still takes every step, so that its peers do not hang. */
    int error;
} bine_task_t;

static inline bine_range_t bine_task_block(const bine_task_t *task, int member)
{
    if (NULL != task->offsets) {
        return (bine_range_t){(NULL == task->places ? task->offsets : task->places)[member],
                              task->offsets[member + 1] - task->offsets[member]};
    }
    size_t index = (size_t) member;
    return (bine_range_t){index * task->count + bine_min_size(index, task->longer_blocks),
                          task->count + (index < task->longer_blocks)};
}

/* Cuts a whole vector into a block for each member. */
static inline void bine_task_slice(bine_task_t *task)
{
    task->longer_blocks = task->count % (size_t) task->shm->size;
    task->count /= (size_t) task->shm->size;
}

static inline size_t bine_task_longest_block(const bine_task_t *task)
{
    size_t longest = NULL == task->offsets ? task->count + (0 != task->longer_blocks) : 0;
    for (int member = 0; NULL != task->offsets && member < task->shm->size; ++member) {
        longest = bine_max_size(longest, bine_task_block(task, member).length);
    }
    return longest;
}

/* The part of a block that starts `done` units in, and has at most `piece`. */
static inline bine_range_t bine_task_piece(const bine_task_t *task, int member, size_t done,
                                           size_t piece)
{
    bine_range_t block = bine_task_block(task, member);
    done = bine_min_size(done, block.length);
    return (bine_range_t){block.offset + done, bine_min_size(piece, block.length - done)};
}

/* The member `shift` places up the circle, for a shift between -size and size. */
static inline int bine_task_member(const bine_task_t *task, int from, int shift)
{
    int member = from + shift;
    return member < 0 ? member + task->shm->size
                      : member - (member >= task->shm->size ? task->shm->size : 0);
}

static inline void bine_task_copy(const bine_task_t *task, char *to, const char *from, size_t units)
{
    if (to != from && 0 != units * task->unit_bytes) {
        memcpy(to, from, units * task->unit_bytes);
    }
}

static inline void bine_task_publish(const bine_task_t *task, bine_slot_t slot, const char *from,
                                     size_t units)
{
    bine_task_copy(task, bine_shm_claim(task->shm, slot), from, units);
    bine_shm_publish(task->shm, slot);
}

static inline void bine_task_fail(bine_task_t *task, int error)
{
    task->error = OMPI_SUCCESS == task->error ? error : task->error;
}

/* result = left op right. The result may be either operand. */
static inline void bine_task_combine(bine_task_t *task, char *result, char *left, char *right,
                                     size_t units)
{
    if (0 != task->unit_bytes) {
        bine_task_fail(task, bine_datatype_combine(task->op, left, right, result, units, task->type,
                                                   task->reduction));
    }
}

/* The units per step for a payload of `units`: several steps, if it pays to overlap them. */
static inline size_t bine_task_chunk(const bine_task_t *task, size_t units)
{
    size_t bytes = units * task->unit_bytes;
    if (bytes <= BINE_SHM_CELL_BYTES) {
        return bine_max_size(units, 1);
    }
    /* Members that take turns on a core overlap nothing, and pay a switch for every step. */
    size_t cells =
        (task->shm->is_crowded ? bytes + BINE_SHM_CELL_BYTES : bytes / 4) / BINE_SHM_CELL_BYTES;
    size_t chunk =
        bine_min_size(bine_max_size(cells, 1) * BINE_SHM_CELL_BYTES, BINE_SHM_STEP_BYTES);
    return bine_min_size(units, bine_max_size(chunk / task->unit_bytes, 1));
}

#endif
