/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The traffic counter: adds up the sends in every rank's plan. It holds one plan at a time and
 * trusts the verifier that the receives match, so its memory grows only with the number of ranks.
 */

#ifndef BINE_ANALYSIS_TRAFFIC_H
#define BINE_ANALYSIS_TRAFFIC_H

#include "core/plan/plan.h"

/* Within both limits, every sum fits 63 bits. */
#define BINE_MAX_TRAFFIC_RANKS 131072
#define BINE_MAX_TRAFFIC_BYTES ((uint64_t) 1 << 40)

/* In bytes, over the whole call. "Busiest" counts the two directions apart. */
typedef struct bine_traffic_t {
    int rounds; /* in which some message leaves a rank */
    double busiest_rank;

    /* If the call has a topology: what goes between the clusters of each level. */
    struct {
        double bytes;
        double messages; /* each segment is one; see below */
        double busiest_uplink;
    } between[BINE_LEVELS];
    /* If it has a grid, taken as a torus; see links.h. */
    double on_links;
    double busiest_link;
} bine_traffic_t;

/*
 * The root's view of a commutative call whose vector has at least `bytes`, in equal blocks of whole
 * elements. Neighbours form a ring.
 */
bine_call_t bine_traffic_call(bine_collective_t collective, int size, int root, size_t bytes);

/* `call` is what all ranks share, so without offsets. False if out of memory. */
bool bine_traffic_count(const bine_call_t *call, bine_builder_t *builder, bine_traffic_t *traffic);

/* Also counts the messages, which takes longer where blocks are scattered. */
bool bine_traffic_count_messages(const bine_call_t *call, bine_builder_t *builder,
                                 bine_traffic_t *traffic);

#endif
