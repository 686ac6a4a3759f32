/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One collective call of a random program: its buffers, and what they must hold afterwards. */

#ifndef TESTS_PROGRAMS_CALL_H
#define TESTS_PROGRAMS_CALL_H

#include "mpi/case/case.h"

#define MOST_RANKS 32

/* What programs do, legal or not, and stock Open MPI lets them. */
enum {
    HABIT_SKIPS = 1 << 0,     /* a rank without any data leaves the call out */
    HABIT_ROOMY = 1 << 1,     /* receivers expect more than is sent */
    HABIT_TRUNCATES = 1 << 2, /* the root expects less, and gets an error */
    HABIT_GAPS = 1 << 3,      /* some ranks use every other int */
    HABIT_IN_PLACE = 1 << 4,
    HABIT_USER_OP = 1 << 5
};

/* The blocks of one buffer. */
typedef struct side_t {
    int blocks;
    int peers[MOST_RANKS];
    int lengths[MOST_RANKS]; /* of the data */
    int counts[MOST_RANKS];  /* that MPI is told */
    int starts[MOST_RANKS];
    /* For the functions that take a type for each block. */
    int offsets[MOST_RANKS];
    MPI_Aint wide_offsets[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
    int stride;
    int size;
    int *ints;
} side_t;

typedef struct call_t {
    /* Alike on all ranks. */
    bine_collective_t collective;
    form_t form;
    int root;
    int count;
    uint32_t seed;
    unsigned habits;

    int rank;
    int size;
    int out_degree;
    uint32_t turn; /* varies the data from start to start */
    side_t send;
    side_t receive;
    MPI_Request request;
    bool is_active;
} call_t;

/* Both are for the whole process. */
void calls_open(void);
void calls_close(void);

/* Makes a blocking call, starts a nonblocking one, or prepares a persistent one. */
void call_make(call_t *call, MPI_Comm comm);

/* For a persistent one that is not active. */
void call_start(call_t *call);

/* Waits for one that is active, by polling or not, and checks its result. */
void call_wait(call_t *call, bool polls);

void call_free(call_t *call);

#endif
