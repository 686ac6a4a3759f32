/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A case is one collective call, described for all its ranks at once: every rank holds the same
 * value, apart from its handle of the communicator. Fields left at zero give a plain call.
 *
 *   model.h    what each rank puts in and must get out
 *   trial.h    makes the call and checks it against the model
 *   runner.h   does so with the case's algorithm forced, and keeps the score
 */

#ifndef TESTS_CASE_CASE_H
#define TESTS_CASE_CASE_H

#include "mpi/case/operation.h"
#include "plan/collective.h"

/* The lengths of the blocks of allgatherv, alltoallv and reduce_scatter. */
typedef enum spread_t {
    SPREAD_EVEN,   /* all `count` */
    SPREAD_UNEVEN, /* up to twice `count`, and a third of them empty */
    SPREAD_SINGLE, /* all empty but one rank's */
    SPREAD_COUNT
} spread_t;

/* The displacements of allgatherv and alltoallv. */
typedef enum placement_t {
    PLACEMENT_PACKED,
    PLACEMENT_SPACED,   /* three unused elements before each block */
    PLACEMENT_REVERSED, /* falling, and negative */
    PLACEMENT_COUNT
} placement_t;

/* Per-rank datatypes repeat with this period. */
#define CASE_TYPE_PERIOD 32

typedef struct case_t {
    bine_collective_t collective;
    MPI_Comm comm;
    int root;

    /* Elements of `type` in a block, or in the vector if the collective has no blocks. */
    int count;
    type_t type;
    spread_t spread;
    placement_t placement;
    /* Where set, how a rank describes the same data instead. Not for reductions. */
    type_t send_types[CASE_TYPE_PERIOD];
    type_t recv_types[CASE_TYPE_PERIOD];

    op_t op;
    bool in_place; /* on the ranks where the collective allows it */
    bool bottom;   /* MPI_BOTTOM and absolute addresses; for derived types only */
    uint32_t seed; /* decides the data, and the lengths of uneven blocks */

    int algorithm; /* BINE_AUTO, BINE_FALLBACK or a number from the registry */
    size_t segment_bytes;
    int radix;
    bool strict;
} case_t;

/* Scrambles two numbers into one, alike on all ranks. */
uint32_t case_hash(uint32_t a, uint32_t b);

/* The elements of `type` in the input block of rank `from` with that index. */
int case_block_count(const case_t *c, int from, int block);

type_t case_send_type(const case_t *c, int rank);
type_t case_recv_type(const case_t *c, int rank);

const char *case_algorithm_name(const case_t *c);

/* One line for a failure message, valid until the next call. */
const char *case_describe(const case_t *c);

#endif
