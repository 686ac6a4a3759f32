/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: print_cases COLLECTIVE SIZE [ALGORITHM]
 * Prints the cases, by default for an algorithm without constraints or tags, one a line: root,
 * unit_bytes, commutative, count and radix, then each rank's offsets after a bar.
 */

#include "tools/analysis/cases.h"

#include <stdlib.h>

static bool print_case(const bine_case_t *a_case, void *context)
{
    (void) context;
    bine_call_t *calls = bine_case_calls(a_case);
    if (NULL == calls) {
        return false;
    }
    printf("%d %zu %d %zu %d", calls->root, calls->unit_bytes, calls->commutative, calls->count,
           calls->radix);
    for (int rank = 0; NULL != calls->offsets && rank < calls->size; ++rank) {
        fputs(" |", stdout);
        for (int block = 0; block <= bine_call_listed_blocks(&calls[rank]); ++block) {
            printf(" %zu", calls[rank].offsets[block]);
        }
    }
    putchar('\n');
    free(calls);
    return true;
}

int main(int argc, char **argv)
{
    bine_collective_t collective;
    if (argc < 3 || !bine_collective_parse(argv[1], &collective)) {
        fputs("usage: print_cases COLLECTIVE SIZE [ALGORITHM]\n", stderr);
        return EXIT_FAILURE;
    }
    int size = (int) strtol(argv[2], NULL, 10);
    const bine_algorithm_t plain = {0};
    const bine_algorithm_t *algorithm =
        argc > 3 ? bine_algorithm_by_name(collective, argv[3]) : &plain;
    bine_fixed_t fixed = {.root = BINE_ANY_ROOT, .seed = BINE_NO_SEED};
    return NULL != algorithm
                   && bine_cases_visit(collective, algorithm, size, fixed, print_case, NULL)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
