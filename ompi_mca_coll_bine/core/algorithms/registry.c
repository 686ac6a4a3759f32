/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/algorithms/registry.h"

#include "core/algorithms/builders.h"
#include "core/compose/hierarchy.h"

#include <string.h>
#include <strings.h>

#define ALLGATHER BINE_BIT(BINE_ALLGATHER)
#define ALLGATHERV BINE_BIT(BINE_ALLGATHERV)
#define ALLREDUCE BINE_BIT(BINE_ALLREDUCE)
#define ALLTOALL BINE_BIT(BINE_ALLTOALL)
#define ALLTOALLV BINE_BIT(BINE_ALLTOALLV)
#define BARRIER BINE_BIT(BINE_BARRIER)
#define BCAST BINE_BIT(BINE_BCAST)
#define GATHER BINE_BIT(BINE_GATHER)
#define REDUCE BINE_BIT(BINE_REDUCE)
#define REDUCE_SCATTERS (BINE_BIT(BINE_REDUCE_SCATTER) | BINE_BIT(BINE_REDUCE_SCATTER_BLOCK))
#define SCANS (BINE_BIT(BINE_SCAN) | BINE_BIT(BINE_EXSCAN))
#define SCATTER BINE_BIT(BINE_SCATTER)
#define REGULAR                                                                                    \
    (ALLGATHER | ALLGATHERV | ALLREDUCE | ALLTOALL | BARRIER | BCAST | GATHER | REDUCE             \
     | REDUCE_SCATTERS | SCATTER)
#define WITH_EDGES (BINE_BIT(BINE_COLLECTIVE_COUNT) - 1 - REGULAR - SCANS)

#define COMMUTATIVE BINE_NEEDS_COMMUTATIVE
#define GRID BINE_NEEDS_GRID
#define POWER_OF_TWO BINE_NEEDS_POWER_OF_TWO
#define TWO_FACTORS BINE_NEEDS_TWO_FACTORS
#define NEEDS_SHARED_MEMORY BINE_NEEDS_SHARED_MEMORY
#define ONE_NODE BINE_NEEDS_ONE_NODE
#define THREE_FACTORS BINE_NEEDS_THREE_FACTORS
#define ROOM_FOR_ALL BINE_NEEDS_ROOM_FOR_ALL

#define ARRIVAL BINE_TAG_ARRIVAL
#define BINE BINE_TAG_BINE
#define HIERARCHICAL BINE_TAG_HIERARCHICAL
#define PICO BINE_TAG_PICO
#define PUSH BINE_TAG_PUSH
#define RADIX BINE_TAG_RADIX
#define REPRODUCIBLE BINE_TAG_REPRODUCIBLE
#define SEGMENTED BINE_TAG_SEGMENTED
#define SHARED_MEMORY BINE_TAG_SHARED_MEMORY
#define SIMGRID BINE_TAG_SIMGRID

static const bine_algorithm_t rows[] = {
#define ALGORITHM(...) {__VA_ARGS__},
#include "core/algorithms/rows.def"
#undef ALGORITHM
};

const bine_algorithm_t *bine_algorithm_next(bine_collective_t collective,
                                            const bine_algorithm_t *previous)
{
    const bine_algorithm_t *end = rows + sizeof(rows) / sizeof(rows[0]);
    for (const bine_algorithm_t *row = NULL == previous ? rows : previous + 1; row < end; ++row) {
        if (bine_collective_in(collective, row->collectives)) {
            return row;
        }
    }
    return NULL;
}

static bool is_alias(const bine_algorithm_t *row, const char *name)
{
    for (const char *alias = row->aliases; '\0' != *alias; alias += strspn(alias, " ")) {
        size_t length = strcspn(alias, " ");
        if (0 == strncasecmp(alias, name, length) && '\0' == name[length]) {
            return true;
        }
        alias += length;
    }
    return false;
}

const bine_algorithm_t *bine_algorithm_by_name(bine_collective_t collective, const char *name)
{
    const bine_algorithm_t *row = bine_algorithm_next(collective, NULL);
    while (NULL != row && 0 != strcasecmp(row->name, name) && !is_alias(row, name)) {
        row = bine_algorithm_next(collective, row);
    }
    return row;
}

const bine_algorithm_t *bine_algorithm_by_number(bine_collective_t collective, int number)
{
    const bine_algorithm_t *row = bine_algorithm_next(collective, NULL);
    while (NULL != row && row->number != number) {
        row = bine_algorithm_next(collective, row);
    }
    return row;
}

bool bine_algorithm_needs_survey(const bine_algorithm_t *algorithm, const bine_call_t *call)
{
    return bine_hier_edges == algorithm->build && bine_has_hierarchy(call);
}

bool bine_collective_has_radix(bine_collective_t collective)
{
    const bine_algorithm_t *row = bine_algorithm_next(collective, NULL);
    while (NULL != row && 0 == (row->tags & BINE_TAG_RADIX)) {
        row = bine_algorithm_next(collective, row);
    }
    return NULL != row;
}
