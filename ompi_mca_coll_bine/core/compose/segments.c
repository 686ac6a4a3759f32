/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/segments.h"

#include "core/compose/thresholds.h"

/* The segments of all lanes together. More would take longer to prepare than they save. */
#define LANE_SEGMENTS 128

/* Bounds the memory in which a non-contiguous type is packed. */
#define LONGEST_LANE_SEGMENT_BYTES BINE_MIB

static size_t segment_between(size_t bytes, size_t shortest, size_t longest)
{
    size_t kibibytes = (bine_max_size(bytes, shortest) + BINE_KIB - 1) / BINE_KIB;
    return bine_min_size(kibibytes * BINE_KIB, longest);
}

size_t bine_overlap_bytes(const bine_call_t *call)
{
    /* An exscan of two ranks is only a copy. */
    bool reduces = bine_collective_reduces(call->collective)
                   && (BINE_EXSCAN != call->collective || call->size > 2);
    /* Two ranks forward nothing, and an uncut message still matches if their lengths differ. */
    if (!bine_call_spans_nodes(call) || call->size <= 2) {
        return reduces ? BINE_CACHED_SEGMENT_BYTES : 0;
    }
    /* Eager segments never wait for a handshake that is queued behind other data. */
    bine_prices_t prices = bine_network_prices(call);
    return segment_between(
        bine_call_bytes(call) / 32,
        bine_max_size(prices.eager_bytes / BINE_KIB * BINE_KIB, bine_efficient_bytes(prices)),
        BINE_CACHED_SEGMENT_BYTES);
}

void bine_overlap(bine_plan_t *plan)
{
    plan->segment_bytes = bine_overlap_bytes(&plan->call);
}

void bine_pipeline(bine_plan_t *plan, size_t message_bytes, size_t segments)
{
    plan->segment_bytes = segment_between(message_bytes / segments,
                                          bine_efficient_bytes(bine_network_prices(&plan->call)),
                                          BINE_CACHED_SEGMENT_BYTES);
}

size_t bine_lane_segment_bytes(const bine_call_t *call, size_t vector_bytes)
{
    return segment_between(vector_bytes / LANE_SEGMENTS,
                           bine_efficient_bytes(bine_network_prices(call)),
                           LONGEST_LANE_SEGMENT_BYTES);
}

void bine_pipeline_lanes(bine_plan_t *plan)
{
    /* Lanes that start all over the job keep the links busy without a fine pipeline. */
    bool has_root = bine_collective_has_root(plan->call.collective);
    plan->segment_bytes =
        bine_lane_segment_bytes(&plan->call, (has_root ? 1 : 2) * bine_call_bytes(&plan->call));
    plan->flow = has_root ? BINE_FLOWS_IN_LANES : BINE_FLOWS_FREELY;
}

void bine_pipeline_vector(bine_plan_t *plan)
{
    /* A longer pipeline needs more segments to fill it, and a single hop needs none. */
    if (plan->rounds > 1) {
        bine_pipeline(plan, bine_call_bytes(&plan->call), 8 * (size_t) plan->rounds);
    } else {
        bine_overlap(plan);
    }
}
