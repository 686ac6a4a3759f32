/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The first step of a call. It turns the arguments of an MPI collective into a description: a call
 * on packed bytes, which is all that the core and the programs know of it.
 */

#ifndef BINE_ENGINE_BUFFERS_DESCRIPTION_H
#define BINE_ENGINE_BUFFERS_DESCRIPTION_H

#include "core/plan/arithmetic.h"
#include "core/program/placement.h"
#include "core/select/candidates.h"
#include "engine/buffers/operand.h"
#include "engine/kernels.h"

/* The arguments of an MPI call. In place, only the operand that holds the data has any blocks. */
typedef struct bine_arguments_t {
    bine_collective_t collective;
    int root;
    bool in_place;
    bine_operand_t send;
    bine_operand_t receive;
    bine_host_op_t *op;
    bine_host_comm_t *comm;
} bine_arguments_t;

/* How the block that a rank sends to itself fits its receive. A misfit is an erroneous call. */
typedef enum bine_own_block_t {
    BINE_OWN_BLOCK_FITS,
    BINE_OWN_BLOCK_IS_SHORT, /* less is sent than there is room for */
    BINE_OWN_BLOCK_IS_LONG
} bine_own_block_t;

static inline bine_own_block_t bine_compare_own_block(size_t sent, size_t room)
{
    return sent == room  ? BINE_OWN_BLOCK_FITS
           : sent < room ? BINE_OWN_BLOCK_IS_SHORT
                         : BINE_OWN_BLOCK_IS_LONG;
}

typedef struct bine_description_t {
    bine_call_t call;
    bine_layout_t layout;
    bine_form_t form;
    /* Besides the call itself, these four decide what serves it. */
    int forced;                        /* the value of the algorithm parameter */
    bine_candidate_t candidate;        /* the algorithm that timing has chosen */
    const bine_constraint_t *obstacle; /* why the host must serve it, or NULL */
    const bine_algorithm_t *internal;  /* the algorithm of a call of bine's own, or NULL */
    size_t bytes;                      /* the size of the call */
    size_t table_length;   /* call.offsets and layout.displacements form one array of this length */
    bine_kernel_t *kernel; /* of the op, or NULL */
    char *input;
    char *output;
    bool is_in_blocks; /* see core/program/blocks.h */
    bool synchronises; /* no rank can finish it before all have started it */
    /* These are bits: bytes that are written singly and tested together stall a processor. */
    bool input_is_noncontiguous : 1;
    bool output_is_noncontiguous : 1;
    bool input_is_on_device : 1; /* such a buffer also counts as non-contiguous */
    bool output_is_on_device : 1;
    /*
     * Passing one buffer twice is erroneous, but common, and Open MPI mostly gets it right.
     * Programs read the input for as long as they like, so they get a copy.
     */
    bool copies_input : 1;
    bine_own_block_t own_block : 2; /* see engine/run/lengths.h */
} bine_description_t;

/* Whether both buffers are simply the packed bytes that a program works on. */
static inline bool bine_description_is_plain(const bine_description_t *description)
{
    return !description->input_is_noncontiguous && !description->output_is_noncontiguous
           && !description->copies_input && BINE_OWN_BLOCK_FITS == description->own_block;
}

/* `input_bytes` and `output_bytes` are what the buffers span. They count only if contiguous. */
static inline BINE_ALWAYS_INLINE bool bine_buffers_overlap(const bine_arguments_t *arguments,
                                                           const bine_description_t *description,
                                                           size_t input_bytes, size_t output_bytes)
{
    if (BINE_UNLIKELY(description->input_is_noncontiguous
                      || description->output_is_noncontiguous)) {
        return bine_operands_may_overlap(arguments->send, arguments->receive);
    }
    uintptr_t input = (uintptr_t) description->input;
    uintptr_t output = (uintptr_t) description->output;
    return 0 != input_bytes && 0 != output_bytes && input < output + output_bytes
           && output < input + input_bytes;
}

