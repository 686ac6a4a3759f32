/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/buffers/operand.h"

bool bine_operand_types_are_noncontiguous(bine_operand_t operand)
{
    for (int block = 0; block < operand.blocks; ++block) {
        const bine_host_type_t *type = operand.types[block];
        size_t count = bine_operand_count(&operand, block);
        /* One element can be contiguous whatever its extent, as a slab of an array is. */
        bool is_one_piece = 1 == count && bine_type_is_contiguous(type);
        if (0 != count * bine_type_size(type) && !is_one_piece
            && !bine_type_is_dense(type, count)) {
            return true;
        }
    }
    return false;
}

static void widen(bine_reach_t *span, const bine_host_type_t *type, const char *elements,
                  size_t count)
{
    if (0 == count || 0 == bine_type_size(type)) {
        return;
    }
    ptrdiff_t reach = (ptrdiff_t) (count - 1) * bine_type_extent(type);
    uintptr_t low =
        (uintptr_t) bine_displace(elements, bine_type_true_lb(type) + (reach < 0 ? reach : 0));
    uintptr_t high =
        (uintptr_t) bine_displace(elements, bine_type_true_ub(type) + (reach > 0 ? reach : 0));
    span->low = low < span->low ? low : span->low;
    span->high = high > span->high ? high : span->high;
}

bine_reach_t bine_operand_reach(const bine_operand_t *operand)
{
    bine_reach_t span = {UINTPTR_MAX, 0};
    if (BINE_NO_ARRAY != operand->displacements || NULL != operand->types) {
        for (int block = 0; block < operand->blocks; ++block) {
            widen(&span, bine_operand_type(operand, block), bine_operand_block(operand, block),
                  bine_operand_count(operand, block));
        }
    } else if (0 != operand->blocks) {
        size_t count =
            BINE_NO_ARRAY == operand->counts ? operand->count * (size_t) operand->blocks : 0;
        for (int block = 0; BINE_NO_ARRAY != operand->counts && block < operand->blocks; ++block) {
            count += bine_count_at(operand->counts, block);
        }
        widen(&span, operand->type, operand->address, count);
    }
    return span;
}

bool bine_operands_may_overlap(bine_operand_t a, bine_operand_t b)
{
    bine_reach_t first = bine_operand_reach(&a);
    bine_reach_t second = bine_operand_reach(&b);
    return first.low < second.high && second.low < first.high;
}

bool bine_operand_is_on_device(const bine_operand_t *operand)
{
    for (int block = 0; block < operand->blocks; ++block) {
        if (0 == bine_operand_block_bytes(operand, block)) {
            continue;
        }
        ptrdiff_t first_byte = bine_type_true_lb(bine_operand_type(operand, block));
        bool is_owned =
            bine_host_is_on_device(bine_displace(bine_operand_block(operand, block), first_byte));
        /* Only blocks with types of their own are likely to lie in several allocations. */
        if (is_owned || NULL == operand->types) {
            return is_owned;
        }
    }
    return false;
}
