/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "compose/segments.h"

#include "compose/thresholds.h"

/* More would take longer to prepare than they save. */
#define LANE_SEGMENTS 128

/* Bounds the memory in which a type with gaps is packed. */
#define LONGEST_LANE_SEGMENT_BYTES BINE_MIB

static size_t segment_between(size_t bytes, size_t shortest)
{
    bytes = (bytes + BINE_KIB - 1) / BINE_KIB * BINE_KIB;
    return bine_min_size(bine_max_size(bytes, shortest), BINE_CACHED_SEGMENT_BYTES);
}

size_t bine_overlap_bytes(const bine_call_t *call)
{
    bool reduces = bine_collective_reduces(call->collective);
    /* Two ranks pass nothing on, and a whole message also fits a receiver with another length. */
    if (bine_call_spans_nodes(call) && (reduces || call->size > 2)) {
        return segment_between(bine_call_bytes(call) / 32, BINE_NETWORK_EAGER_BYTES);
    }
    return reduces ? BINE_CACHED_SEGMENT_BYTES : 0;
}

void bine_overlap(bine_plan_t *plan)
{
    plan->segment_bytes = bine_overlap_bytes(&plan->call);
}

void bine_pipeline(bine_plan_t *plan, size_t message_bytes, size_t segments)
{
    plan->segment_bytes = segment_between(message_bytes / segments, BINE_SHORTEST_SEGMENT_BYTES);
}

size_t bine_lane_segment_bytes(size_t vector_bytes)
{
    size_t kibibytes = (vector_bytes / LANE_SEGMENTS + BINE_KIB - 1) / BINE_KIB;
    return bine_min_size(bine_max_size(kibibytes * BINE_KIB, BINE_SHORTEST_SEGMENT_BYTES),
                         LONGEST_LANE_SEGMENT_BYTES);
}

void bine_pipeline_lanes(bine_plan_t *plan)
{
    /* Lanes that start all over the job keep the links busy without a fine pipeline. */
    bool has_root = bine_collective_has_root(plan->call.collective);
    plan->segment_bytes =
        bine_lane_segment_bytes((has_root ? 1 : 2) * bine_call_bytes(&plan->call));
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
