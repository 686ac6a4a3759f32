/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Seeded dice, and memory that cannot run out. */

#ifndef BINE_TESTS_DATAFLOW_SUPPORT_H
#define BINE_TESTS_DATAFLOW_SUPPORT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define PICK(dice, array) ((array)[roll(dice, sizeof(array) / sizeof(*(array)))])

static inline uint64_t scramble(uint64_t bits)
{
    for (int i = 0; i < 3; ++i) {
        bits = (bits + 1) * UINT64_C(0x9e3779b97f4a7c15);
        bits ^= bits >> 31;
    }
    return bits;
}

/* A number from 0 to sides - 1. The dice start as any seed. */
static inline size_t roll(uint64_t *dice, size_t sides)
{
    *dice = scramble(*dice);
    return sides > 1 ? *dice % sides : 0;
}

static inline void need_memory(bool available)
{
    if (!available) {
        fputs("out of memory\n", stderr);
        exit(2);
    }
}

static inline void *allocate(size_t count, size_t item_bytes)
{
    void *memory = calloc(count + 1, item_bytes);
    need_memory(NULL != memory);
    return memory;
}

#endif
