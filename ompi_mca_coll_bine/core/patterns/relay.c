/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * All blocks that start at the same distance from their destination take the same steps, so each
 * seat always holds exactly one of each distance. It keeps that one where the last of them will
 * end up, and needs no other storage.
 */

#include "core/patterns/relay.h"

#include "core/patterns/pairing.h"

typedef struct relay_t {
    bine_pairing_t pairing;
    unsigned *steps_taken; /* by distance, a bit per step */
    bine_view_t to;
    /* For odd sizes: the ghost's slots by distance, or elsewhere one for a block from the ghost. */
    bine_view_t spare;
} relay_t;

/* The seat where a block started, given its distance and its seat before step `level`. */
static int origin(const relay_t *relay, int seat, int distance, int level)
{
    while (level-- > 0) {
        if (0 != (relay->steps_taken[distance] >> level & 1)) {
            seat = bine_pairing_partner(&relay->pairing, seat, level);
        }
    }
    return seat;
}

static void add_slot(const relay_t *relay, int seat, int distance, bine_step_t *step)
{
    const bine_pairing_t *pairing = &relay->pairing;
    /* A seat at an odd distance counts in the other direction. */
    int back = 1 == distance % 2 ? distance : pairing->seats - distance;
    int source = bine_pairing_seat_at(pairing, seat, back);
    if (seat == pairing->size) {
        bine_view_add(&relay->spare, distance, 1, step);
    } else if (source == pairing->size) {
        bine_view_add(&relay->spare, 0, 1, step);
    } else {
        bine_view_add(&relay->to, source, 1, step);
    }
}

/* Whether `seat` sends a block of this distance at `level`. The ghost has none, and gets none. */
static bool moves(const relay_t *relay, int seat, int distance, int level)
{
    const bine_pairing_t *pairing = &relay->pairing;
    if (0 == (relay->steps_taken[distance] >> level & 1)) {
        return false;
    }
    if (pairing->seats == pairing->size) {
        return true;
    }
    int source = origin(relay, seat, distance, level);
    return source < pairing->size
           && bine_pairing_seat_at(pairing, source, distance) < pairing->size;
}

static void add_send(const bine_stage_t *stage, int seat, int level, bine_step_t *step)
{
    const relay_t *relay = stage->shape;
    const bine_pairing_t *pairing = &relay->pairing;
    bine_stage_to(stage, bine_pairing_member(pairing, bine_pairing_partner(pairing, seat, level)),
                  step);
    for (int distance = 1; distance < pairing->seats; ++distance) {
        if (!moves(relay, seat, distance, level)) {
            continue;
        }
        if (0 == (relay->steps_taken[distance] & ((1U << level) - 1))) {
            bine_view_add(&stage->view, bine_pairing_seat_at(pairing, seat, distance), 1, step);
        } else {
            add_slot(relay, seat, distance, step);
        }
    }
}

static void add_receive(const bine_stage_t *stage, int seat, int level, bine_step_t *step)
{
    const relay_t *relay = stage->shape;
    const bine_pairing_t *pairing = &relay->pairing;
    int partner = bine_pairing_partner(pairing, seat, level);
    int peer = bine_team_rank(&stage->team, bine_pairing_member(pairing, partner));
    bine_step_open(step, (bine_transfer_t){.kind = 0 == level ? BINE_RECEIVE : BINE_REPLACE,
                                           .peer = peer,
                                           .packed = true});
    for (int distance = 1; distance < pairing->seats; ++distance) {
        if (moves(relay, partner, distance, level)) {
            add_slot(relay, seat, distance, step);
        }
    }
}

static void relay_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    const relay_t *relay = stage->shape;
    int me = stage->team.me;
    int last_seat = bine_pairing_last_seat(&relay->pairing, me);

    /* Opposite orders, so that the messages between a member's two seats meet each other. */
    for (int seat = last_seat; seat >= me && round < relay->pairing.steps; --seat) {
        add_send(stage, seat, round, step);
    }
    for (int seat = me; seat <= last_seat && round < relay->pairing.steps; ++seat) {
        add_receive(stage, seat, round, step);
    }

    if (0 == round) {
        bine_stage_keep_own_block(stage, &relay->to, step);
    }
}

void bine_relay_alltoall(bine_plan_t *plan, bine_team_t team, bine_view_t from, bine_view_t to,
                         size_t block_units)
{
    relay_t *relay = bine_plan_allocate(plan, 1, sizeof(*relay));
    bine_pairing_t *pairing = &relay->pairing;
    bine_pairing_init(pairing, BINE_RULE_BINE, team.size);
    bine_pairing_tabulate(plan, pairing);
    relay->to = to;

    /* A block's first step takes it to a distance that leaves later, whose steps are known. */
    relay->steps_taken = bine_plan_allocate(plan, (size_t) pairing->seats, sizeof(unsigned));
    for (int i = pairing->seats - 2; i >= 0; --i) {
        int distance = pairing->leaving[i];
        int level = pairing->leaves_at[distance];
        int next = bine_pairing_distance(pairing, pairing->partner_distance[level], distance);
        relay->steps_taken[distance] = 1U << level | relay->steps_taken[next];
    }

    if (pairing->seats != pairing->size) {
        int slots = team.me == team.size - 1 ? pairing->seats : 1;

        relay->spare =
            bine_view_even(bine_plan_temporary(plan, block_units * (size_t) slots), slots);
    }

    int rounds = pairing->steps > 0 ? pairing->steps : 1;
    bine_stage_t *stage = bine_plan_add(plan, relay_round, team, from, rounds);
    stage->shape = relay;
    stage->packed = true;
}
