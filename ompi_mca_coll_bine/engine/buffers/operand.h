/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A user's buffer, and where its blocks are. */

#ifndef BINE_ENGINE_BUFFERS_OPERAND_H
#define BINE_ENGINE_BUFFERS_OPERAND_H

#include "engine/buffers/datatype.h"

/* `blocks` blocks of `count` elements, unless the arrays say otherwise. */
typedef struct bine_operand_t {
    void *address;
    bine_host_type_t *type;
    size_t count;
    int blocks; /* 0 if the buffer is not significant on this rank, and must not be read */
    bine_counts_t counts;
    bine_displacements_t displacements; /* without them, blocks follow each other */
    /* With a type for each block, `type` is MPI_BYTE, in which the displacements count. */
    bine_host_type_t *const *types;
    bine_wide_displacements_t wide_displacements; /* in bytes; used instead of `displacements` */
} bine_operand_t;

/* Addresses from `low` up to `high`. */
typedef struct bine_reach_t {
    uintptr_t low;
    uintptr_t high;
} bine_reach_t;

static inline size_t bine_operand_count(const bine_operand_t *operand, int block)
{
    return BINE_NO_ARRAY == operand->counts ? operand->count
                                            : bine_count_at(operand->counts, block);
}

static inline bine_host_type_t *bine_operand_type(const bine_operand_t *operand, int block)
{
    return NULL == operand->types ? operand->type : operand->types[block];
}

/* The origin of a block's first element. With counts but no displacements, `block` must be 0. */
static inline char *bine_operand_block(const bine_operand_t *operand, int block)
{
    if (BINE_NO_ARRAY != operand->wide_displacements) {
        return bine_displace(operand->address,
                             bine_displacement_at(operand->wide_displacements, block));
    }
    ptrdiff_t elements = BINE_NO_ARRAY == operand->displacements
                             ? (ptrdiff_t) (operand->count * (size_t) block)
                             : bine_displacement_at(operand->displacements, block);
    return bine_displace(operand->address, elements * bine_type_extent(operand->type));
}

static inline size_t bine_operand_block_bytes(const bine_operand_t *operand, int block)
{
    return bine_operand_count(operand, block) * bine_type_size(bine_operand_type(operand, block));
}

/* The packed length of all blocks. */
static inline size_t bine_operand_bytes(const bine_operand_t *operand)
{
    if (0 != operand->blocks && BINE_NO_ARRAY == operand->counts) {
        return (size_t) operand->blocks * bine_operand_block_bytes(operand, 0);
    }
    size_t bytes = 0;
    for (int block = 0; block < operand->blocks; ++block) {
        bytes += bine_operand_block_bytes(operand, block);
    }
    return bytes;
}

bool bine_operand_types_are_noncontiguous(bine_operand_t operand);

/* Programs reach a non-contiguous operand through engine/buffers/accessor.h. */
static inline bool bine_operand_is_noncontiguous(const bine_operand_t *operand)
{
    if (NULL != operand->types) {
        return bine_operand_types_are_noncontiguous(*operand);
    }
    size_t count = 1 == operand->blocks && BINE_NO_ARRAY == operand->counts ? operand->count : 2;
    return 0 != operand->blocks && !bine_type_is_dense(operand->type, count);
}

static inline char *bine_operand_start(const bine_operand_t *operand)
{
    return 0 == operand->blocks ? NULL
                                : bine_displace(operand->address, bine_type_true_lb(operand->type));
}

/* The addresses that an operand spans. If it is empty, `low` is above `high`. */
bine_reach_t bine_operand_reach(const bine_operand_t *operand);

/* Whether any of its blocks is in an accelerator's memory. */
bool bine_operand_is_on_device(const bine_operand_t *operand);

/* Compares only the spans, so it is also true of operands whose elements interleave. */
bool bine_operands_may_overlap(bine_operand_t a, bine_operand_t b);

#endif
