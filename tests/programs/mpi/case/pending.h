/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Point-to-point traffic that is under way during a collective, which must neither disturb it nor
 * be disturbed: a receive for any source and tag, and two long sends, of which one has no receive.
 */

#ifndef TESTS_CASE_PENDING_H
#define TESTS_CASE_PENDING_H

#include "mpi/case/case.h"

typedef struct pending_t {
    const case_t *c;
    uint32_t *memory;
    uint32_t word;
    MPI_Request wildcard;
    MPI_Request others[3];
} pending_t;

/* All ranks of the case call both. The traffic must stay put in between. */
void pending_start(pending_t *pending, const case_t *c);

/* Returns what went wrong, or NULL. */
const char *pending_finish(pending_t *pending);

#endif
