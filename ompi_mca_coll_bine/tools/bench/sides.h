/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The two sides of a comparison: communicators with bine on top, and others without it. */

#ifndef BINE_BENCH_SIDES_H
#define BINE_BENCH_SIDES_H

#include "tools/bench/candidate.h"
#include "tools/bench/variant.h"

#include <mpi.h>

typedef struct bench_side_t {
    MPI_Info preference; /* which keeps a duplicate on this side */
    MPI_Comm *comms;     /* of this rank's team */
    int count;
} bench_side_t;

/* Collective. Complains and returns false unless every rank has the component. */
bool bench_sides_open(void);
void bench_sides_close(void);

/* Collective. Later calls get new communicators, on which bine has learnt nothing. */
void bench_sides_renew(void);

/* Reads coll_bine_<stem><suffix>, if there is one. The caller frees a text, which may be empty. */
bool bench_sides_read(const char *stem, const char *suffix, void *value);
char *bench_sides_read_text(const char *stem, const char *suffix);

/* The segment size and the radix that the job was started with. */
size_t bench_sides_initial_segment(bine_collective_t collective);
int bench_sides_initial_radix(bine_collective_t collective);

/*
 * The side on which the collective now runs the candidate, or stock for NULL. Collective, as it
 * makes the communicators that the variant needs.
 */
const bench_side_t *bench_sides_select(bine_collective_t collective, const bench_variant_t *variant,
                                       const bench_candidate_t *candidate);

#endif
