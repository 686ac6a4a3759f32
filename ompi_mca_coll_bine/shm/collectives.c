/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "shm/collectives.h"

#include "shm/movement.h"
#include "shm/reduction.h"
#include "shm/single_copy.h"

#include <limits.h>

#define CROWDED_ALLTOALL_BYTES (256 * BINE_KIB)

/*
 * Between cores that share a cache the rings are faster at any size. Between distant ones a line
 * costs two trips, and from these sizes on the rings fall behind a single copy, so that is the safe
 * choice. It is not for many readers of one buffer, which would queue for its pages.
 */
typedef struct method_t {
    void (*through_rings)(bine_task_t *task);
    void (*by_single_copy)(bine_task_t *task);
    size_t least_bytes; /* in a block */
    int most_members;
} method_t;

static const method_t methods[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = {bine_shm_allgather, bine_single_copy_allgather, 16 * BINE_KIB, 8},
    [BINE_ALLGATHERV] = {bine_shm_allgather, bine_single_copy_allgather, 16 * BINE_KIB, 8},
    [BINE_ALLREDUCE] = {.through_rings = bine_shm_allreduce},
    [BINE_ALLTOALL] = {bine_shm_alltoall, bine_single_copy_alltoall, 16 * BINE_KIB, INT_MAX},
    [BINE_BARRIER] = {.through_rings = bine_shm_allreduce},
    [BINE_BCAST] = {bine_shm_bcast, bine_single_copy_bcast, 256 * BINE_KIB, 4},
    [BINE_GATHER] = {bine_shm_gather, bine_single_copy_gather, 32 * BINE_KIB, INT_MAX},
    [BINE_REDUCE] = {bine_shm_reduce, bine_single_copy_reduce_pair, 96 * BINE_KIB, 2},
    [BINE_REDUCE_SCATTER] = {.through_rings = bine_shm_reduce_scatter},
    [BINE_REDUCE_SCATTER_BLOCK] = {.through_rings = bine_shm_reduce_scatter},
    [BINE_SCATTER] = {bine_shm_scatter, bine_single_copy_scatter, 32 * BINE_KIB, INT_MAX},
};

static inline bool copies_once(const method_t *method, const bine_task_t *task)
{
    const bine_shm_t *shm = task->shm;
    size_t bytes = bine_task_longest_block(task) * task->unit_bytes;
    if (bytes < method->least_bytes || shm->size > method->most_members || 1 == shm->size
        || !shm->has_single_copy) {
        return false;
    }
    /* Members that take turns on a core find the rings in its cache, unless each has its own
     * readers. */
    return !shm->is_crowded
           || (bine_single_copy_alltoall == method->by_single_copy
               && bytes >= CROWDED_ALLTOALL_BYTES);
}

/*
 * A member that meets a fault leaves from the middle of its wait. If it took the remaining steps,
 * it would publish data that it never got, and a peer could take that for a result.
 */
static int run_until_fault(void (*run)(bine_task_t *task), bine_task_t *task)
{
    jmp_buf escape;
    task->shm->escape = &escape;
    if (0 != setjmp(escape) || OMPI_SUCCESS != bine_fault_of(task->shm->comm)) {
        task->error = bine_fault_of(task->shm->comm);
    } else {
        run(task);
    }
    task->shm->escape = NULL;
    return task->error;
}

int bine_shm_run_task(bine_collective_t collective, bine_task_t *task)
{
    /* Once it has begun, a member must not fail, or the others would read what it has not reduced.
     */
    if (NULL != task->op && !bine_datatype_is_dense(task->type, 2)
        && !bine_datatype_reserve(task->type, task->reduction)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    const method_t *method = &methods[collective];
    if (OPAL_UNLIKELY(bine_survives_faults())) {
        return run_until_fault(method->through_rings, task);
    }
    (copies_once(method, task) ? method->by_single_copy : method->through_rings)(task);
    return task->error;
}

int bine_shm_run_call(const bine_arguments_t *arguments, const bine_binding_t *binding,
                      bine_memory_t *reduction)
{
    const bine_call_t *call = &binding->call;
    bine_task_t task = {.shm = binding->shm,
                        .input = binding->input,
                        .output = binding->output,
                        .root = call->root,
                        .count = call->count,
                        .longer_blocks = 0,
                        .offsets = call->offsets,
                        .places = binding->layout.places,
                        .unit_bytes = call->unit_bytes,
                        .op = arguments->op,
                        .type = arguments->receive.type,
                        .reduction = reduction,
                        .error = OMPI_SUCCESS};
    if (binding->layout.in_place) {
        bool is_one_block = NULL == task.op && bine_collective_has_blocks(call->collective);
        size_t own = is_one_block ? bine_task_block(&task, call->rank).offset : 0;
        if (BINE_SCATTER == call->collective) {
            task.output = task.input + own;
        } else {
            task.input = task.output + own;
        }
    }
    return bine_shm_run_task(call->collective, &task);
}
