/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Prints what `auto` chooses for a broadcast of one int, on more ranks than are quick to start.
 *
 * usage: choices RANKS
 *
 * The first line is for one node, and the second for a flat network with one rank per node.
 */

#include "mpi/expect.h"
#include "core/select/decide.h"

static const bine_rules_t no_rules;

static void print_choice(int size, const bine_topology_t *topology)
{
    bine_call_t call = {
        .collective = BINE_BCAST,
        .size = size,
        .count = sizeof(int),
        .unit_bytes = 1,
        .commutative = true,
        .topology = topology,
    };
    const bine_algorithm_t *algorithm = bine_decide(&call, BINE_AUTO, &no_rules).algorithm;
    puts(NULL == algorithm ? "fallback" : algorithm->name);
}

int main(int argc, char **argv)
{
    EXPECT(2 == argc);
    int size = number_from(argv[1]);
    bine_location_t *places = allocate((size_t) size, sizeof(*places));
    for (int rank = 0; rank < size; ++rank) {
        places[rank].keys[BINE_NODE] = (uint64_t) rank;
    }
    bine_topology_t *flat = bine_topology_create(size, places);
    EXPECT(NULL != flat);
    print_choice(size, NULL);
    print_choice(size, flat);
    free(flat);
    free(places);
    return EXIT_SUCCESS;
}
