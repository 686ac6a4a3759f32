/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Only the two ends of a pair (see routes.h) know its length, so leaders learn it from a survey: a
 * first plan, whose result is the call's `survey`. That table has a byte for each pair: its length
 * if it is short, and otherwise 0. The senders' lengths travel along the routes ahead of the data,
 * because real applications pass receive counts that are larger than what is sent.
 *
 * Without a root, the table has a byte for this rank's pair from each index of the topology. Then
 * it has a row for each member of the team, with a column for each far rank of the routes that this
 * rank leads: first the outbound ones, then the inbound.
 *
 * With a root, the root's table has a byte for each index, and any other rank's a byte for each
 * member of its team.
 */

#ifndef BINE_CORE_COMPOSE_SURVEY_H
#define BINE_CORE_COMPOSE_SURVEY_H

#include "core/compose/routes.h"
#include "core/plan/plan.h"

typedef struct bine_survey_t {
    size_t first_row;
    size_t row_bytes;
    size_t table_bytes;
    size_t vector_bytes; /* the table, then the lengths that this rank sends */
} bine_survey_t;

/* The survey's layout for a call with edges and a hierarchy. It does not depend on lengths. */
bine_survey_t bine_survey_of(const bine_call_t *call);

/* Writes the lengths of this rank's outgoing pairs into a zeroed vector. */
void bine_survey_fill(const bine_call_t *call, const bine_survey_t *survey, uint8_t *vector);

/*
 * The survey without a root, of a gatherv, and of a scatterv. Each is for a call on that vector,
 * all of which is both input and output.
 */
bine_builder_t bine_survey_exchange;
bine_builder_t bine_survey_gather;
bine_builder_t bine_survey_scatter;

/* Gives any rank's call, which stays valid until the next is asked for. */
typedef const bine_call_t *bine_call_finder_t(int rank, void *state);

/* For tools that run no plans: writes what the survey would leave in a rank's zeroed table. */
void bine_survey_predict(const bine_call_t *call, bine_call_finder_t *call_of, void *state,
                         uint8_t *table);

/* Shortens the call's `offsets`, where its table says that less is sent than there is room for. */
void bine_survey_trim(const bine_call_t *call, size_t *offsets);

/* Whether this rank's pair with the far rank at `index` is short, and so takes a route. */
bool bine_survey_is_short(const bine_call_t *call, const bine_map_t *map, bool is_outbound,
                          int index);

#endif
