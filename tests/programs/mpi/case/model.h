/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What a rank puts into a case and must get out of it, worked out with no communication. */

#ifndef TESTS_CASE_MODEL_H
#define TESTS_CASE_MODEL_H

#include "mpi/case/case.h"

/* Blocks of packed bytes, one after the other. There are none for a buffer that MPI ignores. */
typedef struct content_t {
    int blocks;
    size_t *block_bytes;
    size_t bytes;
    uint8_t *data;
} content_t;

content_t model_input(const case_t *c, int rank);

/* A reduction is applied in rank order. */
content_t model_output(const case_t *c, int rank);

void content_free(content_t *content);

#endif
