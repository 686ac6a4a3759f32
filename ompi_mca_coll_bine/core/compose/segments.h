/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Sets an algorithm's own segment size; without one, messages stay whole. The executor passes each
 * segment on as it arrives, so this is all that it takes to pipeline a plan.
 */

#ifndef BINE_CORE_COMPOSE_SEGMENTS_H
#define BINE_CORE_COMPOSE_SEGMENTS_H

#include "core/plan/plan.h"

/* For plans that do not depend on pipelining: only as many segments as it pays to overlap. */
void bine_overlap(bine_plan_t *plan);
size_t bine_overlap_bytes(const bine_call_t *call);

/* Cuts a message of this size into about `segments`, but none so short that its overhead shows. */
void bine_pipeline(bine_plan_t *plan, size_t message_bytes, size_t segments);

/* The segment size for a vector in lanes. Longer vectors get longer segments rather than more. */
size_t bine_lane_segment_bytes(const bine_call_t *call, size_t vector_bytes);

/* Gives a plan of several lanes those segments, and lets them follow each other. */
void bine_pipeline_lanes(bine_plan_t *plan);

/* For the classic pipelines, which send the whole vector along a tree. */
void bine_pipeline_vector(bine_plan_t *plan);

#endif
