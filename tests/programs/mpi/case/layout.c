/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/layout.h"

#include "mpi/expect.h"

#include <string.h>

#define FAR ((ptrdiff_t) 1 << 20)

static const layout_t layouts[TYPE_COUNT] = {
    /* name, datatype, size, lower bound, extent, runs, offsets */
    [TYPE_BYTE] = {"byte", MPI_BYTE, 1, 0, 1, 1, {0}},
    [TYPE_UINT8] = {"uint8", MPI_UINT8_T, 1, 0, 1, 1, {0}},
    [TYPE_DOUBLE] = {"double", MPI_DOUBLE, 8, 0, 8, 1, {0}},
    [TYPE_DOUBLE_INT] = {"double_int", MPI_DOUBLE_INT, 12, 0, 8 + _Alignof(double), 1, {0}},
    [TYPE_UNSIGNED] = {"unsigned", MPI_UNSIGNED, 4, 0, 4, 1, {0}},
    [TYPE_TEN] = {"ten", MPI_DATATYPE_NULL, 40, 0, 40, 1, {0}},
    [TYPE_EMPTY] = {"empty", MPI_DATATYPE_NULL, 0, 0, 0, 1, {0}},
    [TYPE_QUAD] = {"quad", MPI_DATATYPE_NULL, 16, 0, 16, 1, {0}},
    [TYPE_PADDED] = {"padded", MPI_DATATYPE_NULL, 16, 0, 28, 1, {0}},
    [TYPE_STRIDED] = {"strided", MPI_DATATYPE_NULL, 16, 0, 32, 4, {0, 8, 16, 24}},
    [TYPE_SHUFFLED] = {"shuffled", MPI_DATATYPE_NULL, 16, 0, 16, 4, {8, 0, 12, 4}},
    [TYPE_FAR_ABOVE] = {"far_above", MPI_DATATYPE_NULL, 16, FAR, 16, 1, {FAR}},
    [TYPE_FAR_BELOW] = {"far_below", MPI_DATATYPE_NULL, 16, 0, 24, 2, {-FAR, 12 - FAR}},
    [TYPE_COLUMN] = {"column", MPI_DATATYPE_NULL, 16, 0, 4, 4, {0}},
    [TYPE_BACKWARDS] = {"backwards", MPI_DATATYPE_NULL, 16, 0, -16, 1, {0}},
};

static int layout_key = MPI_KEYVAL_INVALID;

const char *type_name(type_t type)
{
    return layouts[type].name;
}

size_t type_size(type_t type)
{
    return layouts[type].size;
}

layout_t layout_of(type_t type, int columns)
{
    layout_t layout = layouts[type];
    for (int row = 0; TYPE_COLUMN == type && row < layout.runs; ++row) {
        layout.offsets[row] = layout.extent * row * (columns + 1);
    }
    return layout;
}

static bool is_predefined(MPI_Datatype datatype)
{
    int integers = 0;
    int addresses = 0;
    int datatypes = 0;
    int combiner = 0;
    MPI_Type_get_envelope(datatype, &integers, &addresses, &datatypes, &combiner);
    return MPI_COMBINER_NAMED == combiner;
}

void layout_commit(layout_t *layout, ptrdiff_t shift)
{
    if (MPI_DATATYPE_NULL != layout->datatype) {
        EXPECT(0 == shift);
        return;
    }

    MPI_Aint displacements[LAYOUT_MAX_RUNS];
    layout->lower_bound += shift;
    for (int run = 0; run < layout->runs; ++run) {
        layout->offsets[run] += shift;
        displacements[run] = layout->offsets[run];
    }
    MPI_Datatype runs = MPI_DATATYPE_NULL;
    int run_length = (int) (layout->size / sizeof(unsigned)) / layout->runs;
    MPI_Type_create_hindexed_block(layout->runs, run_length, displacements, MPI_UNSIGNED, &runs);
    MPI_Type_create_resized(runs, layout->lower_bound, layout->extent, &layout->datatype);
    MPI_Type_commit(&layout->datatype);
    MPI_Type_free(&runs);

    if (MPI_KEYVAL_INVALID == layout_key) {
        MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &layout_key, NULL);
    }
    MPI_Type_set_attr(layout->datatype, layout_key, layout);
}

void layout_free(layout_t *layout)
{
    if (!is_predefined(layout->datatype)) {
        MPI_Type_free(&layout->datatype);
    }
}

const layout_t *layout_behind(MPI_Datatype datatype)
{
    const layout_t *layout = NULL;
    int found = 0;
    MPI_Type_get_attr(datatype, layout_key, (void *) &layout, &found);
    EXPECT(found);
    return layout;
}

static void copy(const layout_t *layout, intptr_t origin, int first, int count, intptr_t packed,
                 bool packing)
{
    size_t length = layout->size / (size_t) layout->runs;
    if (1 == layout->runs && layout->extent == (ptrdiff_t) layout->size && count > 0) {
        /* One run covers all the elements. */
        length *= (size_t) count;
        count = 1;
    }
    for (int i = first; i < first + count; ++i) {
        for (int run = 0; run < layout->runs; ++run) {
            intptr_t place = origin + i * layout->extent + layout->offsets[run];
            memcpy(pointer_to(packing ? packed : place), pointer_to(packing ? place : packed),
                   length);
            packed += (intptr_t) length;
        }
    }
}

void layout_pack(const layout_t *layout, intptr_t origin, int first, int count, uint8_t *packed)
{
    copy(layout, origin, first, count, (intptr_t) packed, true);
}

void layout_unpack(const layout_t *layout, intptr_t origin, int first, int count,
                   const uint8_t *packed)
{
    copy(layout, origin, first, count, (intptr_t) packed, false);
}
