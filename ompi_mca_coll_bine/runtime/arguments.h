/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The arguments of an MPI collective, and their description as a call on packed buffers. */

#ifndef BINE_RUNTIME_ARGUMENTS_H
#define BINE_RUNTIME_ARGUMENTS_H

#include "plan/arithmetic.h"
#include "program/placement.h"
#include "runtime/kernels.h"
#include "runtime/neighborhood.h"
#include "runtime/operand.h"
#include "select/candidates.h"

/* In place, only the operand that holds both input and output has blocks. */
typedef struct bine_arguments_t {
    bine_collective_t collective;
    int root;
    bool in_place;
    bine_operand_t send;
    bine_operand_t receive;
    ompi_op_t *op;
    ompi_communicator_t *comm;
} bine_arguments_t;

/* The arguments as programs see them. */
typedef struct bine_binding_t {
    bine_call_t call;
    bine_layout_t layout;
    bine_form_t form;
    int forced;                 /* the value of the algorithm parameter */
    bine_candidate_t candidate; /* what timing has chosen */
    size_t bytes;               /* the size of the call */
    size_t table_length;        /* call.offsets, then layout.places, are one array of this length */
    bine_kernel_t *kernel;      /* of the op, or NULL */
    char *input;
    char *output;
    bool is_in_blocks; /* see program/blocks.h */
    bool synchronises; /* no rank can finish it before all have started it */
    /* As bytes, these would be written one by one and tested together, which stalls a processor. */
    bool input_has_gaps : 1;
    bool output_has_gaps : 1;
    bool input_is_on_device : 1; /* then it counts as having gaps */
    bool output_is_on_device : 1;
    /*
     * Passing one buffer twice is erroneous, but common, and Open MPI mostly gets it right.
     * Programs read the input for as long as they like, so they get a copy.
     */
    bool copies_input : 1;
    bool discards_output : 1; /* there is no room for it */
    /* This rank's own block is shorter on one side than on the other, which is erroneous. */
    bool has_short_input : 1;
    bool has_short_output : 1;
} bine_binding_t;

/* Whether a buffer is not simply the packed bytes that a program works on. */
static inline bool bine_binding_needs_accessors(const bine_binding_t *binding)
{
    return binding->input_has_gaps || binding->output_has_gaps || binding->copies_input
           || binding->discards_output;
}

/* Whether the call has neither that nor an own block of the wrong length. */
static inline bool bine_binding_is_plain(const bine_binding_t *binding)
{
    return !bine_binding_needs_accessors(binding) && !binding->has_short_input
           && !binding->has_short_output;
}

/* The bytes are those that the two buffers span if they have no gaps. */
static inline __opal_attribute_always_inline__ bool
bine_buffers_overlap(const bine_arguments_t *arguments, const bine_binding_t *binding,
                     size_t input_bytes, size_t output_bytes)
{
    if (OPAL_UNLIKELY(binding->input_has_gaps || binding->output_has_gaps)) {
        return bine_operands_may_overlap(arguments->send, arguments->receive);
    }
    uintptr_t input = (uintptr_t) binding->input;
    uintptr_t output = (uintptr_t) binding->output;
    return 0 != input_bytes && 0 != output_bytes && input < output + output_bytes
           && output < input + input_bytes;
}

/* The size of a call whose blocks may differ. */
static inline __opal_attribute_always_inline__ size_t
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
        return bine_operand_bytes(send) * (size_t) bine_degree(arguments->comm, true);
    default:
        return bine_operand_bytes(
            0 != send->blocks || bine_collective_has_neighbors(arguments->collective) ? send
                                                                                      : receive);
    }
}

static inline __opal_attribute_always_inline__ bool
bine_arguments_synchronise(const bine_arguments_t *arguments)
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
 * Touches no user data. Where blocks differ, the description lacks its tables. Inlined in an entry
 * point, most of it folds away.
 */
static inline __opal_attribute_always_inline__ void
bine_arguments_describe(const bine_arguments_t *arguments, bine_binding_t *binding)
{
    const bine_operand_t *send = &arguments->send;
    const bine_operand_t *receive = &arguments->receive;
    size_t sent = 0 == send->blocks ? 0 : send->count * send->type->super.size;
    size_t received = 0 == receive->blocks ? 0 : receive->count * receive->type->super.size;

    bine_call_t *call = &binding->call;
    call->collective = arguments->collective;
    call->rank = ompi_comm_rank(arguments->comm);
    call->size = ompi_comm_size(arguments->comm);
    call->root = arguments->root;
    call->offsets = NULL;
    call->commutative = NULL == arguments->op || ompi_op_is_commute(arguments->op);
    call->has_user_op = NULL != arguments->op && !ompi_op_is_intrinsic(arguments->op);
    binding->kernel = NULL == arguments->op ? NULL : bine_kernel_for(arguments->op, receive->type);
    call->has_kernel = NULL != binding->kernel;
    binding->layout = (bine_layout_t){.in_place = arguments->in_place};
    binding->candidate = (bine_candidate_t){0};
    binding->synchronises = bine_arguments_synchronise(arguments);
    binding->table_length = 0;
    binding->input = bine_operand_start(send);
    binding->output = bine_operand_start(receive);
    binding->input_has_gaps = bine_operand_has_gaps(send);
    binding->output_has_gaps = bine_operand_has_gaps(receive);
    binding->input_is_on_device = binding->output_is_on_device = false;
    binding->copies_input = binding->discards_output = false;
    binding->has_short_input = binding->has_short_output = false;

    if (NULL != arguments->op) {
        call->count = 0 != send->blocks ? send->count : receive->count;
        call->unit_bytes = receive->type->super.size;
    } else {
        call->count = BINE_BARRIER == call->collective ? 1 : bine_max_size(sent, received);
        call->unit_bytes = BINE_BARRIER == call->collective ? 0 : 1;
    }
    if (bine_collective_has_offsets(call->collective)) {
        call->count = 0;
        binding->bytes = bine_arguments_uneven_bytes(arguments);
        return;
    }
    binding->bytes = bine_call_bytes(call);
    binding->copies_input = bine_buffers_overlap(arguments, binding, sent * (size_t) send->blocks,
                                                 received * (size_t) receive->blocks);
    if (OPAL_UNLIKELY(sent != received && 0 != send->blocks && 0 != receive->blocks)) {
        binding->has_short_input = sent < received;
        binding->discards_output = binding->has_short_output = sent > received;
    }
}

/*
 * For a description with a short input, once it has its topology. The call goes by the length that
 * is sent, which all ranks know, unless each block goes straight to the root of a gather.
 */
void bine_arguments_shorten(const bine_arguments_t *arguments, bine_binding_t *binding);

/* For a description that has no tables yet. */
void bine_arguments_find_devices(const bine_arguments_t *arguments, bine_binding_t *binding);

#endif
