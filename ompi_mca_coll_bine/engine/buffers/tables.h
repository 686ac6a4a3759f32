/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Builds the tables of a call whose blocks may differ in length: each block's offset in the packed
 * vector, and its displacement in the user's buffer.
 */

#ifndef BINE_ENGINE_BUFFERS_TABLES_H
#define BINE_ENGINE_BUFFERS_TABLES_H

#include "engine/buffers/description.h"

/* A neighbor_allgather sends its one block to every target. */
static inline int bine_tables_block_of(const bine_operand_t *operand, int block)
{
    return 1 == operand->blocks ? 0 : block;
}

/* The next three work on the sent or on the received blocks, and on their part of the tables. */

/* Lists the blocks' lengths and addresses. A block whose peer is BINE_NOBODY is empty. */
static inline bine_reach_t bine_tables_locate(const bine_operand_t *operand, int count,
                                              const int *peers, size_t *restrict lengths,
                                              size_t *restrict displacements)
{
    bine_reach_t span = {UINTPTR_MAX, 0};
    for (int block = 0; block < count; ++block) {
        int own = bine_tables_block_of(operand, block);
        bool is_absent = 0 == operand->blocks || (NULL != peers && BINE_NOBODY == peers[block]);
        lengths[block] = is_absent ? 0 : bine_operand_block_bytes(operand, own);
        if (0 != lengths[block]) {
            displacements[block] = (uintptr_t) bine_operand_block(operand, own)
                                   + (uintptr_t) bine_type_true_lb(bine_operand_type(operand, own));
            span.low = bine_min_size(span.low, displacements[block]);
            span.high = bine_max_size(span.high, displacements[block] + lengths[block]);
        }
    }
    span.low = bine_min_size(span.low, span.high);
    return span;
}

/* Turns lengths into offsets, and addresses into displacements from the address that it returns. */
static inline char *bine_tables_add_up(bine_reach_t span, int count, size_t *offsets,
                                       size_t *displacements)
{
    for (int block = 0; block < count; ++block) {
        displacements[block] = 0 == offsets[block + 1] ? 0 : displacements[block] - span.low;
        offsets[block + 1] += offsets[block];
    }
    return bine_displace(NULL, (ptrdiff_t) span.low);
}

/*
 * Sets the displacements of packed blocks, as a copy of the buffer or an accessor presents them.
 * Without an array of counts, even an unused block keeps its room.
 */
static inline void bine_tables_pack_displacements(const bine_operand_t *operand, int count,
                                                  const size_t *offsets, size_t *displacements)
{
    for (int block = 0; 0 != operand->blocks && block < count; ++block) {
        displacements[block] = BINE_NO_ARRAY != operand->counts
                                   ? offsets[block] - offsets[0]
                                   : (size_t) bine_tables_block_of(operand, block)
                                         * bine_operand_block_bytes(operand, 0);
    }
}

/*
 * Cuts the block that a rank sends to itself to the shorter of its two lengths, which differ in an
 * erroneous call. At a root that is in place one of them is 0, which is no error.
 */
static inline void bine_tables_settle(const bine_arguments_t *arguments,
                                      bine_description_t *description, size_t *sent,
                                      size_t *received)
{
    if (BINE_UNLIKELY(*sent != *received)) {
        if (*sent > *received && !arguments->in_place) {
            description->own_block = BINE_OWN_BLOCK_IS_LONG;
        }
        *sent = *received = bine_min_size(*sent, *received);
    }
}

/* Settles each edge of a neighbourhood that leads from this rank to itself. */
static inline void bine_tables_settle_loops(const bine_arguments_t *arguments,
                                            bine_description_t *description, size_t *lengths)
{
    const bine_call_t copy = description->call;
    const bine_call_t *call = &copy;
    int from = BINE_NO_BLOCK;
    int to = BINE_NO_BLOCK;
    while (BINE_NO_BLOCK != (from = bine_call_next_block(call, true, call->rank, from))
           && BINE_NO_BLOCK != (to = bine_call_next_block(call, false, call->rank, to))) {
        bine_tables_settle(arguments, description, &lengths[from], &lengths[to]);
    }
}

