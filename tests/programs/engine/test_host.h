/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A host for the engine that needs no MPI: its ranks are threads of one process. This has its
 * handles, as engine/host.h asks. ranks.c, network.c and library.c have its functions.
 */

#ifndef TESTS_ENGINE_TEST_HOST_H
#define TESTS_ENGINE_TEST_HOST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bine_host_comm_t {
    int rank;
    int size;
    int reserved_tags;
} bine_host_comm_t;

/* An element is `size` bytes in one piece, and the next one starts `extent` bytes later. */
typedef struct bine_host_type_t {
    size_t size;
    size_t extent;
} bine_host_type_t;

typedef struct bine_host_op_t {
    bool is_predefined;
    bool is_commutative;
} bine_host_op_t;

typedef struct bine_host_request_t bine_host_request_t;

extern bine_host_type_t test_uint64;
extern bine_host_op_t test_max;
#define BINE_HOST_UINT64 (&test_uint64)
#define BINE_HOST_MAX (&test_max)

typedef const size_t *bine_counts_t;
typedef const size_t *bine_displacements_t;
typedef const size_t *bine_wide_displacements_t;
#define bine_count_at(counts, block) ((counts)[block])
#define bine_displacement_at(displacements, block) ((ptrdiff_t) (displacements)[block])
#define BINE_NO_ARRAY NULL

enum {
    BINE_SUCCESS,
    BINE_NO_MEMORY,
    BINE_TRUNCATED,
    BINE_OTHER_ERROR
};

#define BINE_HOST_SPARE_TAG (-1)
#define BINE_HOST_WANTS_TYPES true
#define BINE_HOST_SYNTAX BINE_SHELL_EXPORT

#endif
