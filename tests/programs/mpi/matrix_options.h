/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The command line of the matrix, parts of which other programs share. */

#ifndef TESTS_MATRIX_OPTIONS_H
#define TESTS_MATRIX_OPTIONS_H

#include "mpi/case/case.h"

typedef struct matrix_options_t {
    const char *collectives; /* lists; NULL for everything */
    const char *algorithms;
    const char *sizes;
    const char *grids; /* NULL for none */
    form_t forms[FORM_COUNT];
    int form_count;
    int thin;
    int seed;
    int long_bytes;
    bool shuffle;
    bool lenient;
    bool verbose;
    bool warm;
    bool pending;
} matrix_options_t;

/* Prints the usage and exits if the command line is wrong. `allowed` lists options' names. */
matrix_options_t matrix_options_parse(int argc, char **argv, const char *allowed);

#define MAX_ITEM 64

/* Copies the first item of a list and steps over it. False at the end. */
bool list_next_item(const char **list, char item[MAX_ITEM]);

/* Whether a list such as "bine,bine_cart*" has the name. */
bool list_has_name(const char *list, const char *name);

/* Whether a list such as "1-4,16" has the number. */
bool list_has_number(const char *list, int number);

#endif