static inline void bine_tables_of_edges(const bine_arguments_t *arguments, size_t *offsets,
                                        size_t *displacements, bine_description_t *description)
{
    const bine_call_t *call = &description->call;
    int sent = bine_call_sent_blocks(call);
    int received = bine_call_received_blocks(call);
    const int *peers =
        bine_collective_has_neighbors(call->collective) ? call->neighbors->ranks : NULL;
    description->layout.in_place &= !bine_collective_has_root(call->collective);
    const bine_operand_t *receive = &arguments->receive;
    const bine_operand_t *send = description->layout.in_place ? receive : &arguments->send;
    size_t *lengths = offsets + 1;
    bine_reach_t input = bine_tables_locate(send, sent, peers, lengths, displacements);
    bine_reach_t output = bine_tables_locate(receive, received, NULL == peers ? NULL : peers + sent,
                                             lengths + sent, displacements + sent);
    if (bine_collective_has_neighbors(call->collective)) {
        if (BINE_UNLIKELY(call->neighbors->has_loops)) {
            bine_tables_settle_loops(arguments, description, lengths);
        }
    } else if (0 != sent && 0 != received) {
        bine_tables_settle(arguments, description, &lengths[1 == sent ? 0 : call->rank],
                           &lengths[sent + (1 == received ? 0 : call->rank)]);
    }
    description->input = bine_tables_add_up(input, sent, offsets, displacements);
    description->output =
        bine_tables_add_up(output, received, offsets + sent, displacements + sent);
    description->copies_input =
        !arguments->in_place
        && bine_buffers_overlap(arguments, description, input.high - input.low,
                                output.high - output.low);
    if (description->copies_input || description->input_is_noncontiguous) {
        bine_tables_pack_displacements(send, sent, offsets, displacements);
    }
    if (description->output_is_noncontiguous) {
        bine_tables_pack_displacements(receive, received, offsets + sent, displacements + sent);
    }
}

static inline void bine_tables_of_gathered_blocks(const bine_arguments_t *arguments,
                                                  size_t *offsets, size_t *displacements,
                                                  bine_description_t *description)
{
    const bine_operand_t *receive = &arguments->receive;
    bine_reach_t output =
        bine_tables_locate(receive, receive->blocks, NULL, offsets + 1, displacements);
    description->output = bine_tables_add_up(output, receive->blocks, offsets, displacements);
    if (!arguments->in_place) {
        size_t input_bytes = bine_operand_bytes(&arguments->send);
        size_t own = offsets[description->call.rank + 1] - offsets[description->call.rank];
        description->own_block = bine_compare_own_block(input_bytes, own);
        description->copies_input =
            input_bytes < own
            || bine_buffers_overlap(arguments, description, input_bytes, output.high - output.low);
    }
    if (description->output_is_noncontiguous) {
        bine_tables_pack_displacements(receive, receive->blocks, offsets, displacements);
    }
}

static inline void bine_tables_of_reduced_blocks(const bine_arguments_t *arguments, size_t *offsets,
                                                 bine_description_t *description)
{
    const bine_operand_t *input = arguments->in_place ? &arguments->receive : &arguments->send;
    for (int block = 0; block < input->blocks; ++block) {
        offsets[block + 1] = offsets[block] + bine_operand_count(input, block);
    }
    description->copies_input =
        bine_buffers_overlap(arguments, description, bine_operand_bytes(&arguments->send),
                             bine_operand_bytes(&arguments->receive));
}

/*
 * The tables are followed by room in which engine/calls/repeat.c copies the caller's counts,
 * displacements and types, for up to this many blocks.
 */
#define BINE_MOST_KEPT_BLOCKS 512
#define BINE_KEPT_BLOCK_BYTES (3 * sizeof(size_t))

static inline void *bine_tables_kept_blocks(const bine_description_t *description,
                                            const bine_memory_t *memory)
{
    return (size_t *) memory->start + description->table_length;
}

/* Builds the tables in `memory`, and adds them to a description. False if out of memory. */
static inline bool bine_tables_add(const bine_arguments_t *arguments, bine_memory_t *memory,
                                   bine_description_t *description)
{
    bool reduces = NULL != arguments->op;
    size_t blocks = (size_t) bine_call_listed_blocks(&description->call);
    description->table_length = blocks + 1 + (reduces ? 0 : blocks);
    size_t kept_blocks =
        bine_min_size((size_t) arguments->send.blocks + (size_t) arguments->receive.blocks,
                      BINE_MOST_KEPT_BLOCKS);
    size_t bytes = description->table_length * sizeof(size_t) + kept_blocks * BINE_KEPT_BLOCK_BYTES;
    size_t *offsets = bine_memory_reserve(memory, bytes) ? memory->start : NULL;
    if (NULL == offsets) {
        return false;
    }
    size_t *displacements = reduces ? NULL : offsets + blocks + 1;
    description->call.offsets = offsets;
    description->call.survey = NULL;
    description->layout.displacements = displacements;
    offsets[0] = 0;
    if (reduces) {
        bine_tables_of_reduced_blocks(arguments, offsets, description);
    } else if (BINE_ALLGATHERV == arguments->collective) {
        bine_tables_of_gathered_blocks(arguments, offsets, displacements, description);
    } else {
        bine_tables_of_edges(arguments, offsets, displacements, description);
    }
    return true;
}

#endif
