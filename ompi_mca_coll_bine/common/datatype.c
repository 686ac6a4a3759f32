/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Packs and unpacks datatypes. An MPI library's own functions can neither start nor stop inside a
 * number, so this file walks the description of a type itself.
 *
 * A type is a list of items that closes with an end. An item is either runs of equal length at a
 * stride, or a loop that repeats the list which follows it. That is how Open MPI keeps its types.
 */

#include "engine/buffers/datatype.h"

#include "common/host.h"
#include "core/plan/arithmetic.h"
#include "engine/shm/copy.h"

#include <stdio.h>

/* From this item of a list on, a walk saves where it stopped, so that the next can resume there. */
#define LEAST_BOOKMARKED_ITEM 16

/* Short repeats of up to MOST_COLUMNS runs are copied in tiles that fit the L1 cache. */
#define MOST_COLUMNS 16
#define LONGEST_ROW_BYTES 256
#define TILE_ROWS 64

typedef enum direction_t {
    PACK,
    UNPACK,
    MIRROR
} direction_t;

typedef struct walk_t {
    direction_t direction;
    char *packed;
    ptrdiff_t shift; /* for MIRROR: from each run to its copy */
    size_t rest;
    bine_bookmark_t *bookmark;
    bool may_be_on_device;
} walk_t;

/* Runs of one length, which lie `stride` apart in the buffer and `step` apart when packed. */
typedef struct column_t {
    char *run;
    ptrdiff_t stride;
    char *packed;
    size_t step;
    size_t count;
} column_t;

static BINE_NOINLINE void copy_on_device(const walk_t *walk, column_t column, size_t bytes)
{
    char *run = column.run;
    for (size_t i = 0; 0 != bytes && i < column.count; ++i) {
        char *other = MIRROR == walk->direction ? bine_displace(run, walk->shift)
                                                : column.packed + i * column.step;
        bool unpacks = UNPACK == walk->direction;
        /* Going on would give peers garbage as data. Open MPI's convertor aborts too. */
        if (!bine_host_copy_on_device(unpacks ? run : other, unpacks ? other : run, bytes)) {
            fprintf(stderr, "coll:bine: the accelerator could not copy %zu bytes\n", bytes);
            bine_abort_job();
        }
        run = bine_displace(run, column.stride);
    }
}

static inline BINE_ALWAYS_INLINE void copy_bytes(char *to, const char *from, size_t bytes)
{
    if (bytes > BINE_SHORT_COPY_BYTES) {
        bine_copy_forwards(to, from, bytes);
    } else {
        memcpy(to, from, bytes);
    }
}

static inline BINE_ALWAYS_INLINE void copy_column(const walk_t *walk, column_t column, size_t bytes)
{
    char *run = column.run;
    if (BINE_UNLIKELY(walk->may_be_on_device)) {
        copy_on_device(walk, column, bytes);
    } else if (MIRROR == walk->direction) {
        ptrdiff_t shift = walk->shift;
        for (size_t i = 0; i < column.count; ++i, run = bine_displace(run, column.stride)) {
            copy_bytes(bine_displace(run, shift), run, bytes);
        }
    } else if (PACK == walk->direction) {
        for (size_t i = 0; i < column.count; ++i, run = bine_displace(run, column.stride)) {
            copy_bytes(column.packed + i * column.step, run, bytes);
        }
    } else {
        for (size_t i = 0; i < column.count; ++i, run = bine_displace(run, column.stride)) {
            copy_bytes(run, column.packed + i * column.step, bytes);
        }
    }
}

/* With a constant length, a copy is a move or two instead of a call. */
static void copy_column_by_length(const walk_t *walk, const column_t *column, size_t bytes)
{
    switch (bytes) {
    case 4:
        copy_column(walk, *column, 4);
        break;
    case 8:
        copy_column(walk, *column, 8);
        break;
    case 12:
        copy_column(walk, *column, 12);
        break;
    case 16:
        copy_column(walk, *column, 16);
        break;
    default:
        copy_column(walk, *column, bytes);
        break;
    }
}

