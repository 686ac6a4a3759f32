/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What a program runs on, and what has gone wrong with it. */

#ifndef BINE_RUNTIME_CONTEXT_H
#define BINE_RUNTIME_CONTEXT_H

#include "runtime/accessor.h"
#include "runtime/arguments.h"
#include "runtime/reducer.h"
#include "runtime/spares.h"
#include "runtime/transport.h"
#include "shm/copy.h"

typedef struct bine_context_t {
    char *buffers[BINE_BUFFER_COUNT];
    unsigned gaps; /* the set of buffers that can be reached only through their accessors */
    size_t unit_bytes;
    size_t unit_elements; /* in a reduction. A program in blocks has several to a unit */
    const int *ranks;     /* if the program is among some ranks only: which, by their rank in it */
    bine_route_t route;
    int sender_percent;
    bine_reducer_t reducer;
    uint64_t publications; /* the program's are numbered from here */
    const bine_arguments_t *arguments;
    const bine_binding_t *binding;
    size_t short_block_bytes; /* what this rank's blocks hold if that is too little, or SIZE_MAX */
    int error;                /* the first */
    bool has_given_up;
    bool has_left_node; /* it has sent notices, and neither sends nor receives there any more */
    bool fuses;         /* a receive from shared memory may do the action that it feeds */
    bool may_block;     /* in the PML, because the caller is waiting anyway */
    bool may_spin;      /* likewise, on shared memory */
    bool has_referred;  /* a message in its node to the PML */
    bine_accessor_t accessors[2]; /* of the input and the output */
    bine_spares_t spares;
} bine_context_t;

/* For a binding with gaps, or one that copies its input. */
void bine_context_open_accessors(bine_context_t *context);

/*
 * After MPI_ERR_TRUNCATE a rank goes on, so that every message is received and no peer waits. It
 * sends empty messages in place of the data that it lacks, which spreads the error. Where the ranks
 * may be running different programs, it tells its node to stop waiting for it instead. After any
 * other error it also gives up what is in flight.
 */
void bine_context_fail(bine_context_t *context, int error);

static inline bool bine_has_gaps(const bine_context_t *context, bine_address_t address)
{
    return OPAL_UNLIKELY(0 != (context->gaps >> bine_address_buffer(address) & 1));
}

static inline size_t bine_offset_bytes(const bine_context_t *context, bine_address_t address)
{
    return bine_address_offset(address) * context->unit_bytes;
}

/* For an address without gaps. */
static inline char *bine_resolve(const bine_context_t *context, bine_address_t address)
{
    return bine_displace(context->buffers[bine_address_buffer(address)],
                         (ptrdiff_t) bine_offset_bytes(context, address));
}

/* Where the bytes from `skip` past any address on are, or NULL if they are not in one piece. */
static inline char *bine_locate(bine_context_t *context, bine_address_t address, size_t skip,
                                size_t bytes)
{
    return bine_has_gaps(context, address)
               ? bine_accessor_address(&context->accessors[bine_address_buffer(address)],
                                       bine_offset_bytes(context, address) + skip, bytes)
               : bine_displace(bine_resolve(context, address), (ptrdiff_t) skip);
}

/* Both take the bytes from `skip` bytes past any address on. */

static inline void bine_read(bine_context_t *context, bine_address_t address, size_t skip,
                             size_t bytes, char *packed)
{
    if (bine_has_gaps(context, address)) {
        bine_accessor_read(&context->accessors[bine_address_buffer(address)],
                           bine_offset_bytes(context, address) + skip, bytes, packed);
    } else {
        bine_copy(packed, bine_displace(bine_resolve(context, address), (ptrdiff_t) skip), bytes);
    }
}

static inline void bine_write(bine_context_t *context, bine_address_t address, size_t skip,
                              size_t bytes, const char *packed)
{
    if (bine_has_gaps(context, address)) {
        bine_accessor_write(&context->accessors[bine_address_buffer(address)],
                            bine_offset_bytes(context, address) + skip, bytes, packed);
    } else {
        bine_copy(bine_displace(bine_resolve(context, address), (ptrdiff_t) skip), packed, bytes);
    }
}

#endif
