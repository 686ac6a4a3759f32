/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Numbers that look random, but are the same in every run and on every machine. */

#ifndef BINE_ANALYSIS_DICE_H
#define BINE_ANALYSIS_DICE_H

#include <stdint.h>

static inline uint32_t bine_scramble(int size, int first, int second)
{
    uint64_t bits = (uint64_t) size << 40 ^ (uint64_t) first << 20 ^ (uint64_t) second;
    for (int i = 0; i < 2; ++i) {
        bits *= UINT64_C(0x9e3779b97f4a7c15);
        bits ^= bits >> 32;
    }
    return (uint32_t) bits;
}

typedef struct bine_dice_t {
    int size;
    int seed;
    int rolls;
} bine_dice_t;

/* A number from 0 to sides - 1. */
static inline int bine_roll(bine_dice_t *dice, int sides)
{
    return (int) (bine_scramble(dice->size, dice->seed, dice->rolls++) % (uint32_t) sides);
}

#endif
