/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/type_items.h"

#include "core/plan/arithmetic.h"

#include <limits.h>
#include <stdlib.h>

/* No type of C needs more. */
#define MOST_ALIGNMENT 16

/* Makes room for more items, and for the end after them. */
static bool reserve(bine_host_type_t *type, size_t more)
{
    size_t needed = type->item_count + more + 1;
    if (NULL == type->items || needed > type->item_room) {
        size_t room = bine_max_size(needed, 2 * type->item_room);
        bine_host_item_t *items = reallocarray(type->items, room, sizeof(*items));
        if (NULL == items) {
            return false;
        }
        type->items = items;
        type->item_room = room;
    }
    return true;
}

static bool is_one_run(const bine_host_item_t *item)
{
    return BINE_RUNS == item->kind && 1 == item->repeats;
}

/* Joins runs that touch. */
static void append(bine_host_type_t *type, bine_host_item_t item)
{
    if (BINE_RUNS == item.kind
        && (1 == item.repeats || item.stride == (ptrdiff_t) item.repeat_bytes)) {
        item.repeat_bytes *= item.repeats;
        item.repeats = 1;
    }
    bine_host_item_t *last = 0 == type->item_count ? NULL : &type->items[type->item_count - 1];
    if (NULL != last && is_one_run(last) && is_one_run(&item)
        && last->displacement + (ptrdiff_t) last->repeat_bytes == item.displacement) {
        last->repeat_bytes += item.repeat_bytes;
    } else {
        type->items[type->item_count++] = item;
    }
}

static void widen(bine_host_type_t *type, const bine_host_type_t *part, ptrdiff_t start,
                  size_t count, ptrdiff_t stride)
{
    ptrdiff_t reach = (ptrdiff_t) (count - 1) * stride;
    ptrdiff_t low = start + part->true_lb + (reach < 0 ? reach : 0);
    ptrdiff_t high = start + part->true_ub + (reach > 0 ? reach : 0);
    type->true_lb = 0 == type->size || low < type->true_lb ? low : type->true_lb;
    type->true_ub = 0 == type->size || high > type->true_ub ? high : type->true_ub;
    type->size += count * part->size;
    type->alignment = bine_max_size(type->alignment, part->alignment);
    type->is_packed &= part->is_packed;
    type->signature =
        bine_signature_append(type->signature, bine_signature_repeat(part->signature, count));
}

bool bine_items_add(bine_host_type_t *type, const bine_host_type_t *part, ptrdiff_t start,
                    size_t count, ptrdiff_t stride)
{
    if (!reserve(type, part->item_count + 2)) {
        return false;
    }
    if (0 != count && 0 != part->size) {
        bool is_run = 1 == part->item_count && is_one_run(part->items);
        bool is_loop = !is_run && count > 1;
        size_t span = part->item_count + 1;
        if (is_loop) {
            append(type, (bine_host_item_t){BINE_LOOP, span, count, part->size, stride, 0});
        }
        for (size_t i = 0; i < part->item_count; ++i) {
            bine_host_item_t item = part->items[i];
            item.displacement += start;
            item.repeats = is_run ? count : item.repeats;
            item.stride = is_run ? stride : item.stride;
            append(type, item);
        }
        if (is_loop) {
            append(type, (bine_host_item_t){.kind = BINE_END, .span = span});
        }
        widen(type, part, start, count, stride);
    }
    type->items[type->item_count] = (bine_host_item_t){.kind = BINE_END};
    type->is_contiguous = 0 == type->size || (1 == type->item_count && is_one_run(type->items));
    return true;
}

bool bine_items_add_number(bine_host_type_t *type, size_t bytes, unsigned basic_type)
{
    bine_host_type_t number = {
        .size = bytes,
        .true_ub = (ptrdiff_t) bytes,
        .alignment = bine_min_size(bytes & -bytes, MOST_ALIGNMENT),
        .signature = bine_signature_of_basic(basic_type),
        .items = &(bine_host_item_t){.kind = BINE_RUNS, .repeats = 1, .repeat_bytes = bytes},
        .item_count = 1};
    return bine_items_add(type, &number, 0, 1, 0);
}

bool bine_items_add_blocks(bine_host_type_t *type, const bine_host_type_t *part, size_t length,
                           ptrdiff_t step, ptrdiff_t start, size_t count, ptrdiff_t stride)
{
    if (1 == count) {
        return bine_items_add(type, part, start, length, step);
    }
    bine_host_type_t block = BINE_EMPTY_TYPE;
    bool has_room = bine_items_add(&block, part, 0, length, step)
                    && bine_items_add(type, &block, start, count, stride);
    free(block.items);
    return has_room;
}

static MPI_Datatype vector_of(const bine_host_item_t *item, size_t length, MPI_Datatype part)
{
    MPI_Datatype made = MPI_DATATYPE_NULL;
    if (item->repeats <= INT_MAX && length <= INT_MAX) {
        bine_pmpi.Type_create_hvector((int) item->repeats, (int) length, item->stride, part, &made);
    } else if (NULL != bine_pmpi.Type_create_hvector_c) {
        bine_pmpi.Type_create_hvector_c((MPI_Count) item->repeats, (MPI_Count) length, item->stride,
                                        part, &made);
    }
    return made;
}

static void free_part(MPI_Datatype part)
{
    if (MPI_BYTE != part && MPI_DATATYPE_NULL != part) {
        bine_pmpi.Type_free(&part);
    }
}

/* `most` is at least the number of items in the list. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is nested */
static MPI_Datatype struct_of(const bine_host_item_t *item, size_t most)
{
    int *lengths = calloc(most, sizeof(*lengths));
    MPI_Aint *starts = calloc(most, sizeof(*starts));
    MPI_Datatype *parts = calloc(most, sizeof(*parts));
    bool is_whole = NULL != lengths && NULL != starts && NULL != parts && most <= INT_MAX;
    int count = 0;
    for (; is_whole && BINE_END != item->kind; item += item->span + 1, ++count) {
        bool is_bytes = is_one_run(item) && item->repeat_bytes <= INT_MAX;
        bool is_loop = BINE_LOOP == item->kind;
        MPI_Datatype inner = is_loop ? struct_of(item + 1, item->span) : MPI_BYTE;
        lengths[count] = is_bytes ? (int) item->repeat_bytes : 1;
        starts[count] = is_loop ? 0 : item->displacement;
        parts[count] = is_bytes || MPI_DATATYPE_NULL == inner
                           ? inner
                           : vector_of(item, is_loop ? 1 : item->repeat_bytes, inner);
        free_part(inner);
        is_whole = MPI_DATATYPE_NULL != parts[count];
    }
    MPI_Datatype made = MPI_DATATYPE_NULL;
    if (is_whole) {
        bine_pmpi.Type_create_struct(count, lengths, starts, parts, &made);
    }
    while (count > 0) {
        free_part(parts[--count]);
    }
    free(lengths);
    free(starts);
    free(parts);
    return made;
}

MPI_Datatype bine_items_to_type(const bine_host_type_t *type)
{
    MPI_Datatype list = struct_of(type->items, type->item_count + 1);
    MPI_Datatype made = MPI_DATATYPE_NULL;
    if (MPI_DATATYPE_NULL != list
        && MPI_SUCCESS == bine_pmpi.Type_create_resized(list, 0, type->extent, &made)) {
        bine_pmpi.Type_commit(&made);
    }
    free_part(list);
    return made;
}
