/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/buffers/reducer.h"

#include "core/plan/arithmetic.h"

#include <string.h>

/* Elements that cannot be reduced where they lie go in batches that span about this much. */
#define BATCH_BYTES (8 * BINE_KIB)

/* A batch as it is laid out for the op: `count` elements in `span` bytes, from offset `low` on. */
typedef struct batch_t {
    size_t count;
    ptrdiff_t low;
    size_t span;
} batch_t;

static batch_t batch_of(const bine_host_type_t *type)
{
    ptrdiff_t extent = bine_type_extent(type);
    /* Elements that interleave, like the columns of a matrix, are only safe one at a time. */
    size_t count = extent < bine_type_true_ub(type) - bine_type_true_lb(type)
                       ? 1
                       : bine_max_size(BATCH_BYTES / (size_t) extent, 1);

    /* The type's origin may be far outside the room, and must be aligned all the same. */
    ptrdiff_t low = bine_type_true_lb(type) & -(ptrdiff_t) BINE_CACHE_LINE;
    ptrdiff_t high = bine_type_true_ub(type) + (ptrdiff_t) (count - 1) * extent;
    return (batch_t){count, low,
                     (size_t) (high - low + BINE_CACHE_LINE - 1) / BINE_CACHE_LINE
                         * BINE_CACHE_LINE};
}

static bine_elements_t skip_elements(const bine_host_type_t *type, bine_elements_t row,
                                     size_t count)
{
    ptrdiff_t stride = row.is_packed ? (ptrdiff_t) bine_type_size(type) : bine_type_extent(type);
    return (bine_elements_t){bine_displace(row.address, (ptrdiff_t) count * stride), row.is_packed};
}

/* Packs, unpacks or copies elements. At most one of the two sides is packed. */
static void move_elements(const bine_host_type_t *type, bine_elements_t from, bine_elements_t to,
                          size_t count)
{
    bine_extract_t extract = {type, from.is_packed ? to.address : from.address,
                              0,    count * bine_type_size(type),
                              NULL, false};
    if (from.is_packed) {
        bine_host_unpack(&extract, from.address);
    } else if (to.is_packed) {
        bine_host_pack(&extract, to.address);
    } else if (from.address != to.address) {
        bine_host_copy(&extract, to.address);
    }
}

int bine_reduce_sparse(bine_reducer_t *reducer, bine_elements_t left, bine_elements_t right,
                       bine_elements_t result, size_t count)
{
    bine_host_type_t *type = reducer->type;
    batch_t layout = batch_of(type);
    if (!bine_memory_reserve(&reducer->room, 2 * layout.span)) {
        return BINE_NO_MEMORY;
    }
    bine_elements_t source_room = {bine_displace(reducer->room.start, -layout.low), false};
    bine_elements_t target_room = {bine_displace(source_room.address, (ptrdiff_t) layout.span),
                                   false};
    /* The op overwrites its second operand, which goes straight to the result if it can. */
    bool needs_room = result.is_packed || (result.address == left.address && !left.is_packed);

    for (size_t done = 0; done < count; done += layout.count) {
        size_t batch = bine_min_size(layout.count, count - done);
        bine_elements_t first = skip_elements(type, left, done);
        bine_elements_t last = skip_elements(type, result, done);
        bine_elements_t source = left.is_packed ? source_room : first;
        bine_elements_t target = needs_room ? target_room : last;
        move_elements(type, first, source, batch);
        move_elements(type, skip_elements(type, right, done), target, batch);
        bine_host_reduce(reducer->op, source.address, target.address, batch, type);
        move_elements(type, target, last, batch);
    }
    return BINE_SUCCESS;
}

/* An op overwrites its second operand, which therefore goes to `target` first. */
static void reduce_dense(const bine_reducer_t *reducer, const char *left, const char *right,
                         char *target, size_t count)
{
    ptrdiff_t origin = -bine_type_true_lb(reducer->type);
    if (target != right) {
        memcpy(target, right, count * bine_type_size(reducer->type));
    }
    bine_host_reduce(reducer->op, bine_displace(left, origin), bine_displace(target, origin), count,
                     reducer->type);
}

int bine_reduce_by_op(bine_reducer_t *reducer, const char *left, const char *right, char *result,
                      size_t count)
{
    const bine_host_type_t *type = reducer->type;
    /* A lone padded pair, such as MPI_DOUBLE_INT, can be reduced where it is if that is aligned. */
    bool is_aligned =
        0 == (((uintptr_t) left | (uintptr_t) result) & (bine_type_alignment(type) - 1));
    if (!bine_type_is_dense(reducer->type, is_aligned ? count : 2)) {
        return bine_reduce_sparse(reducer, (bine_elements_t){(char *) left, true},
                                  (bine_elements_t){(char *) right, true},
                                  (bine_elements_t){result, true}, count);
    }
    if (result != left) {
        reduce_dense(reducer, left, right, result, count);
        return BINE_SUCCESS;
    }
    size_t most = bine_max_size(BATCH_BYTES / bine_type_size(type), 1);
    if (!bine_memory_reserve(&reducer->room, most * bine_type_size(type))) {
        return BINE_NO_MEMORY;
    }
    for (size_t done = 0; done < count; done += most) {
        size_t batch = bine_min_size(most, count - done);
        size_t offset = done * bine_type_size(type);
        reduce_dense(reducer, left + offset, right + offset, reducer->room.start, batch);
        memcpy(result + offset, reducer->room.start, batch * bine_type_size(type));
    }
    return BINE_SUCCESS;
}
