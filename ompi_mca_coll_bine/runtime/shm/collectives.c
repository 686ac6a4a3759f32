/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/collectives.h"

#include "runtime/shm/movement.h"
#include "runtime/shm/reduction.h"
#include "runtime/shm/single_copy.h"

#include <limits.h>
#include <time.h>

#define CROWDED_ALLTOALL_BYTES (256 * BINE_KIB)

/*
 * A single copy is the usual method where it beats the rings between distant cores, which is the
 * safe choice. It is not for many readers of one buffer, which would queue for its pages.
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
    [BINE_ALLREDUCE] = {bine_shm_allreduce, bine_single_copy_allreduce},
    [BINE_ALLTOALL] = {bine_shm_alltoall, bine_single_copy_alltoall, 16 * BINE_KIB, INT_MAX},
    [BINE_BARRIER] = {.through_rings = bine_shm_allreduce},
    [BINE_BCAST] = {bine_shm_bcast, bine_single_copy_bcast, 256 * BINE_KIB, 4},
    [BINE_GATHER] = {bine_shm_gather, bine_single_copy_gather, 32 * BINE_KIB, INT_MAX},
    [BINE_REDUCE] = {bine_shm_reduce, bine_single_copy_reduce_pair, 96 * BINE_KIB, 2},
    [BINE_REDUCE_SCATTER] = {bine_shm_reduce_scatter, bine_single_copy_reduce_scatter},
    [BINE_REDUCE_SCATTER_BLOCK] = {bine_shm_reduce_scatter, bine_single_copy_reduce_scatter},
    [BINE_SCATTER] = {bine_shm_scatter, bine_single_copy_scatter, 32 * BINE_KIB, INT_MAX},
};

static inline bool can_copy_once(bine_collective_t collective, const bine_shm_t *shm, size_t bytes)
{
    return bytes >= BINE_SHM_CELL_BYTES && shm->has_single_copy && shm->size > 1
           && (BINE_REDUCE != collective || 2 == shm->size);
}

static bool usually_copies_once(bine_collective_t collective, const bine_shm_t *shm, size_t bytes)
{
    if (0 != shm->single_copy_bytes) {
        return bytes >= shm->single_copy_bytes;
    }
    /* Members that take turns on a core find the rings in its cache, unless each has its own
     * readers. */
    if (shm->is_crowded) {
        return BINE_ALLTOALL == collective && bytes >= methods[collective].least_bytes
               && bytes * (size_t) shm->size >= CROWDED_ALLTOALL_BYTES;
    }
    return bytes >= methods[collective].least_bytes
           && shm->size <= methods[collective].most_members;
}

static uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t) now.tv_sec * 1000000000 + (uint64_t) now.tv_nsec;
}

/* A barrier too. */
static uint64_t maximum_of_members(bine_shm_t *shm, uint64_t own)
{
    bine_slot_t slot = bine_shm_announce(shm, &own, sizeof(own));
    uint64_t maximum = 0;
    for (int member = 0; member < shm->size; ++member) {
        uint64_t value;
        memcpy(&value, bine_shm_await(shm, slot, member), sizeof(value));
        maximum = value > maximum ? value : maximum;
    }
    return maximum;
}

static void run_with_trials(bine_collective_t collective, bine_task_t *task, size_t bytes)
{
    bine_shm_t *shm = task->shm;
    size_t cells = bine_min_size(bytes / BINE_SHM_CELL_BYTES, 1 << (BINE_SHM_SIZE_CLASSES - 1));
    bine_trial_t *trial = &shm->trials[collective][bine_floor_log2((int) cells)];
    void (*const runners[BINE_MOST_METHODS])(bine_task_t *) = {methods[collective].through_rings,
                                                               methods[collective].by_single_copy,
                                                               bine_single_copy_allreduce_pair};
    int count = BINE_ALLREDUCE == collective && 2 == shm->size ? 3 : 2;
    bine_turn_t turn = bine_trial_next(trial, usually_copies_once(collective, shm, bytes), count);
    void (*run)(bine_task_t *) = runners[turn.method];
    if (!turn.is_timed) {
        run(task);
        return;
    }
    /* The wait for a late member is no part of either method. */
    maximum_of_members(shm, 0);
    uint64_t start = nanoseconds_now();
    run(task);
    bine_trial_record(trial, maximum_of_members(shm, nanoseconds_now() - start), bytes);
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

static inline int run_task(bine_collective_t collective, bine_task_t *task, bool holds_trials)
{
    /* Once begun, a member must not fail, or the others would read what it has not reduced. */
    if (NULL != task->op && !bine_datatype_is_dense(task->type, 2)
        && !bine_datatype_reserve(task->type, task->reduction)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    const method_t *method = &methods[collective];
    if (OPAL_UNLIKELY(bine_survives_faults())) {
        return run_until_fault(method->through_rings, task);
    }
    size_t bytes = bine_task_longest_block(task) * task->unit_bytes;
    if (!can_copy_once(collective, task->shm, bytes)) {
        method->through_rings(task);
    } else if (holds_trials) {
        run_with_trials(collective, task, bytes);
    } else {
        (usually_copies_once(collective, task->shm, bytes) ? method->by_single_copy
                                                           : method->through_rings)(task);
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
