/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "plan/view.h"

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
    return even_parts(range, index, 1, parts);
}

bine_view_t bine_view_even(bine_range_t range, int cell_count)
{
    return (bine_view_t){.range = range, .cell_count = cell_count};
}

bine_view_t bine_view_of_call(const bine_call_t *call)
{
    return (bine_view_t){
        .range = bine_call_vector(call), .cell_count = call->size, .offsets = call->offsets};
}

static bine_range_t cell_range(const bine_view_t *view, int first, int count)
{
    if (NULL == view->offsets) {
        return even_parts(view->range, first, count, view->cell_count);
    }
    return (bine_range_t){view->offsets[first],
                          view->offsets[first + count] - view->offsets[first]};
}

void bine_view_add(const bine_view_t *view, int first, int count, bine_step_t *step)
{
    if (NULL != view->bounds) {
        count = view->bounds[first + count] - view->bounds[first];
        first = view->bounds[first];
    }
    if (NULL == view->cells) {
        bine_step_add(step, cell_range(view, first, count));
        return;
    }
    for (int i = first; i < first + count; ++i) {
        bine_step_add(step, cell_range(view, view->cells[i], 1));
    }
}
