/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/team.h"

#include <assert.h>

bine_team_t bine_team_slice(const bine_team_t *team, int first, int stride, int size)
{
    assert(0 <= first && stride > 0 && first + (size - 1) * stride < team->size);
    int distance = team->me - first;
    int me = distance / stride;
    if (BINE_NOBODY == team->me || 0 != distance % stride || me < 0 || me >= size) {
        me = BINE_NOBODY;
    }
    return (bine_team_t){.size = size,
                         .me = me,
                         .first = team->first + first * team->stride,
                         .stride = stride * team->stride,
                         .ranks = team->ranks,
                         .roster = team->roster};
}

bine_team_t bine_team_of(const int *ranks, int size, int rank)
{
    bine_team_t team = {.size = size, .me = BINE_NOBODY, .stride = 1, .ranks = ranks};
    for (int i = 0; i < size; ++i) {
        if (ranks[i] == rank) {
            assert(BINE_NOBODY == team.me);
            team.me = i;
        }
    }
    return team;
}
