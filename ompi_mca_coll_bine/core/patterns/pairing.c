/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Bine's partners are those of De Sensi et al., "Bine Trees" (SC25): at step s, the distance is
 * 1 - 2 + 4 - ... + (-2)^s. Fitting them to other even sizes is this project's extension.
 */

#include "core/patterns/pairing.h"

#include "core/plan/arithmetic.h"

#include <assert.h>
#include <string.h>
#include <stdlib.h>

/*
 * Grows a window around seat 0 through widths that at most double, each time towards its shorter
 * side. The partner whose own window mirrors ours onto the new part sits at low + high.
 */
static void fit_distances(bine_pairing_t *pairing)
{
    int widths[BINE_MAX_STEPS];
    for (int step = pairing->steps - 1, width = pairing->seats; step >= 0; --step) {
        widths[step] = width;
        width = (width / 2 + 1) & ~1;
    }

    int low = 0;
    int high = 0;
    for (int step = 0; step < pairing->steps; ++step) {
        if (-low < high) {
            low = high - widths[step] + 1;
        } else {
            high = low + widths[step] - 1;
        }
        pairing->partner_distance[step] = bine_mod(low + high, pairing->seats);
    }
}

void bine_pairing_init(bine_pairing_t *pairing, bine_rule_t rule, int size)
{
    assert(BINE_RULE_BINE == rule || BINE_RULE_BINE_FAR == rule || bine_is_power_of_two(size));
    *pairing = (bine_pairing_t){.rule = rule,
                                .size = size,
                                .seats = size > 1 ? size + size % 2 : 1,
                                .steps = bine_ceil_log2(size)};
    int *distances = pairing->partner_distance;
    if (bine_pairing_is_xor(pairing)) {
        for (int step = 0; step < pairing->steps; ++step) {
            distances[step] = 1 << step;
        }
    } else {
        fit_distances(pairing);
    }

    if (BINE_RULE_BINE_FAR == rule || BINE_RULE_XOR_FAR == rule) {
        for (int near = 0, far = pairing->steps - 1; near < far; ++near, --far) {
            int distance = distances[near];
            distances[near] = distances[far];
            distances[far] = distance;
        }
    }
}

typedef struct bine_kept_table_t {
    bine_pairing_t pairing;
    int leaving[];
} bine_kept_table_t;

static void keep_table(bine_plan_t *plan, const bine_pairing_t *pairing)
{
    size_t seats = (size_t) pairing->seats;
    bine_kept_table_t *table = plan->table = malloc(sizeof(*table) + seats * (sizeof(int) + 1));
    if (NULL != table) {
        table->pairing = *pairing;
        table->pairing.leaving = memcpy(table->leaving, pairing->leaving, seats * sizeof(int));
        table->pairing.leaves_at = memcpy(table->leaving + seats, pairing->leaves_at, seats);
    }
}

void bine_pairing_tabulate(bine_plan_t *plan, bine_pairing_t *pairing)
{
    enum {
        NOT_YET = 0xff
    };
    const bine_pairing_t *kept = NULL == plan->table ? NULL : &plan->table->pairing;
    if (NULL != kept && kept->rule == pairing->rule && kept->size == pairing->size) {
        *pairing = *kept;
    }
    if (NULL != pairing->leaves_at) {
        return;
    }
    size_t seats = (size_t) pairing->seats;
    pairing->leaves_at = memset(bine_plan_allocate(plan, seats, 1), NOT_YET, seats);
    pairing->leaving = bine_plan_allocate(plan, seats, sizeof(int));

    /* Works back from the last step. A seat gives away the blocks that only its partner keeps. */
    int held = 1;
    pairing->leaves_at[0] = (unsigned char) pairing->steps;
    pairing->first_leaving[pairing->steps] = pairing->seats - 1;
    for (int step = pairing->steps - 1; step >= 0; --step) {
        int partner = pairing->partner_distance[step];
        for (int i = 0, count = held; i < count; ++i) {
            int distance = bine_pairing_seat_at(pairing, partner, pairing->leaving[i]);
            if (NOT_YET == pairing->leaves_at[distance]) {
                pairing->leaves_at[distance] = (unsigned char) step;
                pairing->leaving[held++] = distance;
            }
        }
        pairing->first_leaving[step] = pairing->seats - held;
    }

    int next[BINE_MAX_STEPS + 2];
    memcpy(next, pairing->first_leaving, sizeof(next));
    for (int distance = 0; distance < pairing->seats; ++distance) {
        pairing->leaving[next[pairing->leaves_at[distance]]++] = distance;
    }
    if (plan->keeps_table && NULL == kept) {
        keep_table(plan, pairing);
    }
}

int bine_pairing_position(const bine_pairing_t *pairing, int seat)
{
    if (BINE_RULE_XOR_FAR == pairing->rule) {
        return seat;
    }
    if (BINE_RULE_XOR == pairing->rule) {
        return bine_reverse_bits(seat, pairing->steps);
    }
    const unsigned negative_weights = 0xAAAAAAAAU;
    unsigned value = (unsigned) (0 == seat % 2 ? -seat : seat);
    unsigned base_minus_two = (value + negative_weights) ^ negative_weights;
    int digits = (int) (base_minus_two & (unsigned) (pairing->seats - 1));
    return bine_reverse_bits(digits ^ (digits >> 1), pairing->steps);
}

/* Counts the distances below `limit` whose blocks leave at a step. */
static int count_nearer(const bine_pairing_t *pairing, int step, int limit)
{
    int low = pairing->first_leaving[step];
    for (int high = pairing->first_leaving[step + 1]; low < high;) {
        int middle = (low + high) / 2;
        if (pairing->leaving[middle] < limit) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low - pairing->first_leaving[step];
}

int bine_pairing_count_leaving(const bine_pairing_t *pairing, int seat, int step, int limit)
{
    assert(!bine_pairing_is_xor(pairing));
    int seats = pairing->seats;
    int nearest = bine_pairing_distance(pairing, seat, 0 == seat % 2 ? 0 : bine_max(limit - 1, 0));
    return count_nearer(pairing, step, nearest + limit) - count_nearer(pairing, step, nearest)
           + count_nearer(pairing, step, nearest + limit - seats);
}
