/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/arguments.h"

#include "runtime/datatype.h"

static size_t block_count(const bine_operand_t *operand, int block)
{
    return NULL == operand->counts ? operand->count : (size_t) operand->counts[block];
}

/* Packing treats blocks that follow each other as one. */
static size_t total_count(const bine_operand_t *operand)
{
    if (NULL == operand->counts) {
        return operand->count * (size_t) operand->blocks;
    }
    size_t total = 0;
    for (int block = 0; block < operand->blocks; ++block) {
        total += (size_t) operand->counts[block];
    }
    return total;
}

size_t bine_operand_bytes(const bine_operand_t *operand)
{
    return total_count(operand) * operand->type->super.size;
}

static bool is_sparse(const bine_operand_t *operand)
{
    size_t count = 1 == operand->blocks && NULL == operand->counts ? operand->count : 2;
    return 0 != operand->blocks && !bine_datatype_is_dense(operand->type, count);
}

static char *first_byte(const bine_operand_t *operand)
{
    return 0 == operand->blocks ? NULL
                                : bine_displace(operand->address, operand->type->super.true_lb);
}

/* Appends an operand's blocks to the offsets, whose first entry is already set. */
static void list_offsets(const bine_operand_t *operand, size_t units_per_element, size_t *offsets)
{
    for (int block = 0; block < operand->blocks; ++block) {
        offsets[block + 1] = offsets[block] + block_count(operand, block) * units_per_element;
    }
}

/* Lists where the blocks are, and moves `start` down to the lowest of them. */
static void list_places(const bine_operand_t *operand, bool staged, const size_t *offsets,
                        size_t *places, char **start)
{
    ptrdiff_t element_bytes = (ptrdiff_t) operand->type->super.size;
    ptrdiff_t lowest = 0;
    for (int block = 0; block < operand->blocks && !staged; ++block) {
        if (operand->displacements[block] < lowest && 0 != operand->counts[block]) {
            lowest = operand->displacements[block];
        }
    }
    for (int block = 0; block < operand->blocks; ++block) {
        places[block] = staged
                            ? offsets[block] - offsets[0]
                            : (size_t) ((operand->displacements[block] - lowest) * element_bytes);
    }
    *start = bine_displace(*start, lowest * element_bytes);
}

static int bind_tables(const bine_arguments_t *arguments, const bine_operand_t *whole,
                       bine_staging_t *staging, bine_binding_t *binding)
{
    bool personalised = BINE_ALLTOALLV == arguments->collective;
    bool reduces = NULL != arguments->op;
    size_t ranks = (size_t) binding->call.size;
    size_t blocks = personalised ? 2 * ranks : ranks;
    binding->table_length = blocks + 1 + (reduces ? 0 : blocks);
    if (!bine_memory_reserve(&staging->tables, binding->table_length * sizeof(size_t))) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    size_t *offsets = staging->tables.start;
    size_t *places = offsets + blocks + 1;
    binding->call.offsets = offsets;
    binding->layout.places = reduces ? NULL : places;

    offsets[0] = 0;
    if (personalised) {
        const bine_operand_t *send = arguments->in_place ? whole : &arguments->send;
        list_offsets(send, send->type->super.size, offsets);
        list_places(send, binding->stages_input, offsets, places, &binding->input);
        offsets += ranks;
        places += ranks;
    }
    list_offsets(whole, reduces ? 1 : whole->type->super.size, offsets);
    if (!reduces) {
        list_places(whole, binding->stages_output, offsets, places, &binding->output);
    }
    return OMPI_SUCCESS;
}

