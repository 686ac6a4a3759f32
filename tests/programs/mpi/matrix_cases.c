/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/matrix_cases.h"

#include "core/algorithms/registry.h"
#include "mpi/expect.h"

/* Long enough for algorithms to change method, and to pipeline by their own choice. */
#define VERY_LONG_BYTES 1300000

typedef struct source_t {
    const case_t *base;
    int size;
    int long_bytes;
    uint32_t draws;
    case_visitor_t *visit;
    const void *context;
} source_t;

static int draw(source_t *source, int limit)
{
    return (int) (case_hash(source->base->seed, source->draws++) % (uint32_t) limit);
}

static type_t draw_quad_type(source_t *source)
{
    return (type_t) (TYPE_QUAD + draw(source, TYPE_COUNT - TYPE_QUAD));
}

static case_t draft(source_t *source, int count, type_t type, op_t op)
{
    case_t c = *source->base;
    c.count = count;
    c.type = type;
    c.op = op;
    c.seed = (uint32_t) draw(source, INT32_MAX);
    c.root = draw(source, source->size);
    c.in_place = 0 == draw(source, 2);
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(c.collective, c.algorithm);
    if (NULL != algorithm && 0 != (algorithm->tags & BINE_TAG_RADIX)) {
        static const int radices[] = {0, 2, 3, 5, 8, BINE_MAX_RADIX};
        c.radix = radices[draw(source, LENGTH(radices))];
    }
    if (bine_collective_has_offsets(c.collective)) {
        c.spread = 0 == draw(source, 2) ? SPREAD_EVEN : SPREAD_UNEVEN;
        c.placement = (placement_t) draw(source, PLACEMENT_COUNT);
    }
    if (bine_collective_has_neighbors(c.collective)) {
        c.graph = (graph_t) draw(source, GRAPH_COUNT);
    }
    return c;
}

static void emit(const source_t *source, case_t c)
{
    source->visit(&c, source->context);
}

static void emit_in_and_out_of_place(const source_t *source, case_t c)
{
    c.in_place = false;
    emit(source, c);
    if (BINE_BCAST != c.collective && !bine_collective_has_neighbors(c.collective)) {
        c.in_place = true;
        ++c.seed;
        emit(source, c);
    }
}

/* An odd count that gives the whole vector about that many bytes. */
static int count_for(const source_t *source, int bytes, type_t type)
{
    int blocks = bine_collective_has_blocks(source->base->collective) ? source->size : 1;
    return bytes / (int) type_size(type) / blocks / 2 * 2 + 1;
}

static void every_root(source_t *source)
{
    for (int root = 0; root < source->size; ++root) {
        case_t c = draft(source, source->size + 1, TYPE_UNSIGNED, OP_SUM);
        c.root = root;
        emit(source, c);
    }
}

static void awkward_counts(source_t *source)
{
    int p = source->size;
    const int counts[] = {0, 1, 2, p - 1, p, p + 1, 2 * p - 1};
    for (int i = 0; i < LENGTH(counts); ++i) {
        emit_in_and_out_of_place(source, draft(source, counts[i], TYPE_UNSIGNED, OP_SUM));
    }
    emit(source, draft(source, 2 * p + 1, TYPE_BYTE, OP_XOR));
    emit(source, draft(source, 3, TYPE_DOUBLE_INT, OP_MAXLOC));
}

/* Segments that leave a tail, end inside an element, or are smaller than one. */
static void small_segments(source_t *source)
{
    case_t c =
        draft(source, count_for(source, 92 * source->size, TYPE_UNSIGNED), TYPE_UNSIGNED, OP_SUM);
    c.segment_bytes = 42;
    emit_in_and_out_of_place(source, c);

    c = draft(source, 2, TYPE_TEN, OP_USER_SUM);
    c.segment_bytes = 27;
    emit(source, c);

    c = draft(source, count_for(source, 1500, TYPE_DOUBLE_INT), TYPE_DOUBLE_INT, OP_MAXLOC);
    c.segment_bytes = 100;
    emit(source, c);
}

