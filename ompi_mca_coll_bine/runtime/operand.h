/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A user's buffer, and where its blocks are. */

#ifndef BINE_RUNTIME_OPERAND_H
#define BINE_RUNTIME_OPERAND_H

#include "runtime/datatype.h"

/* `blocks` blocks of `count` elements, unless the arrays say otherwise. */
typedef struct bine_operand_t {
    void *address;
    ompi_datatype_t *type;
    size_t count;
    int blocks; /* 0 if the buffer is not significant on this rank, and must not be read */
    bine_counts_t counts;
    bine_displacements_t displacements; /* without them, blocks follow each other */
    /* With a type for each block, `type` is MPI_BYTE, in which the displacements count. */
    ompi_datatype_t *const *types;
    bine_wide_displacements_t wide_displacements; /* instead of the others */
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

static inline ompi_datatype_t *bine_operand_type(const bine_operand_t *operand, int block)
{
    return NULL == operand->types ? operand->type : operand->types[block];
}

/* The origin of a block's first element. With counts and no displacements, only of the first. */
static inline char *bine_operand_block(const bine_operand_t *operand, int block)
{
    if (BINE_NO_ARRAY != operand->wide_displacements) {
        return bine_displace(operand->address,
                             bine_displacement_at(operand->wide_displacements, block));
    }
    ptrdiff_t elements = BINE_NO_ARRAY == operand->displacements
                             ? (ptrdiff_t) (operand->count * (size_t) block)
                             : bine_displacement_at(operand->displacements, block);
    return bine_displace(operand->address, elements * bine_datatype_extent(operand->type));
}

static inline size_t bine_operand_block_bytes(const bine_operand_t *operand, int block)
{
    return bine_operand_count(operand, block) * bine_operand_type(operand, block)->super.size;
}

/* Of all blocks, without the gaps of the type. */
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

bool bine_operand_types_have_gaps(bine_operand_t operand);

/* Then programs reach it through runtime/accessor.h. */
static inline bool bine_operand_has_gaps(const bine_operand_t *operand)
{
    if (NULL != operand->types) {
        return bine_operand_types_have_gaps(*operand);
    }
    size_t count = 1 == operand->blocks && BINE_NO_ARRAY == operand->counts ? operand->count : 2;
    return 0 != operand->blocks && !bine_datatype_is_dense(operand->type, count);
}

static inline char *bine_operand_start(const bine_operand_t *operand)
{
    return 0 == operand->blocks ? NULL
                                : bine_displace(operand->address, operand->type->super.true_lb);
}

/* From its first byte to past its last. If it has none, `low` is above `high`. */
bine_reach_t bine_operand_reach(const bine_operand_t *operand);

/* Also true of two whose elements only interleave. */
bool bine_operands_may_overlap(bine_operand_t a, bine_operand_t b);

#endif
