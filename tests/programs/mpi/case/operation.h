/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The reduction operations of the tests, each with a model that works on packed elements. */

#ifndef TESTS_CASE_OPERATION_H
#define TESTS_CASE_OPERATION_H

#include "mpi/case/layout.h"

#include <stdbool.h>

typedef enum op_t {
    OP_SUM,        /* of TYPE_UNSIGNED */
    OP_XOR,        /* of TYPE_BYTE */
    OP_BYTE_SUM,   /* of TYPE_UINT8, which overflows */
    OP_MAXLOC,     /* of TYPE_DOUBLE_INT, with many ties */
    OP_ROUNDING,   /* a sum of TYPE_DOUBLE whose last bits depend on the bracketing */
    OP_CANCELLING, /* likewise, of 1e16, 0, -1e16, 0, 1 and zeros */
    OP_USER_SUM,   /* of any derived type */
    /* These two take the types of four unsigneds. */
    OP_MATRIX, /* a product of 2x2 matrices, so not commutative */
    OP_TRACE,  /* sums the first unsigned; the others record bracketing and operand order */
    OP_COUNT
} op_t;

typedef struct operation_t {
    const char *name;
    MPI_Op predefined; /* MPI_OP_NULL for a user's operation */
    bool commutative;
    /* Turns random bytes into an operand of that rank. NULL if any bytes will do. */
    void (*prepare)(uint8_t *element, int rank);
    /* right = left op right, for all the elements in that many bytes */
    void (*combine)(const uint8_t *left, uint8_t *right, size_t bytes);
    /* Whether an element is a valid result. NULL if only the model's own bits are. */
    bool (*accepts)(const uint8_t *modelled, const uint8_t *actual);
} operation_t;

extern const operation_t operations[OP_COUNT];

MPI_Op operation_handle(op_t op);

#endif