static void long_vectors(source_t *source)
{
    int count = count_for(source, source->long_bytes, TYPE_UNSIGNED);
    emit_in_and_out_of_place(source, draft(source, count, TYPE_UNSIGNED, OP_SUM));

    case_t c = draft(source, count_for(source, source->long_bytes, TYPE_QUAD),
                     draw_quad_type(source), OP_USER_SUM);
    c.segment_bytes = 0 == draw(source, 2) ? 0 : 5000;
    emit(source, c);

    /* These take most of the time, so larger communicators get them less often. */
    if (draw(source, source->size) < 2) {
        count = count_for(source, VERY_LONG_BYTES, TYPE_UNSIGNED);
        emit(source, draft(source, count, TYPE_UNSIGNED, OP_SUM));
    }
}

static void derived_types(source_t *source, op_t op)
{
    for (int type = TYPE_QUAD; type < TYPE_COUNT; ++type) {
        case_t c = draft(source, 1 + draw(source, 2 * source->size), (type_t) type, op);
        c.segment_bytes = 0 == draw(source, 3) ? 200 : 0;
        emit(source, c);
    }
    case_t c = draft(source, source->size + 2, draw_quad_type(source), op);
    c.bottom = true;
    emit_in_and_out_of_place(source, c);
}

static void types_that_differ_by_rank(source_t *source, int count, size_t segment_bytes)
{
    case_t c = draft(source, count, TYPE_QUAD, OP_SUM);
    c.segment_bytes = segment_bytes;
    for (int rank = 0; rank < CASE_TYPE_PERIOD; ++rank) {
        type_t other = 0 == count ? TYPE_EMPTY : draw_quad_type(source);
        c.send_types[rank] = 0 == draw(source, 2) ? TYPE_UNSIGNED : other;
        other = 0 == count ? TYPE_EMPTY : draw_quad_type(source);
        c.recv_types[rank] = 0 == draw(source, 2) ? TYPE_UNSIGNED : other;
    }
    emit(source, c);
}

static void data_movement(source_t *source)
{
    types_that_differ_by_rank(source, 1, 0);
    types_that_differ_by_rank(source, source->size + 1, 0);
    types_that_differ_by_rank(source, 7, 40);
    types_that_differ_by_rank(source, count_for(source, source->long_bytes, TYPE_QUAD), 3000);
}

static void reductions(source_t *source)
{
    derived_types(source, OP_MATRIX);
    emit(source,
         draft(source, count_for(source, source->long_bytes, TYPE_QUAD), TYPE_QUAD, OP_MATRIX));
    emit(source, draft(source, 0, TYPE_EMPTY, OP_USER_SUM));
    emit(source, draft(source, 50, TYPE_DOUBLE, OP_ROUNDING));
    emit(source, draft(source, 1, TYPE_QUAD, OP_TRACE));
    emit(source, draft(source, 2 * source->size + 1, TYPE_QUAD, OP_TRACE));
}

static void uneven_blocks(source_t *source)
{
    for (int spread = SPREAD_UNEVEN; spread < SPREAD_COUNT; ++spread) {
        /* The longer ones lie on both sides of the length up to which blocks are combined. */
        for (int least = 1; least < 100; least += 58) {
            case_t c = draft(source, least + draw(source, 9), TYPE_UNSIGNED, OP_SUM);
            c.spread = (spread_t) spread;
            emit(source, c);
        }
    }
}

void matrix_cases_visit(const case_t *base, int long_bytes, case_visitor_t *visit,
                        const void *context)
{
    source_t source = {base, size_of(base->comm), long_bytes, 0, visit, context};
    bine_collective_t collective = base->collective;

    /* In a barrier, the root is the rank that comes late. */
    if (bine_collective_has_root(collective) || BINE_BARRIER == collective) {
        every_root(&source);
    }
    if (BINE_BARRIER == collective) {
        return;
    }
    awkward_counts(&source);
    small_segments(&source);
    long_vectors(&source);
    derived_types(&source, OP_USER_SUM);
    if (bine_collective_reduces(collective)) {
        reductions(&source);
    } else {
        data_movement(&source);
    }
    if (case_takes_counts(base)) {
        uneven_blocks(&source);
    }
}
