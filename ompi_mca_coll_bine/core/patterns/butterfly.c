/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/butterfly.h"

#include "core/plan/arithmetic.h"

/* Lets the steps take the axes in turn, from `first_axis` on, skipping those that are done. */
static void interleave_axes(bine_butterfly_t *butterfly, int first_axis)
{
    int total = 0;
    for (int i = 0; i < butterfly->axis_count; ++i) {
        total += butterfly->axes[i].pairing.steps;
    }
    for (int level = 0; level <= BINE_MAX_STEPS && level <= total; ++level) {
        for (int turn = 0; turn < butterfly->axis_count; ++turn) {
            int index = (first_axis + turn) % butterfly->axis_count;
            bine_axis_t *axis = &butterfly->axes[index];
            if (level >= axis->pairing.steps) {
                axis->step_of[level] = total;
                continue;
            }
            axis->step_of[level] = butterfly->steps;
            butterfly->axis_of[butterfly->steps] = (unsigned char) index;
            butterfly->level_of[butterfly->steps++] = (unsigned char) level;
        }
    }
}

bine_butterfly_t *bine_butterfly_create_grid(bine_plan_t *plan, const bine_rule_t *rules,
                                             const int *sizes, int axis_count, int first_axis)
{
    bine_butterfly_t *butterfly = bine_plan_allocate(plan, 1, sizeof(*butterfly));
    butterfly->size = 1;
    butterfly->axis_count = axis_count;
    butterfly->axes = bine_plan_allocate(plan, (size_t) axis_count, sizeof(bine_axis_t));
    for (int i = axis_count - 1; i >= 0; --i) {
        bine_pairing_init(&butterfly->axes[i].pairing, rules[i], sizes[i]);
        butterfly->axes[i].stride = butterfly->size;
        butterfly->size *= sizes[i];
    }
    interleave_axes(butterfly, first_axis);
    return butterfly;
}

bine_butterfly_t *bine_butterfly_create(bine_plan_t *plan, bine_rule_t rule, int size)
{
    bine_butterfly_t *butterfly = bine_butterfly_create_grid(plan, &rule, &size, 1, 0);
    butterfly->by_position = BINE_RULE_XOR_FAR == rule;
    return butterfly;
}

bine_butterfly_t *bine_butterfly_create_relabelled(bine_plan_t *plan, bine_rule_t rule, int size)
{
    bine_butterfly_t *butterfly = bine_butterfly_create(plan, rule, size);
    butterfly->by_position = bine_is_power_of_two(size);
    return butterfly;
}

int bine_butterfly_partner(const bine_butterfly_t *butterfly, int member, int step)
{
    const bine_axis_t *axis = &butterfly->axes[butterfly->axis_of[step]];
    int seat = bine_axis_coordinate(axis, member);
    return bine_axis_move(axis, member,
                          bine_pairing_partner(&axis->pairing, seat, butterfly->level_of[step]));
}

int bine_butterfly_position(const bine_butterfly_t *butterfly, int member)
{
    int position = 0;
    for (int i = 0; i < butterfly->axis_count; ++i) {
        const bine_axis_t *axis = &butterfly->axes[i];
        int levels = axis->pairing.steps;
        int bits = bine_pairing_position(&axis->pairing, bine_axis_coordinate(axis, member));
        for (int level = 0; level < levels; ++level) {
            int bit = bits >> (levels - 1 - level) & 1;
            position |= bit << (butterfly->steps - 1 - axis->step_of[level]);
        }
    }
    return position;
}

int bine_butterfly_follow(const bine_butterfly_t *butterfly, int member, int position, int steps)
{
    for (int step = 0; step < steps; ++step) {
        int differences = bine_butterfly_position(butterfly, member) ^ position;
        if (0 != (differences >> (butterfly->steps - 1 - step) & 1)) {
            member = bine_butterfly_partner(butterfly, member, step);
        }
    }
    return member;
}