static inline void advance(walk_t *walk, size_t bytes)
{
    walk->packed = bine_displace(walk->packed, (ptrdiff_t) bytes);
    walk->rest -= bytes;
}

static inline BINE_ALWAYS_INLINE void copy_run(walk_t *walk, char *run, size_t bytes)
{
    copy_column(walk, (column_t){run, 0, walk->packed, 0, 1}, bytes);
    advance(walk, bytes);
}

static void walk_runs(walk_t *walk, char *run, ptrdiff_t stride, size_t count, size_t bytes,
                      size_t skip)
{
    if (0 != skip) {
        run = bine_displace(run, (ptrdiff_t) (skip / bytes) * stride);
        copy_run(walk, run + skip % bytes, bine_min_size(bytes - skip % bytes, walk->rest));
        run = bine_displace(run, stride);
        count -= skip / bytes + 1;
    }
    size_t whole = count * bytes <= walk->rest ? count : walk->rest / bytes;
    copy_column_by_length(walk, &(column_t){run, stride, walk->packed, bytes, whole}, bytes);
    advance(walk, whole * bytes);
    if (whole < count) {
        copy_run(walk, bine_displace(run, (ptrdiff_t) whole * stride), walk->rest);
    }
}

static inline size_t item_bytes(const bine_host_item_t *item)
{
    return bine_item_repeat_bytes(item) * bine_item_repeats(item);
}

static inline const bine_host_item_t *next_item(const bine_host_item_t *item)
{
    return item + (bine_item_is_loop(item) ? bine_item_span(item) + 1 : 1);
}

static bool has_few_runs(const bine_host_item_t *list)
{
    size_t runs = 0;
    for (; !bine_item_is_end(list) && !bine_item_is_loop(list) && runs <= MOST_COLUMNS; ++list) {
        runs += bine_item_repeats(list);
    }
    return bine_item_is_end(list) && runs <= MOST_COLUMNS;
}

/* Copies whole repeats of a list without loops, such as structs, one member at a time. */
static void copy_tile(walk_t *walk, const bine_host_item_t *list, char *origin, ptrdiff_t stride,
                      size_t rows, size_t row_bytes)
{
    column_t column = {NULL, stride, walk->packed, row_bytes, rows};
    for (const bine_host_item_t *item = list; !bine_item_is_end(item); ++item) {
        size_t bytes = bine_item_repeat_bytes(item);
        for (size_t i = 0; i < bine_item_repeats(item); ++i) {
            column.run = bine_displace(origin, bine_item_displacement(item)
                                                   + (ptrdiff_t) i * bine_item_stride(item));
            copy_column_by_length(walk, &column, bytes);
            column.packed = bine_displace(column.packed, (ptrdiff_t) bytes);
        }
    }
    advance(walk, rows * row_bytes);
}

static void walk_repeats(walk_t *walk, const bine_host_item_t *list, char *origin, ptrdiff_t stride,
                         size_t count, size_t bytes, size_t skip);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is nested */
