/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What every test program needs: a check that ends the job, memory, and arguments. */

#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH(array) ((int) (sizeof(array) / sizeof((array)[0])))

#define EXPECT(condition) expect_at(condition, #condition, __FILE__, __LINE__)

static inline void expect_at(bool holds, const char *condition, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
        /* mpirun ends the other ranks. */
        quick_exit(EXIT_FAILURE);
    }
}

/* Zeroed, and never NULL. */
static inline void *allocate(size_t count, size_t item_bytes)
{
    void *memory = calloc(count + 1, item_bytes);
    EXPECT(NULL != memory);
    return memory;
}

static inline int number_from(const char *text)
{
    char *end = NULL;
    long number = strtol(text, &end, 10);
    EXPECT(end != text && '\0' == *end);
    return (int) number;
}

static inline int rank_in(MPI_Comm comm)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static inline int size_of(MPI_Comm comm)
{
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

static inline int error_class(int error)
{
    int class = MPI_SUCCESS;
    MPI_Error_class(error, &class);
    return class;
}

static inline void *pointer_to(intptr_t address)
{
    return (void *) address;
}

/* The sum of rank + 1 over `size` ranks. */
static inline int triangle(int size)
{
    return size * (size + 1) / 2;
}

#endif
