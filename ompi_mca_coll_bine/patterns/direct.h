/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Every block goes straight to where it is needed: p - 1 messages, and nothing is forwarded. */

#ifndef BINE_PATTERNS_DIRECT_H
#define BINE_PATTERNS_DIRECT_H

#include "plan/plan.h"

/* Block j of `from` is for member j, and block j of `to` comes from it. All in one round. */
bine_stage_t *bine_direct_alltoall(bine_plan_t *plan, bine_team_t team, bine_view_t from,
                                   bine_view_t to);

#endif