int bine_arguments_bind(const bine_arguments_t *arguments, bine_staging_t *staging,
                        bine_binding_t *binding)
{
    const bine_operand_t *send = &arguments->send;
    const bine_operand_t *receive = &arguments->receive;
    /* An in-place alltoall overwrites blocks that it has yet to send, so it sends from a copy. */
    bool copies_input =
        arguments->in_place && bine_collective_is_personalised(arguments->collective);
    binding->call = (bine_call_t){.collective = arguments->collective,
                                  .rank = ompi_comm_rank(arguments->comm),
                                  .size = ompi_comm_size(arguments->comm),
                                  .root = arguments->root,
                                  .count = 1,
                                  .commutative = true};
    binding->layout = (bine_layout_t){.in_place = arguments->in_place && !copies_input};
    binding->table_length = 0;
    binding->ranks = NULL;
    binding->stages_input = copies_input || is_sparse(send);
    binding->stages_output = is_sparse(receive);
    binding->input = first_byte(send);
    binding->output = first_byte(receive);
    if (BINE_BARRIER == arguments->collective) {
        return OMPI_SUCCESS;
    }

    const bine_operand_t *whole = send->blocks > receive->blocks ? send : receive;
    if (NULL != arguments->op) {
        whole = 0 != send->blocks ? send : receive;
        binding->call.count = whole->count;
        binding->call.unit_bytes = whole->type->super.size;
        binding->call.commutative = ompi_op_is_commute(arguments->op);
    } else {
        binding->call.count = whole->count * whole->type->super.size;
        binding->call.unit_bytes = 1;
    }
    if (NULL != whole->counts) {
        return bind_tables(arguments, whole, staging, binding);
    }

    /* A program trusts both buffers to hold whole blocks. */
    bool has_both = 0 != send->blocks && 0 != receive->blocks;
    if (has_both
        && send->count * send->type->super.size != receive->count * receive->type->super.size) {
        return MPI_ERR_TRUNCATE;
    }
    return OMPI_SUCCESS;
}

/* Packs or unpacks `count` blocks from `first` on. `packed` is where block `first` goes. */
static int convert_blocks(bool packing, const bine_operand_t *operand, int first, int count,
                          char *packed)
{
    ompi_datatype_t *type = operand->type;
    ptrdiff_t extent = type->super.ub - type->super.lb;
    bool at_once = NULL == operand->displacements && count == operand->blocks;
    int error = OMPI_SUCCESS;
    for (int block = first; block < first + (at_once ? 1 : count) && OMPI_SUCCESS == error;
         ++block) {
        size_t elements = at_once ? total_count(operand) : block_count(operand, block);
        ptrdiff_t displacement = NULL == operand->displacements ? block * (ptrdiff_t) operand->count
                                                                : operand->displacements[block];
        char *address = bine_displace(operand->address, displacement * extent);
        error = packing ? bine_datatype_pack(address, elements, type, packed)
                        : bine_datatype_unpack(packed, address, elements, type);
        packed += elements * type->super.size;
    }
    return error;
}

static bool reserve_for(bine_memory_t *memory, const bine_operand_t *operand, char **start)
{
    bool reserved = bine_memory_reserve(memory, bine_operand_bytes(operand));
    *start = memory->start;
    return reserved;
}

int bine_arguments_stage_in(const bine_arguments_t *arguments, bine_staging_t *staging,
                            bine_binding_t *binding)
{
    const bine_operand_t *receive = &arguments->receive;
    const bine_operand_t *send = 0 != arguments->send.blocks ? &arguments->send : receive;
    if ((binding->stages_input && !reserve_for(&staging->input, send, &binding->input))
        || (binding->stages_output && !reserve_for(&staging->output, receive, &binding->output))) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    if (binding->stages_input) {
        return convert_blocks(true, send, 0, send->blocks, binding->input);
    }
    if (!binding->stages_output || !binding->layout.in_place) {
        return OMPI_SUCCESS;
    }

    const bine_call_t *call = &binding->call;
    if (NULL == arguments->op && bine_collective_has_blocks(call->collective)) {
        return convert_blocks(true, receive, call->rank, 1,
                              binding->output + bine_call_input(call).offset);
    }
    return convert_blocks(true, receive, 0, receive->blocks, binding->output);
}

int bine_arguments_stage_out(const bine_arguments_t *arguments, const bine_binding_t *binding)
{
    const bine_call_t *call = &binding->call;
    const bine_operand_t *receive = &arguments->receive;
    if (!binding->stages_output || (BINE_BCAST == call->collective && call->rank == call->root)) {
        return OMPI_SUCCESS;
    }
    if (NULL != arguments->op) {
        return bine_datatype_unpack(binding->output, receive->address,
                                    bine_call_output(call).length, receive->type);
    }
    return convert_blocks(false, receive, 0, receive->blocks, binding->output);
}
