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

#include "mpi/case/graph.h"
#include "mpi/case/operation.h"
#include "core/plan/collective.h"

/* The lengths of the blocks of a function that takes a count for each. */
typedef enum spread_t {
    SPREAD_EVEN,   /* all `count` */
    SPREAD_UNEVEN, /* up to twice `count`, and a third of them empty */
    SPREAD_SINGLE, /* all empty but one rank's */
    SPREAD_SKEWED, /* a quarter of them `count`, and the others 0 to 2 */
    SPREAD_COUNT
} spread_t;

/* The displacements of a function that takes them. */
typedef enum placement_t {
    PLACEMENT_PACKED,
    PLACEMENT_SPACED,   /* three unused elements before each block */
    PLACEMENT_REVERSED, /* falling, and negative */
    PLACEMENT_SHUFFLED, /* the odd blocks falling, then the even ones rising */
    PLACEMENT_COUNT
} placement_t;

/* How the call is made. */
typedef enum form_t {
    FORM_BLOCKING,
    FORM_NONBLOCKING, /* and waited for at once */
    FORM_PERSISTENT,  /* started CASE_STARTS times, each with other data */
    FORM_COUNT
} form_t;

#define CASE_STARTS 2

/* The tags of the tests' own messages. */
enum {
    CASE_TAG_RESULT,
    CASE_TAG_ENTERING,
    CASE_TAG_LEFT,
    CASE_TAG_LONG,
    CASE_TAG_WILDCARD,
};

/* Per-rank datatypes repeat with this period. */
#define CASE_TYPE_PERIOD 32

typedef struct case_t {
    bine_collective_t collective;
    form_t form;
    MPI_Comm comm;
    int root;
    graph_t graph; /* what a neighbourhood collective adds to the communicator */

    /* Elements of `type` in a block, or in the vector if the collective has no blocks. */
    int count;
    type_t type;
    spread_t spread;
    placement_t placement;
    /* Where set, how a rank describes the same data instead. Not for reductions. */
    type_t send_types[CASE_TYPE_PERIOD];
    type_t recv_types[CASE_TYPE_PERIOD];

    op_t op;
    bool in_place;            /* on the ranks where the collective allows it */
    bool bottom;              /* MPI_BOTTOM and absolute addresses; for derived types only */
    uint32_t seed;            /* decides the data, and the lengths of uneven blocks */
    uint32_t start;           /* varies the data alone */
    bool has_pending_traffic; /* see pending.h; not on MPI_COMM_WORLD */

    int algorithm; /* BINE_AUTO, BINE_FALLBACK or a number from the registry */
    size_t segment_bytes;
    int radix;
    bool strict;
} case_t;

/* Scrambles two numbers into one, alike on all ranks. */
uint32_t case_hash(uint32_t a, uint32_t b);

/* The communicator of the call. The first time, this may be collective. */
MPI_Comm case_communicator(const case_t *c);

/* Whether the function takes a count, and perhaps a type, for each block. */
bool case_takes_counts(const case_t *c);
bool case_takes_types(const case_t *c);

/* Whether a rank's input is one block, which goes to all that get anything. */
bool case_gives_one_block(const case_t *c);

/* What a rank's receive buffer holds wherever nothing may be written. */
static inline uint8_t case_guard(int rank)
{
    return (uint8_t) (0x81 + 2 * rank);
}

/* The elements of `type` in the input block of rank `from` with that index. */
int case_block_count(const case_t *c, int from, int block);

type_t case_send_type(const case_t *c, int rank);
type_t case_recv_type(const case_t *c, int rank);

/* Checks talk over MPI_COMM_WORLD, so that they leave the case's communicator alone. */
int case_world_rank(const case_t *c, int rank);

/* As in the component's report: allreduce, iallreduce or allreduce_init. Valid until the next call.
 */
const char *case_call_name(const case_t *c);

const char *case_algorithm_name(const case_t *c);

/* One line for a failure message, valid until the next call. */
const char *case_describe(const case_t *c);

#endif
