/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The names of functions, communicators and ranks, as messages to the user show them. */

#ifndef BINE_DIAGNOSIS_WORDS_H
#define BINE_DIAGNOSIS_WORDS_H

#include "diagnosis/host.h"

#include <stdio.h>

/* A collective in one of its forms. 0 stands for none. */
typedef uint8_t bine_function_t;

/* The check treats it as the last collective on MPI_COMM_WORLD. */
#define BINE_FINALIZE ((bine_function_t) UINT8_MAX)

static inline bine_function_t bine_function(bine_collective_t collective, bine_form_t form)
{
    return (bine_function_t) (1 + BINE_FORM_COUNT * collective + form);
}

/* Whether a function is a blocking form of one of these collectives. */
static inline bool bine_function_is_blocking_in(bine_function_t function, unsigned collectives)
{
    return 0 != function && BINE_FINALIZE != function
           && BINE_BLOCKING == (function - 1) % BINE_FORM_COUNT
           && bine_collective_in((bine_collective_t) ((function - 1) / BINE_FORM_COUNT),
                                 collectives);
}

typedef struct bine_name_t {
    char text[BINE_NAME_BYTES];
} bine_name_t;

/* A copy of the user's text, without the control characters that would break a line. */
bine_name_t bine_name(const char *text);

/* Such as MPI_Iallreduce. */
bine_name_t bine_function_name(bine_function_t function);

#define BINE_KEPT_RANGES 16

/* A set of ranks of any size. It counts them all, but keeps only its lowest ranges. */
typedef struct bine_ranks_t {
    int count;
    int range_count;
    struct bine_rank_range_t {
        int first;
        int last;
    } ranges[BINE_KEPT_RANGES];
} bine_ranks_t;

/* Both add ranks that the set does not have yet. */
void bine_ranks_add(bine_ranks_t *set, int rank);
void bine_ranks_merge(bine_ranks_t *set, const bine_ranks_t *other);

/* Prints "ranks 0-2 and 4". With `comm`, it adds their hosts, as in "rank 3 (host n07)". */
void bine_ranks_print(FILE *stream, const bine_ranks_t *set, bine_host_comm_t *comm);
void bine_rank_print(FILE *stream, int rank, bine_host_comm_t *comm);

/* Shows a help text with one value, which is what `write` prints. */
void bine_show_written(const char *topic, void (*write)(FILE *stream, const void *subject),
                       const void *subject);

#endif
