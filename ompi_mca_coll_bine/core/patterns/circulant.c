/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A phase has a round for each hop, in which the root sends a new block. Those spread along paths
 * of rising hops, so that every member gets one block of the phase: its base block. It fetches the
 * others in the next phase, each from a member that can have it by then.
 */

#include "core/patterns/circulant.h"

#include "core/plan/arithmetic.h"

#define MOST_HOPS 31

typedef struct circulant_t {
    int hop_count;
    int hops[MOST_HOPS + 1]; /* rising, and followed by the team's size */
    /* By hop: the block, counted from the first of the phase. */
    int received[MOST_HOPS];
    int sent[MOST_HOPS];
} circulant_t;

/* A member's base block is the first hop on its path from the root. The root's is hop_count. */
static int base_block(const circulant_t *circulant, int member)
{
    int hop = circulant->hop_count;
    while (0 != member && hop > 0) {
        member -= circulant->hops[--hop] <= member ? circulant->hops[hop] : 0;
    }
    return hop;
}

/* The base blocks of the members from `low` up to `high`, as bits. `high` is at most hops[hop]. */
/* NOLINTNEXTLINE(misc-no-recursion): one level per hop */
static unsigned base_blocks(const circulant_t *circulant, int low, int high, int hop)
{
    if (low >= high || hop <= 0) {
        return 0;
    }
    if (low <= 1 && high >= circulant->hops[hop]) {
        return (1U << hop) - 1;
    }
    int half = circulant->hops[hop - 1];
    return base_blocks(circulant, low, bine_min(high, half), hop - 1)
           | (unsigned) (low <= half && half < high) << (hop - 1)
           | base_blocks(circulant, bine_max(low - half, 0), high - half, hop - 1);
}

/* The base blocks of the members from `nearest` to `farthest` before `member`, round the circle. */
static unsigned blocks_before(const circulant_t *circulant, int member, int nearest, int farthest)
{
    int size = circulant->hops[circulant->hop_count];
    int low = bine_mod(member - farthest, size);
    int count = farthest - nearest + 1;
    return base_blocks(circulant, low, low + bine_min(count, size - low), circulant->hop_count)
           | base_blocks(circulant, 0, count - (size - low), circulant->hop_count);
}

/* Fills in the block that a non-root member gets at each hop up to `last`. Returns the last one. */
static int schedule(const circulant_t *circulant, int member, int last, int *blocks)
{
    const int *hops = circulant->hops;
    int base = base_block(circulant, member);
    unsigned missing = ((1U << circulant->hop_count) - 1) & ~(1U << base);
    for (int hop = 0, reach = 0; hop <= last; ++hop) {
        bool is_last_hop = hop == circulant->hop_count - 1;
        reach += is_last_hop ? 0 : hops[hop];
        if (hops[hop] <= member && member < hops[hop + 1]) {
            blocks[hop] = base;
            continue;
        }
        unsigned offered =
            is_last_hop ? missing
                        : missing & blocks_before(circulant, member, hops[hop], hops[hop + 1] - 1);
        if (0 == offered) {
            offered = missing & blocks_before(circulant, member, hops[hop + 1], reach);
        }
        int block = bine_floor_log2((int) offered);
        missing &= ~(1U << block);
        blocks[hop] = block - circulant->hop_count;
    }
    return blocks[last];
}

/* Block numbers past the end mean the last block, and negative ones mean none. */
static void add_block(const bine_stage_t *stage, int block, bine_step_t *step)
{
    if (block >= 0) {
        bine_view_add(&stage->view, bine_min(block, stage->view.chunk_count - 1), 1, step);
    }
}

static void broadcast_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    const circulant_t *circulant = stage->shape;
    int me = stage->team.me;
    int size = stage->team.size;
    /* The last round ends a phase, so the first phase starts late. */
    int hop = bine_mod(round - stage->rounds, circulant->hop_count);
    int target = bine_mod(me - size + circulant->hops[hop], size);
    if (0 != target) {
        bine_stage_to(stage, target, step);
        add_block(stage, round - hop + circulant->sent[hop], step);
    }
    if (0 != me) {
        bine_stage_from(stage, bine_mod(me - circulant->hops[hop], size), step);
        add_block(stage, round - hop + circulant->received[hop], step);
    }
}

bine_stage_t *bine_circulant_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                                       int blocks)
{
    circulant_t *circulant = bine_plan_allocate(plan, 1, sizeof(*circulant));
    int count = circulant->hop_count = bine_ceil_log2(team.size);
    for (int hop = count, length = team.size; hop >= 0; --hop, length -= length / 2) {
        circulant->hops[hop] = length;
    }
    for (int hop = 0; BINE_NOBODY != team.me && hop < count; ++hop) {
        int target = bine_mod(team.me - team.size + circulant->hops[hop], team.size);
        int its_blocks[MOST_HOPS];
        circulant->sent[hop] = 0 == target ? 0 : schedule(circulant, target, hop, its_blocks);
    }
    if (team.me > 0) {
        schedule(circulant, team.me, count - 1, circulant->received);
    }
    bine_stage_t *stage = bine_plan_add(plan, broadcast_round, team, bine_view_even(range, blocks),
                                        0 == count ? 0 : blocks - 1 + count);
    stage->shape = circulant;
    return stage;
}