/* The size of a call whose blocks may differ. */
static inline BINE_ALWAYS_INLINE size_t
bine_arguments_uneven_bytes(const bine_arguments_t *arguments)
{
    const bine_operand_t *send = &arguments->send;
    const bine_operand_t *receive = &arguments->receive;
    switch (arguments->collective) {
    case BINE_ALLGATHERV:
        return bine_operand_bytes(receive);
    case BINE_GATHERV:
        return bine_operand_bytes(0 != receive->blocks ? receive : send);
    case BINE_NEIGHBOR_ALLGATHER:
    case BINE_NEIGHBOR_ALLGATHERV:
        return bine_operand_bytes(send) * (size_t) bine_host_degree(arguments->comm, true);
    default:
        return bine_operand_bytes(
            0 != send->blocks || bine_collective_has_neighbors(arguments->collective) ? send
                                                                                      : receive);
    }
}

/* Whether no rank can finish the call before all have started it. */
static inline BINE_ALWAYS_INLINE bool bine_arguments_synchronise(const bine_arguments_t *arguments)
{
    if (!bine_collective_in(arguments->collective, BINE_SYNCHRONISING_IF_FULL)) {
        return bine_collective_in(arguments->collective, BINE_SYNCHRONISING);
    }
    const bine_operand_t *vector =
        BINE_NO_ARRAY != arguments->receive.counts ? &arguments->receive : &arguments->send;
    bool is_full = true;
    for (int block = 0; block < vector->blocks; ++block) {
        is_full &= 0 != bine_operand_count(vector, block);
    }
    return is_full;
}

/*
 * Describes a call without touching the user's data. If its blocks may differ in length,
 * bine_tables_add() must follow. When this is inlined in an entry point, most of it folds away.
 */
static inline BINE_ALWAYS_INLINE void bine_arguments_describe(const bine_arguments_t *arguments,
                                                              bine_description_t *description)
{
    const bine_operand_t *send = &arguments->send;
    const bine_operand_t *receive = &arguments->receive;
    size_t sent = 0 == send->blocks ? 0 : send->count * bine_type_size(send->type);
    size_t received = 0 == receive->blocks ? 0 : receive->count * bine_type_size(receive->type);

    bine_call_t *call = &description->call;
    call->collective = arguments->collective;
    call->rank = bine_host_rank(arguments->comm);
    call->size = bine_host_size(arguments->comm);
    call->root = arguments->root;
    call->offsets = NULL;
    call->commutative = NULL == arguments->op || bine_op_is_commutative(arguments->op);
    call->has_user_op = NULL != arguments->op && !bine_op_is_predefined(arguments->op);
    description->kernel =
        NULL == arguments->op ? NULL : bine_host_kernel(arguments->op, receive->type);
    call->has_kernel = NULL != description->kernel;
    description->layout = (bine_layout_t){.in_place = arguments->in_place};
    description->candidate = (bine_candidate_t){0};
    description->synchronises = bine_arguments_synchronise(arguments);
    description->obstacle = NULL;
    description->internal = NULL;
    description->table_length = 0;
    description->input = bine_operand_start(send);
    description->output = bine_operand_start(receive);
    description->input_is_noncontiguous = bine_operand_is_noncontiguous(send);
    description->output_is_noncontiguous = bine_operand_is_noncontiguous(receive);
    description->input_is_on_device = description->output_is_on_device = false;
    description->copies_input = false;
    description->own_block = BINE_OWN_BLOCK_FITS;

    if (NULL != arguments->op) {
        call->count = 0 != send->blocks ? send->count : receive->count;
        call->unit_bytes = bine_type_size(receive->type);
    } else {
        call->count = BINE_BARRIER == call->collective ? 1 : bine_max_size(sent, received);
        call->unit_bytes = BINE_BARRIER == call->collective ? 0 : 1;
    }
    if (bine_collective_has_offsets(call->collective)) {
        call->count = 0;
        description->bytes = bine_arguments_uneven_bytes(arguments);
        return;
    }
    description->bytes = bine_call_bytes(call);
    description->copies_input = bine_buffers_overlap(
        arguments, description, sent * (size_t) send->blocks, received * (size_t) receive->blocks);
    if (BINE_UNLIKELY(sent != received && 0 != send->blocks && 0 != receive->blocks)) {
        description->own_block = bine_compare_own_block(sent, received);
    }
}

#endif
