/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine list`: the registry as a table. */

#include "plan/arithmetic.h"
#include "select/constraints.h"
#include "tools/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEEDS_CAPACITY 256

/* The names of an algorithm's constraints, joined by commas, or "-". */
static const char *format_needs(const bine_algorithm_t *algorithm, char text[NEEDS_CAPACITY])
{
    text[0] = '\0';
    for (int i = 0; i < bine_constraint_count; ++i) {
        if (0 != (algorithm->constraints & bine_constraints[i].flag)) {
            size_t used = strlen(text);
            snprintf(text + used, NEEDS_CAPACITY - used, "%s%s", 0 == used ? "" : ",",
                     bine_constraints[i].name);
        }
    }
    return '\0' == text[0] ? "-" : text;
}

static void print_collective(bine_collective_t collective)
{
    puts(bine_collective_name(collective));
    const bine_algorithm_t *first = bine_algorithm_next(collective, NULL);
    if (NULL == first) {
        puts("  (none: Open MPI's own component serves it)");
        return;
    }

    char needs[NEEDS_CAPACITY];
    int name_width = (int) strlen("NAME");
    int needs_width = (int) strlen("NEEDS");
    for (const bine_algorithm_t *row = first; NULL != row;
         row = bine_algorithm_next(collective, row)) {
        name_width = bine_max(name_width, (int) strlen(row->name));
        needs_width = bine_max(needs_width, (int) strlen(format_needs(row, needs)));
    }

    printf("  NUMBER  %-*s  %-*s  DESCRIPTION\n", name_width, "NAME", needs_width, "NEEDS");
    for (const bine_algorithm_t *row = first; NULL != row;
         row = bine_algorithm_next(collective, row)) {
        printf("  %6d  %-*s  %-*s  %s\n", row->number, name_width, row->name, needs_width,
               format_needs(row, needs), row->description);
    }
}

static int run_list(const bine_arguments_t *arguments)
{
    if (NULL != arguments->words[0]) {
        print_collective(bine_argument_collective(arguments->words[0]));
        return EXIT_SUCCESS;
    }
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        if (0 != collective) {
            putchar('\n');
        }
        print_collective(collective);
    }
    return EXIT_SUCCESS;
}

const bine_command_t bine_list_command = {
    .name = "list",
    .synopsis = "list [COLLECTIVE]",
    .summary = "List the algorithms, with their numbers and constraints",
    .help = "Either the name or the number is a value for coll_bine_COLLECTIVE_algorithm.\n"
            "NEEDS says what a call must satisfy for the algorithm to serve it.\n",
    .max_words = 1,
    .run = run_list,
};
