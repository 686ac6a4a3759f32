/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The shared memory of one node's ranks in one communicator.
 *
 * Each member owns a ring of cells, which only it writes. A collective is a series of steps. Every
 * member takes every step, so all agree on its place in the rings without talking. In a step a
 * member may publish one payload, which any number of others read.
 *
 *   publish:  claim -> write the payload -> store the stamp (release)
 *   read:     load the stamp (acquire) until it is this step's -> read the payload
 *
 * Taking a step tells the others that this member has finished reading the earlier ones. A writer
 * looks at that only when it catches up with itself, so calls need no closing barrier.
 */

#ifndef BINE_RUNTIME_SHM_RING_H
#define BINE_RUNTIME_SHM_RING_H

#include "plan/collective.h"
#include "select/trial.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h>

#define BINE_SHM_CELLS 64
#define BINE_SHM_CELL_BYTES ((size_t) 4096)

/* A quarter of the ring, so that a writer never waits for the step just before. */
#define BINE_SHM_STEP_BYTES (BINE_SHM_CELLS / 4 * BINE_SHM_CELL_BYTES)

/* Some processors have lines this long, and others fetch lines in pairs. */
#define BINE_SHM_APART 128

/* Powers of two from one cell on. The last has all longer blocks too. */
#define BINE_SHM_SIZE_CLASSES 13

/* A short payload shares the stamp's cache line, so one miss fetches both. */
typedef struct bine_flag_t {
    alignas(BINE_SHM_APART) char payload[56];
    _Atomic uint64_t stamp;
} bine_flag_t;

typedef struct bine_ring_t {
    alignas(BINE_SHM_APART) _Atomic uint64_t has_read_to;
    alignas(BINE_SHM_APART) long cores;
    bine_flag_t flags[BINE_SHM_CELLS];
    alignas(BINE_SHM_CELL_BYTES) char cells[BINE_SHM_CELLS * BINE_SHM_CELL_BYTES];
    char scratch[BINE_SHM_STEP_BYTES]; /* for partial results that must not touch the output */
} bine_ring_t;

typedef struct bine_shm_t {
    char *rings;
    size_t ring_bytes; /* in whole pages */
    int size;
    int me;
    pid_t process;
    uint64_t position; /* in cells, from the first step on */
    uint64_t may_write_to;
    bool has_single_copy;
    size_t single_copy_bytes; /* the least block for which that is the usual method, or 0 */
    bool holds_trials;
    bool is_crowded; /* more members than cores */
    /* Other work that must go on while this member waits, or NULL. */
    void (*meanwhile)(void *context);
    void *context;
    struct ompi_communicator_t *comm;
    jmp_buf *escape; /* where a wait goes once the communicator has a fault, or NULL */
    bine_trial_t trials[BINE_COLLECTIVE_COUNT][BINE_SHM_SIZE_CLASSES];
} bine_shm_t;

typedef struct bine_slot_t {
    uint64_t start;
    uint64_t end;
    bool is_short;
} bine_slot_t;

/* The slow paths: they drive Open MPI's progress, and yield the core if it is shared. */
void bine_shm_wait_for_room(bine_shm_t *shm, uint64_t end);
void bine_shm_wait_for_stamp(bine_shm_t *shm, const bine_flag_t *flag, uint64_t stamp);

static inline bine_ring_t *bine_shm_ring(const bine_shm_t *shm, int member)
{
    return (bine_ring_t *) (shm->rings + (size_t) member * shm->ring_bytes);
}

/* Takes the next step, whose longest payload has this many bytes. */
static inline bine_slot_t bine_shm_step(bine_shm_t *shm, size_t bytes)
{
    uint64_t start = shm->position;
    uint64_t cells = 0 == bytes ? 1 : (bytes + BINE_SHM_CELL_BYTES - 1) / BINE_SHM_CELL_BYTES;
    if (start % BINE_SHM_CELLS + cells > BINE_SHM_CELLS) {
        start += BINE_SHM_CELLS - start % BINE_SHM_CELLS;
    }
    atomic_store_explicit(&bine_shm_ring(shm, shm->me)->has_read_to, start, memory_order_release);
    shm->position = start + cells;
    return (bine_slot_t){start, shm->position, bytes <= sizeof(((bine_flag_t *) NULL)->payload)};
}

static inline bine_flag_t *bine_shm_flag(const bine_shm_t *shm, bine_slot_t slot, int member)
{
    return &bine_shm_ring(shm, member)->flags[slot.start % BINE_SHM_CELLS];
}

static inline char *bine_shm_payload(const bine_shm_t *shm, bine_slot_t slot, int member)
{
    return slot.is_short ? bine_shm_flag(shm, slot, member)->payload
                         : bine_shm_ring(shm, member)->cells
                               + slot.start % BINE_SHM_CELLS * BINE_SHM_CELL_BYTES;
}

/* Where to write this member's payload. */
static inline char *bine_shm_claim(bine_shm_t *shm, bine_slot_t slot)
{
    if (slot.end > shm->may_write_to) {
        bine_shm_wait_for_room(shm, slot.end);
    }
    return bine_shm_payload(shm, slot, shm->me);
}

static inline void bine_shm_publish(const bine_shm_t *shm, bine_slot_t slot)
{
    atomic_store_explicit(&bine_shm_flag(shm, slot, shm->me)->stamp, slot.end,
                          memory_order_release);
    /* Taking the next flag's line back from its last readers now keeps that out of the next step.
     */
    if (slot.end < shm->may_write_to) {
        bine_shm_ring(shm, shm->me)->flags[slot.end % BINE_SHM_CELLS].payload[0] = 0;
    }
}

/* Takes a step in which every member publishes a value of this size. */
static inline bine_slot_t bine_shm_announce(bine_shm_t *shm, const void *value, size_t bytes)
{
    bine_slot_t slot = bine_shm_step(shm, bytes);
    memcpy(bine_shm_claim(shm, slot), value, bytes);
    bine_shm_publish(shm, slot);
    return slot;
}

/* A member's payload, once it is there. It stays valid until the next step. */
static inline char *bine_shm_await(bine_shm_t *shm, bine_slot_t slot, int member)
{
    const bine_flag_t *flag = bine_shm_flag(shm, slot, member);
    if (atomic_load_explicit(&flag->stamp, memory_order_acquire) != slot.end) {
        bine_shm_wait_for_stamp(shm, flag, slot.end);
    }
    return bine_shm_payload(shm, slot, member);
}

#endif
