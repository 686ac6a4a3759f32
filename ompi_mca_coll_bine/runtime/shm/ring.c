/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/ring.h"

#include "runtime/compat.h"

#include <sched.h>

/* Polls between calls of opal_progress(), which takes long enough to delay an arrival. */
#define POLLS 200

static int polls_between_pauses(const bine_shm_t *shm)
{
    return shm->is_crowded || opal_progress_yield_when_idle || NULL != shm->meanwhile ? 1 : POLLS;
}

static void pause_once(bine_shm_t *shm)
{
    opal_progress();
    if (NULL != shm->escape && OMPI_SUCCESS != bine_fault_of(shm->comm)) {
        longjmp(*shm->escape, 1);
    }
    if (NULL != shm->meanwhile) {
        shm->meanwhile(shm->context);
    }
    if (shm->is_crowded && !opal_progress_yield_when_idle) {
        sched_yield();
    }
}

static uint64_t wait_until(bine_shm_t *shm, const _Atomic uint64_t *counter, uint64_t least)
{
    for (int polls = polls_between_pauses(shm);; pause_once(shm)) {
        for (int i = 0; i < polls; ++i) {
            uint64_t value = atomic_load_explicit(counter, memory_order_acquire);
            if (value >= least) {
                return value;
            }
        }
    }
}

void bine_shm_wait_for_stamp(bine_shm_t *shm, const bine_flag_t *flag, uint64_t stamp)
{
    wait_until(shm, &flag->stamp, stamp);
}

void bine_shm_wait_for_room(bine_shm_t *shm, uint64_t end)
{
    uint64_t slowest = UINT64_MAX;
    for (int member = 0; member < shm->size; ++member) {
        uint64_t read =
            wait_until(shm, &bine_shm_ring(shm, member)->has_read_to, end - BINE_SHM_CELLS);
        slowest = read < slowest ? read : slowest;
    }
    shm->may_write_to = slowest + BINE_SHM_CELLS;
}
