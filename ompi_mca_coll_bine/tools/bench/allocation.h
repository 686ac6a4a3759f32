/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The job's nodes and torus, as far as the component's constraints and rules depend on them. */

#ifndef BINE_BENCH_ALLOCATION_H
#define BINE_BENCH_ALLOCATION_H

#include "tools/bench/candidate.h"
#include "tools/bench/workload.h"

/* Collective. Call it after bench_sides_open(). */
void bench_allocation_survey(void);
void bench_allocation_forget(void);

int bench_allocation_nodes(void);
int bench_allocation_team_nodes(bench_teams_t teams, int team);

/* Collective. Why the candidate cannot serve the workload here, or NULL if it can. */
const char *bench_allocation_obstacle(const bench_candidate_t *candidate,
                                      const bench_workload_t *workload);

#endif
