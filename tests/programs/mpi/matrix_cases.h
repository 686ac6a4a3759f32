/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The cases that every algorithm must pass on a communicator of any size. */

#ifndef TESTS_MATRIX_CASES_H
#define TESTS_MATRIX_CASES_H

#include "mpi/case/case.h"

typedef void case_visitor_t(const case_t *c, const void *context);

/*
 * `base` gives the collective, the communicator, the algorithm and a seed. What a family of cases
 * is not about, such as the root, is drawn from that seed, so it varies across the matrix.
 */
void matrix_cases_visit(const case_t *base, int long_bytes, case_visitor_t *visit,
                        const void *context);

#endif
