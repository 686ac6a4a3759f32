/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/long_blocks.h"

#include "runtime/shm/single_copy.h"

#include <limits.h>
#include <time.h>

#define CROWDED_ALLTOALL_BYTES (256 * BINE_KIB)

/*
 * A single copy is the usual method where it beats the rings between distant cores, which is the
 * safe choice. It is not for many readers of one buffer, which would queue for its pages.
 */
static const struct {
    bine_method_t *run;
    size_t least_bytes; /* in a block */
    int most_members;
} single_copies[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = {bine_single_copy_allgather, 16 * BINE_KIB, 8},
    [BINE_ALLGATHERV] = {bine_single_copy_allgather, 16 * BINE_KIB, 8},
    [BINE_ALLREDUCE] = {.run = bine_single_copy_allreduce},
    [BINE_ALLTOALL] = {bine_single_copy_alltoall, 16 * BINE_KIB, INT_MAX},
    [BINE_BCAST] = {bine_single_copy_bcast, 256 * BINE_KIB, 4},
    [BINE_GATHER] = {bine_single_copy_gather, 32 * BINE_KIB, INT_MAX},
    [BINE_REDUCE] = {bine_single_copy_reduce_pair, 32 * BINE_KIB, 2},
    [BINE_REDUCE_SCATTER] = {.run = bine_single_copy_reduce_scatter},
    [BINE_REDUCE_SCATTER_BLOCK] = {.run = bine_single_copy_reduce_scatter},
    [BINE_SCATTER] = {bine_single_copy_scatter, 32 * BINE_KIB, INT_MAX},
};

static bool usually_copies_once(bine_collective_t collective, const bine_shm_t *shm, size_t bytes)
{
    if (0 != shm->single_copy_bytes) {
        return bytes >= shm->single_copy_bytes;
    }
    /* Members that take turns on a core find the rings in its cache, unless each has its own
     * readers. */
    if (shm->is_crowded) {
        return BINE_ALLTOALL == collective && bytes >= single_copies[collective].least_bytes
               && bytes * (size_t) shm->size >= CROWDED_ALLTOALL_BYTES;
    }
    return bytes >= single_copies[collective].least_bytes
           && shm->size <= single_copies[collective].most_members;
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

void bine_long_blocks_run(bine_collective_t collective, bine_task_t *task, size_t bytes,
                          bine_method_t *through_rings, bool holds_trials)
{
    bine_shm_t *shm = task->shm;
    bine_method_t *methods[BINE_MOST_METHODS] = {through_rings, single_copies[collective].run,
                                                 bine_single_copy_allreduce_pair};
    size_t cells = bine_min_size(bytes / BINE_SHM_CELL_BYTES, 1 << (BINE_SHM_SIZE_CLASSES - 1));
    bine_trial_t *trial = &shm->trials[collective][bine_floor_log2((int) cells)];
    bine_turn_t turn = {usually_copies_once(collective, shm, bytes), false};
    if (holds_trials) {
        turn = bine_trial_next(trial, turn.method,
                               BINE_ALLREDUCE == collective && 2 == shm->size ? 3 : 2);
    }
    if (!turn.is_timed) {
        methods[turn.method](task);
        return;
    }
    /* The wait for a late member is no part of any method. */
    maximum_of_members(shm, 0);
    uint64_t start = nanoseconds_now();
    methods[turn.method](task);
    bine_trial_record(trial, maximum_of_members(shm, nanoseconds_now() - start), bytes);
}
