/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The datatypes of the tests, each with a model of where its bytes lie that owes nothing to MPI. */

#ifndef TESTS_CASE_LAYOUT_H
#define TESTS_CASE_LAYOUT_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

typedef enum type_t {
    TYPE_UNSET,
    TYPE_BYTE,
    TYPE_UINT8,
    TYPE_DOUBLE,
    TYPE_DOUBLE_INT, /* padded at the end */
    TYPE_UNSIGNED,
    TYPE_TEN,   /* ten unsigneds in a row */
    TYPE_EMPTY, /* none */

    /* The rest hold four unsigneds each, so any of them matches any other. */
    TYPE_QUAD,      /* in a row */
    TYPE_PADDED,    /* in a row, then a gap */
    TYPE_STRIDED,   /* a gap after each */
    TYPE_SHUFFLED,  /* no gaps, but out of order */
    TYPE_FAR_ABOVE, /* in a row, 1 MiB above the origin */
    TYPE_FAR_BELOW, /* with a gap, 1 MiB below the origin */
    TYPE_COLUMN,    /* a matrix column, resized to one unsigned, so elements interleave */
    TYPE_BACKWARDS, /* a negative extent */
    TYPE_COUNT
} type_t;

#define LAYOUT_MAX_RUNS 4
#define LAYOUT_MAX_SIZE 40

typedef struct layout_t {
    const char *name;
    MPI_Datatype datatype; /* of a derived type: only after layout_commit() */
    size_t size;
    ptrdiff_t lower_bound;
    ptrdiff_t extent;
    /* An element is this many equal runs of bytes, at these offsets. */
    int runs;
    ptrdiff_t offsets[LAYOUT_MAX_RUNS];
} layout_t;

const char *type_name(type_t type);
size_t type_size(type_t type);

/* `columns` is the number of elements that must fit side by side; only TYPE_COLUMN needs it. */
layout_t layout_of(type_t type, int columns);

/* Moves a derived type's data by `shift` bytes and builds its datatype. The layout must stay put.
 */
void layout_commit(layout_t *layout, ptrdiff_t shift);
void layout_free(layout_t *layout);

/* The layout that a derived datatype was built from. */
const layout_t *layout_behind(MPI_Datatype datatype);

/*
 * Copy `count` elements, from index `first` on, out of and into a buffer. Its origin is an integer
 * because it may be MPI_BOTTOM, or far outside any object.
 */
void layout_pack(const layout_t *layout, intptr_t origin, int first, int count, uint8_t *packed);
void layout_unpack(const layout_t *layout, intptr_t origin, int first, int count,
                   const uint8_t *packed);

#endif
