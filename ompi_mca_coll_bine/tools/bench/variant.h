/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* How a collective is called, apart from its form and its size. All zero is the plainest way. */

#ifndef BINE_BENCH_VARIANT_H
#define BINE_BENCH_VARIANT_H

#include "core/plan/collective.h"

#define BENCH_MAX_COMMUNICATORS 10000

typedef enum bench_datatype_t {
    BENCH_UINT32,
    BENCH_DOUBLE,
    BENCH_VECTOR,
    BENCH_STRIDED,
    BENCH_DOUBLE_INT,
    BENCH_STRUCT,
    BENCH_DATATYPE_COUNT
} bench_datatype_t;

typedef enum bench_op_t {
    BENCH_SUM,
    BENCH_MAX,
    BENCH_MAXLOC,
    BENCH_USER,
    BENCH_NONCOMMUTATIVE,
    BENCH_OP_COUNT
} bench_op_t;

/* Disjoint communicators of one size, which all run the same calls at once. */
typedef struct bench_teams_t {
    int ranks;           /* in each; 0 for one team of all ranks */
    bool is_interleaved; /* ranks are dealt to the teams in turn, instead of in blocks */
    bool is_ring;        /* a graph in which the ranks before and after each are its neighbours */
} bench_teams_t;

typedef struct bench_variant_t {
    bench_datatype_t datatype;
    bench_op_t op;
    bool in_place;
    bool rewrites;       /* every call has new inputs, and its result is read */
    double count_spread; /* counts change, from the full one down by this fraction of it */
    int fresh_calls;     /* on each duplicate, before it is freed; 0 for lasting communicators */
    int communicators;   /* that take turns; 0 is one */
    bench_teams_t teams;
} bench_variant_t;

extern const char *const bench_datatype_names[BENCH_DATATYPE_COUNT];
extern const char *const bench_op_names[BENCH_OP_COUNT];

/* MPI defines its own ops only on some of its own types. */
bool bench_op_fits(bench_op_t op, bench_datatype_t datatype);
bench_op_t bench_usual_op(bench_datatype_t datatype);

/* Drops the options that do not apply to a collective, and adds a ring if it needs neighbours. */
bench_variant_t bench_variant_for(bench_variant_t variant, bine_collective_t collective);

static inline int bench_variant_communicators(const bench_variant_t *variant)
{
    return 0 == variant->communicators ? 1 : variant->communicators;
}

static inline bool bench_teams_equal(bench_teams_t a, bench_teams_t b)
{
    return a.ranks == b.ranks && a.is_interleaved == b.is_interleaved && a.is_ring == b.is_ring;
}

int bench_team_size(bench_teams_t teams);

/* This rank's team and its rank there. The team is -1 if the rank is left over. */
int bench_team_of(bench_teams_t teams, int *rank);

/* The other way round: a member's rank in the job. */
int bench_team_member(bench_teams_t teams, int team, int rank);

/* Finds a rank's neighbours in a ring, and returns their number, which is 1 on two ranks. */
int bench_neighbors_of(int rank, int size, int neighbors[2]);

#endif
