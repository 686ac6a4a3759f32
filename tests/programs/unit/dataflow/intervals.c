/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Compares the interval map with a plain array, over random operations. */

#include "core/program/intervals.h"

#include "support.h"

#define POSITIONS 300
#define MAPS 200
#define OPERATIONS 150

typedef struct model_t {
    uint64_t values[POSITIONS];
    uint64_t scale; /* spreads the positions, up to all 64 bits */
} model_t;

static bool get_agrees(const bine_intervals_t *map, const model_t *model, size_t start, size_t end)
{
    size_t change = start;
    while (change < end && model->values[change] == model->values[start]) {
        ++change;
    }
    uint64_t found_end = end * model->scale;
    return bine_intervals_get(map, start * model->scale, &found_end) == model->values[start]
           && found_end == change * model->scale;
}

/* The intervals from a cut on must rise to its end exactly, and the tree must find each. */
static bool cut_agrees(bine_intervals_t *map, const model_t *model, size_t start, size_t end)
{
    int i = bine_intervals_cut(map, start * model->scale, end * model->scale);
    bool agrees = map->at[i].start == start * model->scale;
    for (; agrees && map->at[i].start < end * model->scale; i = map->at[i].next) {
        const bine_interval_t *interval = &map->at[i];
        uint64_t next_start = map->at[interval->next].start;
        agrees = interval->start < next_start && bine_intervals_find(map, interval->start) == i
                 && bine_intervals_find(map, next_start - 1) == i
                 && interval->value == model->values[interval->start / model->scale];
    }
    return agrees && map->at[i].start == end * model->scale;
}

static bool operation_agrees(bine_intervals_t *map, model_t *model, uint64_t *dice)
{
    size_t start = roll(dice, POSITIONS);
    size_t end = start + 1 + roll(dice, 1 + roll(dice, POSITIONS - start));
    uint64_t value = roll(dice, 4);
    if (0 == roll(dice, 3)) {
        return cut_agrees(map, model, start, end);
    }
    bine_intervals_set(map, start * model->scale, end * model->scale, value);
    for (size_t i = start; i < end; ++i) {
        model->values[i] = value;
    }
    start = roll(dice, POSITIONS);
    return get_agrees(map, model, start, start + 1 + roll(dice, POSITIONS - start));
}

int main(void)
{
    static const uint64_t scales[] = {1, 3, UINT64_MAX / (POSITIONS + 1)};
    bine_intervals_t map = {0};
    for (int seed = 0; seed < MAPS; ++seed) {
        uint64_t dice = seed;
        model_t model = {.scale = PICK(&dice, scales)};
        need_memory(bine_intervals_reset(&map, 0));
        for (int i = 0; i < OPERATIONS; ++i) {
            if (!operation_agrees(&map, &model, &dice)) {
                printf("map %d differs from the array at operation %d\n", seed, i);
                return 1;
            }
        }
    }
    bine_intervals_free(&map);
    printf("%d operations agree\n", MAPS * OPERATIONS);
    return 0;
}
