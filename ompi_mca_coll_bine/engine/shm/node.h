/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One member's private view of its node's shared memory. */

#ifndef BINE_ENGINE_SHM_NODE_H
#define BINE_ENGINE_SHM_NODE_H

#include "engine/shm/cells.h"
#include "engine/shm/mailbox.h"
#include "engine/shm/unexpected.h"

typedef enum bine_access_t {
    BINE_ACCESS_UNTRIED,
    BINE_ACCESS_WORKS,
    BINE_ACCESS_DENIED
} bine_access_t;

typedef struct bine_peer_t {
    bine_queue_t in;
    bine_unexpected_t unexpected;
    uint32_t uncopied_spill; /* the rest of a list of spills, if memory ran out; see spill.h */
    bine_access_t access;    /* of this process to the peer's memory */
    const char *cells;
    char *spill_area;
    bine_region_t *region;

    bine_queue_t out;
    uint64_t reclaimed; /* slots before this are known to be taken */
    bool is_spilling;   /* when last polled, the peer had yet to take its spills */
    bool is_behind;     /* when last polled, the mailbox was nearly full */
    bool refuses_rendezvous;
    bool has_ignored_rendezvous;
    int held_cells;
    uint64_t activity;                        /* slots taken plus the heartbeat, when last polled */
    uint64_t silent_since;                    /* when that sum last changed, in nanoseconds */
    int16_t first_cells[BINE_SHM_MOST_SLOTS]; /* of each posted slot, or BINE_NO_CELL */
} bine_peer_t;

typedef struct bine_shm_options_t {
    bool allows_single_copy;
    bool allows_remote_writes;
    size_t spill_bytes; /* how much of the spill area may be used */
} bine_shm_options_t;

typedef struct bine_shm_t {
    int size;
    int me;
    bine_shm_options_t options;
    bool is_oversubscribed;
    uint64_t token;
    char *own_cells;
    bine_cells_t cells;
    size_t spilled_bytes;
    int free_rendezvous_count;
    uint16_t free_rendezvous[BINE_SHM_RENDEZVOUS_COUNT];
    uint8_t **generations; /* by context id; see engine/shm/context_ids.h */
    size_t context_count;
    struct bine_shm_t *next; /* for its owner to list them */
    bine_peer_t peers[];
} bine_shm_t;

/* What matches the messages of an operation, and how they are sent. */
typedef struct bine_envelope_t {
    uint64_t channel;           /* see engine/shm/channel.h */
    const uint8_t *generations; /* by member: the rest of the channel */
    uint64_t sequence;          /* its number in the channel, from 1; 0 if members may skip calls */
    uint32_t signature;       /* members that differ in it run programs that do not fit together */
    size_t unit_bytes;        /* fragments hold whole units where they can */
    size_t single_copy_bytes; /* the shortest message that goes by rendezvous */
    size_t eager_bytes;       /* the longest message that does not wait for an absent receiver */
    bool streams;             /* cells are written past the cache */
} bine_envelope_t;

/*
 * Joins `size` zeroed regions that lie `region_bytes` apart, as member `me`. Other members may use
 * this one only after they have learnt that this has returned. NULL if out of memory.
 */
bine_shm_t *bine_shm_join(char *regions, size_t region_bytes, int size, int me,
                          bine_shm_options_t options);
void bine_shm_free(bine_shm_t *shm);

/* The number of cores on which at least one member may run. All must have joined. */
int bine_shm_core_count(const bine_shm_t *shm);

uint64_t bine_shm_nanoseconds(void);

#endif
