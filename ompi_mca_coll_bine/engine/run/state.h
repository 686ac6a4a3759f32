/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The state of a running program: its buffers, its route, and any error so far. */

#ifndef BINE_ENGINE_RUN_STATE_H
#define BINE_ENGINE_RUN_STATE_H

#include "engine/buffers/accessor.h"
#include "engine/buffers/description.h"
#include "engine/buffers/pack_buffers.h"
#include "engine/buffers/reducer.h"
#include "engine/run/route.h"
#include "engine/shm/copy.h"

typedef struct bine_state_t {
    char *buffers[BINE_BUFFER_COUNT];
    unsigned noncontiguous; /* a bit for each buffer that only its accessor can reach */
    size_t unit_bytes;
    size_t unit_elements; /* per unit of a reduction; several for a program in blocks */
    const int *ranks;     /* maps a batch's ranks to the communicator's; or NULL */
    bine_route_t route;
    int sender_percent;
    bine_reducer_t reducer;
    uint64_t publications; /* is added to the program's publication numbers */
    const bine_arguments_t *arguments;
    const bine_description_t *description;
    int error;          /* the first that has occurred */
    bool is_irregular;  /* after an error or a short message; see engine/run/lengths.h */
    size_t block_bytes; /* if irregular: the real length of this rank's blocks */
    bool has_given_up;
    bool has_left_node;  /* it has sent notices, and no longer uses shared memory */
    bool fuses;          /* a receive from shared memory may do the action that it feeds */
    bool may_block;      /* may use the host's blocking calls, since the caller waits anyway */
    bool may_spin;       /* may spin on shared memory, for the same reason */
    bool has_redirected; /* a message within the node has been redirected to the host */
    bine_accessor_t accessors[2]; /* of the input and the output */
    bine_pack_buffers_t pack_buffers;
} bine_state_t;

/* Sets up the accessors, for a call that bine_description_is_plain() rejects. */
void bine_state_open_accessors(bine_state_t *state);

/*
 * Records an error. After BINE_TRUNCATED a rank goes on, so that every message is received and no
 * peer waits. It sends empty messages instead of the data that it lacks, which spreads the error.
 * Where the ranks may be running different programs, it tells its node to stop waiting for it
 * instead. After any other error it also cancels its requests.
 */
void bine_state_fail(bine_state_t *state, int error);

static inline bool bine_is_noncontiguous(const bine_state_t *state, bine_address_t address)
{
    return BINE_UNLIKELY(0 != (state->noncontiguous >> bine_address_buffer(address) & 1));
}

static inline size_t bine_offset_bytes(const bine_state_t *state, bine_address_t address)
{
    return bine_address_offset(address) * state->unit_bytes;
}

/* Turns an address in a contiguous buffer into a pointer. */
static inline char *bine_resolve(const bine_state_t *state, bine_address_t address)
{
    return bine_displace(state->buffers[bine_address_buffer(address)],
                         (ptrdiff_t) bine_offset_bytes(state, address));
}

/* A pointer to the bytes at `address` plus `skip`, or NULL if they are not contiguous. */
static inline char *bine_locate(bine_state_t *state, bine_address_t address, size_t skip,
                                size_t bytes)
{
    return bine_is_noncontiguous(state, address)
               ? bine_accessor_address(&state->accessors[bine_address_buffer(address)],
                                       bine_offset_bytes(state, address) + skip, bytes)
               : bine_displace(bine_resolve(state, address), (ptrdiff_t) skip);
}

/* These two read and write the bytes at `address` plus `skip`, in a buffer of any kind. */

static inline void bine_read(bine_state_t *state, bine_address_t address, size_t skip, size_t bytes,
                             char *packed)
{
    if (bine_is_noncontiguous(state, address)) {
        bine_accessor_read(&state->accessors[bine_address_buffer(address)],
                           bine_offset_bytes(state, address) + skip, bytes, packed);
    } else {
        bine_copy(packed, bine_displace(bine_resolve(state, address), (ptrdiff_t) skip), bytes);
    }
}

static inline void bine_write(bine_state_t *state, bine_address_t address, size_t skip,
                              size_t bytes, const char *packed)
{
    if (bine_is_noncontiguous(state, address)) {
        bine_accessor_write(&state->accessors[bine_address_buffer(address)],
                            bine_offset_bytes(state, address) + skip, bytes, packed);
    } else {
        bine_copy(bine_displace(bine_resolve(state, address), (ptrdiff_t) skip), packed, bytes);
    }
}

#endif