static void walk_list(walk_t *walk, const bine_host_item_t *list, char *origin, size_t skip)
{
    bine_bookmark_t *bookmark = walk->bookmark;
    bool resumes = 0 != skip && NULL != bookmark && bookmark->list == list;
    const bine_host_item_t *item = resumes ? (const bine_host_item_t *) bookmark->item : list;
    size_t offset = resumes ? bookmark->offset : 0;
    while (offset > skip) {
        item -= bine_item_is_end(item - 1) ? bine_item_span(item - 1) + 1 : 1;
        offset -= item_bytes(item);
    }
    for (; 0 != walk->rest && !bine_item_is_end(item); item = next_item(item)) {
        size_t start = offset;
        offset += item_bytes(item);
        if (offset <= bine_max_size(skip, start)) {
            continue;
        }
        size_t inside = skip > start ? skip - start : 0;
        if (bine_item_is_loop(item)) {
            walk_repeats(walk, item + 1, origin, bine_item_stride(item), bine_item_repeats(item),
                         bine_item_repeat_bytes(item), inside);
        } else {
            walk_runs(walk, bine_displace(origin, bine_item_displacement(item)),
                      bine_item_stride(item), bine_item_repeats(item), bine_item_repeat_bytes(item),
                      inside);
        }
        if (0 == walk->rest && NULL != bookmark && item - list >= LEAST_BOOKMARKED_ITEM) {
            *bookmark = (bine_bookmark_t){list, item, start};
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void walk_repeats(walk_t *walk, const bine_host_item_t *list, char *origin, ptrdiff_t stride,
                         size_t count, size_t bytes, size_t skip)
{
    if (!bine_item_is_loop(list) && 1 == bine_item_repeats(list) && bine_item_is_end(list + 1)) {
        walk_runs(walk, bine_displace(origin, bine_item_displacement(list)), stride, count, bytes,
                  skip);
        return;
    }
    size_t i = 0 == skip ? 0 : skip / bytes;
    skip -= i * bytes;
    bool is_tiled = count - i > 1 && bytes <= LONGEST_ROW_BYTES && has_few_runs(list);
    for (; i < count && 0 != walk->rest; skip = 0) {
        char *start = bine_displace(origin, (ptrdiff_t) i * stride);
        if (is_tiled && 0 == skip && walk->rest >= bytes) {
            size_t rows = bine_min_size(bine_min_size(count - i, TILE_ROWS), walk->rest / bytes);
            copy_tile(walk, list, start, stride, rows, bytes);
            i += rows;
        } else {
            walk_list(walk, list, start, skip);
            ++i;
        }
    }
}

static void convert(const bine_extract_t *extract, direction_t direction, char *packed,
                    ptrdiff_t shift)
{
    size_t size = bine_type_size(extract->type);
    walk_t walk = {
        direction, packed, shift, extract->bytes, extract->bookmark, extract->may_be_on_device};
    if (0 == extract->bytes) {
        return;
    }
    char *start = bine_extract_address(extract);
    if (NULL != start) {
        copy_run(&walk, start, extract->bytes);
        return;
    }
    size_t count = (extract->offset + extract->bytes + size - 1) / size;
    walk_repeats(&walk, bine_type_items(extract->type), extract->elements,
                 bine_type_extent(extract->type), count, size, extract->offset);
}

void bine_host_pack(const bine_extract_t *extract, char *packed)
{
    convert(extract, PACK, packed, 0);
}

void bine_host_unpack(const bine_extract_t *extract, const char *packed)
{
    convert(extract, UNPACK, (char *) packed, 0);
}

void bine_host_copy(const bine_extract_t *extract, char *elements)
{
    convert(extract, MIRROR, NULL,
            (ptrdiff_t) ((uintptr_t) elements - (uintptr_t) extract->elements));
}

size_t bine_type_first_run_bytes(const bine_host_type_t *type)
{
    if (0 == bine_type_size(type)) {
        return 0;
    }
    const bine_host_item_t *item = bine_type_items(type);
    while (bine_item_is_loop(item)) {
        ++item;
    }
    return bine_item_repeat_bytes(item);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is nested */
static bool visit_list(const bine_host_item_t *item, uintptr_t origin, bine_run_visitor_t *visit,
                       void *state)
{
    bool goes_on = true;
    for (; goes_on && !bine_item_is_end(item); item = next_item(item)) {
        for (size_t i = 0; goes_on && i < bine_item_repeats(item); ++i) {
            uintptr_t start = origin + i * (uintptr_t) bine_item_stride(item);
            goes_on = bine_item_is_loop(item)
                          ? visit_list(item + 1, start, visit, state)
                          : visit(start + (uintptr_t) bine_item_displacement(item),
                                  bine_item_repeat_bytes(item), state);
        }
    }
    return goes_on;
}

bool bine_type_visit_runs(const bine_host_type_t *type, uintptr_t origin, size_t count,
                          bine_run_visitor_t *visit, void *state)
{
    bool goes_on = true;
    for (size_t i = 0; i < count && goes_on && 0 != bine_type_size(type); ++i) {
        goes_on = visit_list(bine_type_items(type), origin + i * (uintptr_t) bine_type_extent(type),
                             visit, state);
    }
    return goes_on;
}
