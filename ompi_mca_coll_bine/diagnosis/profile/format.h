/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The names that appear in a profile's CSV file, which bine-bench reads. Within one format number,
 * columns are only ever added. docs/profiling.md describes them.
 */

#ifndef BINE_DIAGNOSIS_PROFILE_FORMAT_H
#define BINE_DIAGNOSIS_PROFILE_FORMAT_H

#define BINE_PROFILE_FORMAT 1
#define BINE_RANKS_FORMAT 1

/* The algorithm of a call that moved no data, and so had none chosen. */
#define BINE_PROFILE_NO_ALGORITHM "none"

typedef enum bine_profile_type_t {
    BINE_PROFILE_DENSE,
    BINE_PROFILE_PAIR,   /* predefined with padding, as MPI_DOUBLE_INT is */
    BINE_PROFILE_COARSE, /* non-contiguous, in long pieces */
    BINE_PROFILE_FINE,   /* non-contiguous, in short pieces */
    BINE_PROFILE_TYPE_COUNT
} bine_profile_type_t;

typedef enum bine_profile_op_t {
    BINE_PROFILE_NO_OP,
    BINE_PROFILE_PREDEFINED,
    BINE_PROFILE_USER,
    BINE_PROFILE_NONCOMMUTATIVE,
    BINE_PROFILE_OP_COUNT
} bine_profile_op_t;

static inline const char *bine_profile_type_name(int type)
{
    static const char *const names[] = {"dense", "pair", "coarse_gaps", "fine_gaps"};
    return names[type];
}

static inline const char *bine_profile_op_name(int op)
{
    static const char *const names[] = {"", "predefined", "user", "noncommutative"};
    return names[op];
}

#endif
