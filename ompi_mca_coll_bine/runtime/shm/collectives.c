/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/collectives.h"

#include "runtime/shm/long_blocks.h"
#include "runtime/shm/movement.h"
#include "runtime/shm/reduction.h"

static bine_method_t *const through_rings[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = bine_shm_allgather,
    [BINE_ALLGATHERV] = bine_shm_allgather,
    [BINE_ALLREDUCE] = bine_shm_allreduce,
    [BINE_ALLTOALL] = bine_shm_alltoall,
    [BINE_BARRIER] = bine_shm_allreduce,
    [BINE_BCAST] = bine_shm_bcast,
    [BINE_GATHER] = bine_shm_gather,
    [BINE_REDUCE] = bine_shm_reduce,
    [BINE_REDUCE_SCATTER] = bine_shm_reduce_scatter,
    [BINE_REDUCE_SCATTER_BLOCK] = bine_shm_reduce_scatter,
    [BINE_SCATTER] = bine_shm_scatter,
};

/*
 * A member that meets a fault leaves from the middle of its wait. If it took the remaining steps,
 * it would publish data that it never got, and a peer could take that for a result.
 */
static int run_until_fault(bine_method_t *run, bine_task_t *task)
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

static inline int run_task(bine_collective_t collective, bine_task_t *task, bool holds_trials)
{
    /* Once begun, a member must not fail, or the others would read what it has not reduced. */
    if (NULL != task->op && !bine_datatype_is_dense(task->type, 2)
        && !bine_datatype_reserve(task->type, task->reduction)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    if (OPAL_UNLIKELY(bine_survives_faults())) {
        return run_until_fault(through_rings[collective], task);
    }
    size_t bytes = bine_task_longest_block(task) * task->unit_bytes;
    if (bine_can_copy_once(collective, task->shm, bytes)) {
        bine_long_blocks_run(collective, task, bytes, through_rings[collective], holds_trials);
    } else {
        through_rings[collective](task);
    }
    return task->error;
}

/* No trials: a member's time would include the messages that it handles while it waits. */
int bine_shm_run_task(bine_collective_t collective, bine_task_t *task)
{
    return run_task(collective, task, false);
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
    return run_task(call->collective, &task, task.shm->holds_trials);
}
