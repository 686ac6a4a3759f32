/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Cartesian communicators from short descriptions. */

#ifndef TESTS_CARTESIAN_H
#define TESTS_CARTESIAN_H

#include "mpi/expect.h"

#include <string.h>

#define CARTESIAN_MAX_DIMENSIONS 8

/* In a shape such as 2px3, "p" marks a periodic dimension. Spare ranks get MPI_COMM_NULL. */
static inline MPI_Comm cartesian_create(MPI_Comm comm, const char *shape)
{
    int sizes[CARTESIAN_MAX_DIMENSIONS];
    int periodic[CARTESIAN_MAX_DIMENSIONS];
    int count = 0;
    for (; '\0' != *shape; ++count) {
        char *end = NULL;
        EXPECT(count < CARTESIAN_MAX_DIMENSIONS);
        sizes[count] = (int) strtol(shape, &end, 10);
        periodic[count] = 'p' == *end;
        shape = end + strspn(end, "px");
    }
    MPI_Comm grid = MPI_COMM_NULL;
#ifdef OPEN_MPI
    MPI_Cart_create(comm, count, sizes, periodic, false, &grid);
#else
    /* MPICH 5.0 gives a grid that leaves ranks out the group of its parent. */
    int ranks = 1;
    for (int i = 0; i < count; ++i) {
        ranks *= sizes[i];
    }
    MPI_Comm_split(comm, rank_in(comm) < ranks ? 0 : MPI_UNDEFINED, 0, &comm);
    if (MPI_COMM_NULL != comm) {
        MPI_Cart_create(comm, count, sizes, periodic, false, &grid);
        MPI_Comm_free(&comm);
    }
#endif
    return grid;
}

/* Drops the first dimension. */
static inline MPI_Comm cartesian_slice(MPI_Comm grid)
{
    int kept[CARTESIAN_MAX_DIMENSIONS];
    for (int i = 0; i < CARTESIAN_MAX_DIMENSIONS; ++i) {
        kept[i] = i > 0;
    }
    MPI_Comm slice = MPI_COMM_NULL;
    MPI_Cart_sub(grid, kept, &slice);
    return slice;
}

#endif
