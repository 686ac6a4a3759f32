/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the benchmarks here share: a communicator for each side, and statistics over ranks. */

#ifndef TESTS_BENCH_SIDES_H
#define TESTS_BENCH_SIDES_H

#include "mpi/expect.h"

typedef enum side_t {
    STOCK,
    BINE,
    SIDES
} side_t;

/* For MPI_Comm_dup_with_info(). Open MPI does not even query a component that this excludes. */
static inline MPI_Info info_for(side_t side)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "ompi_comm_coll_preference", STOCK == side ? "^bine" : "bine");
    MPI_Info_set(info, "bine", STOCK == side ? "false" : "true"); /* under MPICH */
    return info;
}

static inline MPI_Comm world_for(side_t side)
{
    MPI_Info info = info_for(side);
    MPI_Comm comm;
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
    MPI_Info_free(&info);
    return comm;
}

static inline double max_over_ranks(double value, MPI_Comm comm)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, comm);
    return value;
}

static inline int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *) left;
    double b = *(const double *) right;
    return (a > b) - (a < b);
}

/* Sorts the values. Their number is odd. */
static inline double median_of(double *values, int count)
{
    qsort(values, (size_t) count, sizeof(*values), compare_doubles);
    return values[count / 2];
}

#endif
