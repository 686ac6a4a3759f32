/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A team maps the members 0 to size - 1 of a pattern to ranks of the communicator. */

#ifndef BINE_CORE_PLAN_TEAM_H
#define BINE_CORE_PLAN_TEAM_H

#include <assert.h>
#include <stddef.h>

#define BINE_NOBODY (-1)

/* A roster computes ranks on demand, where a table of them would grow with the job. */
typedef struct bine_roster_t {
    int (*rank_at)(const struct bine_roster_t *roster, int entry);
} bine_roster_t;

typedef struct bine_team_t {
    int size;
    int me; /* this rank's member number, or BINE_NOBODY */
    /* Member i is entry first + i * stride of `ranks` or `roster`, or else that number itself. */
    int first;
    int stride;
    const int *ranks;
    const bine_roster_t *roster;
} bine_team_t;

static inline int bine_team_rank(const bine_team_t *team, int member)
{
    assert(0 <= member && member < team->size);
    int index = team->first + member * team->stride;
    if (NULL != team->roster) {
        return team->roster->rank_at(team->roster, index);
    }
    return NULL == team->ranks ? index : team->ranks[index];
}

/* The `size` members first, first + stride, ... of a team. */
bine_team_t bine_team_slice(const bine_team_t *team, int first, int stride, int size);

/* A team of the listed ranks. `rank` is the caller's own, and need not be listed. */
bine_team_t bine_team_of(const int *ranks, int size, int rank);

#endif
