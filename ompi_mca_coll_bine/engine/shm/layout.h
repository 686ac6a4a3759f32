/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The memory that the processes of a node share. Each process, or member, owns one region of it:
 *
 *   | identity | rendezvous | timings | a mailbox for each reader | cells | spill area |
 *
 * Nothing in it belongs to a communicator, so a new one costs neither memory nor a set-up.
 */

#ifndef BINE_ENGINE_SHM_LAYOUT_H
#define BINE_ENGINE_SHM_LAYOUT_H

#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Data this far apart never share a cache line. x86 fetches pairs, and Arm's are up to 256 B. */
#if defined(__aarch64__) || defined(__s390x__)
#    define BINE_SHM_APART 256
#else
#    define BINE_SHM_APART 128
#endif

/* No cache line is shorter, so a loop with this stride reaches every line. */
#define BINE_SHM_LINE 64

#define BINE_SHM_CELLS 128
#define BINE_SHM_CELL_BYTES ((size_t) 4096)
#define BINE_SHM_MOST_SLOTS 32
#define BINE_SHM_TIMINGS 64
#define BINE_SHM_TIMED_CALLS 6

/* Both match what Open MPI's shared memory allows a sender whose receivers are outside MPI. */
#define BINE_SHM_RENDEZVOUS_COUNT 512
#define BINE_SHM_SPILL_BYTES ((size_t) 4 << 20)

/* This much of the spill area is allocated from the start, and the rest when it is first used. */
#define BINE_SHM_FIRST_SPILL_BYTES ((size_t) 16 << 10)

/* Takes cache lines back from their last readers now, and not during the next message. */
static inline void bine_prefetch_for_writing(const void *start, size_t bytes)
{
    size_t offset = 0;
    do {
#ifdef __x86_64__
        /* The builtin would prefetch for reading, unless the build enables this instruction. */
        __asm__ volatile("prefetchw %0" : : "m"(((const char *) start)[offset]));
#else
        __builtin_prefetch((const char *) start + offset, 1);
#endif
        offset += BINE_SHM_LINE;
    } while (offset < bytes);
}

/* Where the data of a fragment are. */
typedef enum bine_fragment_kind_t {
    BINE_IN_SLOT,
    BINE_IN_CELLS,
    BINE_IN_SENDER, /* a rendezvous: the whole message is still in the sender's buffer */
    BINE_NOTICE     /* no data: the sender has left the operation with an error */
} bine_fragment_kind_t;

/* A message travels as one or more fragments, each with this header. */
typedef struct bine_header_t {
    uint64_t channel;
    uint32_t sequence;
    uint32_t signature;
    uint32_t bytes; /* or the ticket of a rendezvous, or the error of a notice */
    uint16_t index; /* of the first cell, or of the rendezvous */
    uint8_t kind;
    bool is_last;
} bine_header_t;

/* The start of the payload shares the stamp's cache line, so one miss fetches both. */
typedef struct bine_slot_t {
    _Atomic uint64_t stamp;
    bine_header_t header;
    char payload[];
} bine_slot_t;

/* See engine/shm/rendezvous.h. `target` is an address in the receiver's process. */
typedef struct bine_rendezvous_t {
    alignas(BINE_SHM_LINE) _Atomic uint32_t state;
    char *target;
} bine_rendezvous_t;

/* The payload of the fragment that starts a rendezvous. `source` is in the sender's process. */
typedef struct bine_rendezvous_header_t {
    char *source;
    size_t bytes;
    size_t sender_share;
} bine_rendezvous_header_t;

/* A mailbox carries fragments from one member to one other; see engine/shm/mailbox.h. */
typedef struct bine_mailbox_t {
    alignas(BINE_SHM_APART) _Atomic uint64_t taken;
    _Atomic uint64_t heartbeat; /* rises as the reader takes spilled or unexpected fragments */
    alignas(BINE_SHM_APART) _Atomic uint32_t spilled; /* see engine/shm/spill.h */
    atomic_bool is_urgent; /* the writer has rung the reader's bell for this mailbox */
    alignas(BINE_SHM_APART) char slots[];
} bine_mailbox_t;

/* When the member ran the calls of a trial. A torn read can only pick a slower method. */
typedef struct bine_timing_t {
    _Atomic uint64_t trial; /* 0 until the trial is over */
    _Atomic uint64_t starts[BINE_SHM_TIMED_CALLS];
    _Atomic uint64_t ends[BINE_SHM_TIMED_CALLS];
    _Atomic uint64_t bytes[BINE_SHM_TIMED_CALLS];
} bine_timing_t;

/* The start of a region. */
typedef struct bine_region_t {
    pid_t process;
    uint64_t token; /* random; a reader that finds it at `token_address` has the right process */
    char *token_address;
    cpu_set_t cores;
    alignas(BINE_SHM_APART) atomic_bool bell;               /* some writer's mailbox is urgent */
    alignas(BINE_SHM_APART) _Atomic uint32_t unread_spills; /* fragments in the spill area */
    alignas(BINE_SHM_APART) bine_rendezvous_t rendezvous[BINE_SHM_RENDEZVOUS_COUNT];
    bine_timing_t timings[BINE_SHM_TIMINGS]; /* by a hash of the trial */
} bine_region_t;

/* A region's slots take about this much, so with more members they get shorter, then fewer. */
#define BINE_SHM_SLOTS_BYTES ((size_t) 256 << 10)

static inline size_t bine_shm_slot_bytes(int members)
{
    size_t share = BINE_SHM_SLOTS_BYTES / BINE_SHM_MOST_SLOTS / (size_t) members;
    /* An odd number of lines spreads the stamps over the sets of a cache. */
    return BINE_SHM_APART * ((share < 1024 ? share : 1024) / BINE_SHM_APART | 1);
}

static inline size_t bine_shm_slot_count(int members)
{
    size_t slots = BINE_SHM_MOST_SLOTS;
    while (slots > 4 && slots * BINE_SHM_APART * (size_t) members > BINE_SHM_SLOTS_BYTES) {
        slots /= 2;
    }
    return slots;
}

static inline size_t bine_shm_mailbox_offset(int members, int reader)
{
    size_t slots_bytes = bine_shm_slot_count(members) * bine_shm_slot_bytes(members);
    return sizeof(bine_region_t) + (size_t) reader * (sizeof(bine_mailbox_t) + slots_bytes);
}

static inline size_t bine_shm_cells_offset(int members)
{
    return (bine_shm_mailbox_offset(members, members) + BINE_SHM_CELL_BYTES - 1)
           & -BINE_SHM_CELL_BYTES;
}

static inline size_t bine_shm_spill_offset(int members)
{
    return bine_shm_cells_offset(members) + BINE_SHM_CELLS * BINE_SHM_CELL_BYTES;
}

static inline size_t bine_shm_region_bytes(int members)
{
    return bine_shm_spill_offset(members) + BINE_SHM_SPILL_BYTES;
}

#endif
