/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/view.h"

#include <assert.h>

/* The `count` parts from `first` on. Parts that are one unit longer come first. */
static bine_range_t even_parts(bine_range_t range, int first, int count, int parts)
{
    size_t length = range.length / (size_t) parts;
    size_t longer = range.length % (size_t) parts;
    size_t from = (size_t) first;
    size_t to = from + (size_t) count;
    size_t start = from * length + (from < longer ? from : longer);
    size_t end = to * length + (to < longer ? to : longer);
    return (bine_range_t){range.offset + start, end - start};
}

bine_range_t bine_range_part(bine_range_t range, int index, int parts)
{
    assert(0 <= index && index < parts);
    return even_parts(range, index, 1, parts);
}

bine_view_t bine_view_even(bine_range_t range, int chunk_count)
{
    return (bine_view_t){.range = range, .chunk_count = chunk_count};
}

bine_view_t bine_view_of_call(const bine_call_t *call)
{
    return (bine_view_t){
        .range = bine_call_vector(call), .chunk_count = call->size, .offsets = call->offsets};
}

bine_view_t bine_view_of_results(const bine_call_t *call)
{
    return (bine_view_t){.range = bine_call_output(call),
                         .chunk_count = call->size,
                         .offsets = NULL == call->offsets ? NULL : call->offsets + call->size};
}

static bine_range_t chunk_range(const bine_view_t *view, int first, int count)
{
    assert(first >= 0 && count >= 0);
    assert(NULL != view->offsets || first + count <= view->chunk_count);
    if (NULL == view->offsets) {
        return even_parts(view->range, first, count, view->chunk_count);
    }
    return (bine_range_t){view->offsets[first],
                          view->offsets[first + count] - view->offsets[first]};
}

bine_range_t bine_view_chunk(const bine_view_t *view, int chunk)
{
    return chunk_range(view, chunk, 1);
}

static int first_entry(const bine_view_t *view, int block)
{
    block += view->first_block;
    return NULL == view->bounds ? block : view->bounds[block];
}

static int chunk_at(const bine_view_t *view, int entry)
{
    return NULL == view->chunks ? entry : view->chunks[entry];
}

void bine_view_add(const bine_view_t *view, int first, int count, bine_step_t *step)
{
    int start = first_entry(view, first);
    int end = first_entry(view, first + count);
    if (NULL == view->chunks && view->parts <= 1) {
        bine_step_add(step, chunk_range(view, start, end - start));
        return;
    }
    for (int entry = start; entry < end; ++entry) {
        bine_range_t chunk = chunk_range(view, chunk_at(view, entry), 1);
        bine_step_add(step,
                      view->parts <= 1 ? chunk : bine_range_part(chunk, view->part, view->parts));
    }
}

int bine_view_list_chunks(const bine_view_t *view, int block, int *chunks)
{
    int count = 0;
    for (int entry = first_entry(view, block); entry < first_entry(view, block + 1); ++entry) {
        chunks[count++] = chunk_at(view, entry);
    }
    return count;
}
