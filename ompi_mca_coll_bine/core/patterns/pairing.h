/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A pairing says who meets whom in each step of a butterfly, and which blocks change hands. Steps
 * are numbered as a reduce-scatter runs them.
 *
 * Partners sit on a circle with an even number of seats. With an odd number of members the last
 * one also takes the spare seat, as a ghost that contributes nothing and owns no block.
 *
 * Distances are counted from a seat: upwards from an even one, downwards from an odd one, or by
 * XOR. All seats then behave alike, so one table, indexed by distance, serves all. On 6 seats,
 * Bine's distances are 1, -1 and 1. So seat 0 meets 1, 5 and 1, and seat 1 meets 0, 2 and 0.
 */

#ifndef BINE_CORE_PATTERNS_PAIRING_H
#define BINE_CORE_PATTERNS_PAIRING_H

#include "core/plan/plan.h"

#define BINE_MAX_STEPS 31

typedef enum bine_rule_t {
    BINE_RULE_BINE,     /* distances 1, -1, 3, -5, ..., fitted to the size */
    BINE_RULE_BINE_FAR, /* the same, farthest first: blocks form circular ranges */
    BINE_RULE_XOR,      /* 1, 2, 4, ...; for powers of two */
    BINE_RULE_XOR_FAR,
} bine_rule_t;

typedef struct bine_pairing_t {
    bine_rule_t rule;
    int size;
    int seats;
    int steps;
    int partner_distance[BINE_MAX_STEPS];

    /* Filled by bine_pairing_tabulate(). */
    unsigned char *leaves_at; /* by distance: the step that gives the block away, or `steps` */
    int *leaving;             /* the distances, sorted by that step and then by size */
    int first_leaving[BINE_MAX_STEPS + 2];
} bine_pairing_t;

void bine_pairing_init(bine_pairing_t *pairing, bine_rule_t rule, int size);

/* Takes time and memory linear in the size. */
void bine_pairing_tabulate(bine_plan_t *plan, bine_pairing_t *pairing);

/* How many blocks below `limit` a seat gives away in a step. Needs the table and a Bine rule. */
int bine_pairing_count_leaving(const bine_pairing_t *pairing, int seat, int step, int limit);

/*
 * Where to store a seat's block so that every step gives away one aligned half of what is left.
 * Needs a power of two, and any rule but BINE_RULE_BINE_FAR.
 */
int bine_pairing_position(const bine_pairing_t *pairing, int seat);

static inline bool bine_pairing_is_xor(const bine_pairing_t *pairing)
{
    return BINE_RULE_XOR == pairing->rule || BINE_RULE_XOR_FAR == pairing->rule;
}

/* The seat at a distance, from 0 to seats - 1, from `seat`. */
static inline int bine_pairing_seat_at(const bine_pairing_t *pairing, int seat, int distance)
{
    if (bine_pairing_is_xor(pairing)) {
        return seat ^ distance;
    }
    int other = 0 == seat % 2 ? seat + distance - pairing->seats : seat - distance;
    return other < 0 ? other + pairing->seats : other;
}

static inline int bine_pairing_distance(const bine_pairing_t *pairing, int seat, int other)
{
    if (bine_pairing_is_xor(pairing)) {
        return seat ^ other;
    }
    int distance = 0 == seat % 2 ? other - seat : seat - other;
    return distance < 0 ? distance + pairing->seats : distance;
}

static inline int bine_pairing_partner(const bine_pairing_t *pairing, int seat, int step)
{
    return bine_pairing_seat_at(pairing, seat, pairing->partner_distance[step]);
}

/* The member in a seat. */
static inline int bine_pairing_member(const bine_pairing_t *pairing, int seat)
{
    return seat < pairing->size ? seat : pairing->size - 1;
}

/* The last of a member's seats: its own, or the ghost's. */
static inline int bine_pairing_last_seat(const bine_pairing_t *pairing, int member)
{
    return member == pairing->size - 1 ? pairing->seats - 1 : member;
}

static inline int bine_pairing_leaves_at(const bine_pairing_t *pairing, int seat, int block)
{
    return pairing->leaves_at[bine_pairing_distance(pairing, seat, block)];
}

/*
 * The seat from which a member gives a block away. A member with two seats keeps one partial
 * result, and sends it once, from the seat that holds the block longer.
 */
static inline int bine_pairing_giver(const bine_pairing_t *pairing, int member, int block)
{
    int ghost = bine_pairing_last_seat(pairing, member);
    bool ghost_holds_longer = ghost != member
                              && bine_pairing_leaves_at(pairing, ghost, block)
                                     > bine_pairing_leaves_at(pairing, member, block);
    return ghost_holds_longer ? ghost : member;
}

#endif
