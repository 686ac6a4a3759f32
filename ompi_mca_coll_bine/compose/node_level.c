/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "compose/node_level.h"

#include "compose/allreduce.h"
#include "patterns/moves.h"
#include "patterns/node.h"

/* Pack, exchange, unpack. */
#define ROUNDS 3

/* What the members hold, one member after the other. */
typedef struct shares_t {
    bine_team_t team;
    bine_range_t *cells;
    int *first;    /* each member's first cell, then the end */
    size_t length; /* of every share, or 0 if they differ */
} shares_t;

static shares_t list_shares(bine_plan_t *plan, bine_team_t team, const bine_view_t *blocks)
{
    int *numbers = bine_plan_allocate(plan, (size_t) plan->call.size, sizeof(int));
    shares_t shares = {team,
                       bine_plan_allocate(plan, (size_t) plan->call.size, sizeof(bine_range_t)),
                       bine_plan_allocate(plan, (size_t) team.size + 1, sizeof(int)), 0};
    for (int member = 0, listed = 0; member < team.size; ++member) {
        size_t length = 0;
        for (int i = 0, count = bine_view_list_cells(blocks, member, numbers); i < count; ++i) {
            shares.cells[listed] = bine_view_cell(blocks, numbers[i]);
            length += shares.cells[listed++].length;
        }
        shares.first[member + 1] = listed;
        shares.length = 0 == member || length == shares.length ? length : 0;
    }
    return shares;
}

static bool lie_in_stripes(const shares_t *shares)
{
    int stripes = shares->first[1];
    for (int member = 1; member < shares->team.size; ++member) {
        if (shares->first[member + 1] != (member + 1) * stripes) {
            return false;
        }
    }
    for (int i = stripes; i < shares->first[shares->team.size]; ++i) {
        bine_range_t before = shares->cells[i - stripes];
        if (shares->cells[i].offset != bine_range_end(before)
            || shares->cells[i].length != before.length) {
            return false;
        }
    }
    return true;
}

static void add_stripes(bine_plan_t *plan, bine_collective_t collective, const shares_t *shares,
                        int root)
{
    bine_range_t *stripes =
        bine_node_series(plan, shares->team, collective, root, shares->first[1]);
    for (int i = 0; i < shares->first[1]; ++i) {
        stripes[i] = shares->cells[i];
        stripes[i].length *= (size_t) shares->team.size;
    }
}

/* One round that copies this member's share, the others', or none, to the packed vector or back. */
static void copy_shares(bine_plan_t *plan, const shares_t *shares, bine_range_t packed, bool packs,
                        bool own, bool others)
{
    bine_moves_t *moves =
        bine_moves_create(plan, 2 * (size_t) shares->first[shares->team.size], false);
    for (int member = 0; member < shares->team.size; ++member) {
        bine_range_t place = {packed.offset + (size_t) member * shares->length, 0};
        for (int i = shares->first[member];
             i < shares->first[member + 1] && (member == shares->team.me ? own : others); ++i) {
            place = (bine_range_t){bine_range_end(place), shares->cells[i].length};
            bine_moves_copy(moves, packs ? shares->cells[i] : place,
                            packs ? place : shares->cells[i]);
        }
    }
}

static void add_packed(bine_plan_t *plan, bine_collective_t collective, const shares_t *shares,
                       int root)
{
    bine_range_t packed = bine_plan_temporary(plan, shares->length * (size_t) shares->team.size);
    bool scatters = BINE_SCATTER == collective;
    bool is_source = !scatters || shares->team.me == root;
    copy_shares(plan, shares, packed, true, is_source, scatters && is_source);
    bine_node_collective(plan, shares->team, collective, root, packed);
    /* Its own share too, because backwards that is how it enters the reduction or the gather. */
    copy_shares(plan, shares, packed, false, true, !scatters);
}

static bool add_through_memory(bine_plan_t *plan, bine_collective_t collective, bine_team_t team,
                               const bine_view_t *blocks, int root)
{
    shares_t shares = list_shares(plan, team, blocks);
    bool is_short = bine_blocks_are_short(&plan->call);
    if (0 == shares.length || 1 == team.size) {
        return false;
    }
    if ((1 == shares.first[1] || !is_short) && lie_in_stripes(&shares)) {
        add_stripes(plan, collective, &shares, root);
        return true;
    }
    if (is_short) {
        add_packed(plan, collective, &shares, root);
    }
    return is_short;
}

bine_parallel_t bine_node_level(bine_plan_t *plan, bine_collective_t collective, bine_team_t *team,
                                const bine_view_t *blocks, int root)
{
    bine_parallel_t parallel = bine_parallel(plan);
    if (bine_node_memory_is_ready(&plan->call)) {
        if (add_through_memory(plan, collective, *team, blocks, root)) {
            team->me = BINE_NOBODY;
        }
        plan->rounds = parallel.start + ROUNDS;
        bine_parallel_branch(plan, &parallel, 0);
    }
    return parallel;
}
