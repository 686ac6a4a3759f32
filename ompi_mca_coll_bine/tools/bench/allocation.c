/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/allocation.h"

#include "core/select/constraints.h"
#include "core/site/shapes.h"
#include "tools/bench/job.h"
#include "tools/bench/sides.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int *node_of; /* by rank */
static int node_count;
static bine_grid_t torus;
static bool has_torus;
static bool has_tried_shared_memory;
static bool lacks_shared_memory;

static int faked_cluster(const char *parameter)
{
    char *layout = bench_sides_read_text(parameter, "");
    int cluster = 0;
    bine_complaint_t ignored;
    if ('\0' != *layout) {
        bine_parse_cluster_of(layout, bench_rank(), &cluster, &ignored);
    }
    free(layout);
    return cluster;
}

void bench_allocation_survey(void)
{
    char host[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    MPI_Get_processor_name(host, &length);
    char node[BENCH_NAME_BYTES];
    snprintf(node, sizeof(node), "%s %d %d", host, faked_cluster("fake_nodes"),
             faked_cluster("fake_groups"));
    node_of = bench_number_names(node);
    node_count = bench_allocation_team_nodes((bench_teams_t){0}, 0);

    char *dimensions = bench_sides_read_text("cart_dims", "");
    bine_complaint_t ignored;
    has_torus = bine_parse_torus(dimensions, &torus, &ignored)
                && bine_grid_stride(&torus, -1) == bench_ranks();
    free(dimensions);
}

void bench_allocation_forget(void)
{
    free(node_of);
}

int bench_allocation_nodes(void)
{
    return node_count;
}

int bench_allocation_team_nodes(bench_teams_t teams, int team)
{
    size_t ranks = (size_t) bench_ranks();
    bool *is_seen = memset(bench_resize(NULL, ranks, sizeof(bool)), 0, ranks);
    int count = 0;
    for (int rank = 0; rank < bench_team_size(teams); ++rank) {
        int node = node_of[bench_team_member(teams, team, rank)];
        count += !is_seen[node];
        is_seen[node] = true;
    }
    free(is_seen);
    return count;
}

/* Tries a call that needs shared memory. In strict mode that fails on all ranks or on none. */
static bool try_shared_memory(const bench_workload_t *workload)
{
    bench_candidate_t shm;
    bench_candidate_find(BINE_BARRIER, "shm", &shm);
    MPI_Comm comm = bench_sides_select(BINE_BARRIER, &workload->variant, &shm)->comms[0];
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    int error = workload->is_idle ? MPI_SUCCESS : MPI_Barrier(comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    return !bench_any(MPI_SUCCESS != error);
}

const char *bench_allocation_obstacle(const bench_candidate_t *candidate,
                                      const bench_workload_t *workload)
{
    const bine_call_t *call = &workload->call;
    const bine_algorithm_t *algorithm =
        bine_algorithm_by_number(call->collective, candidate->number);
    if (NULL == algorithm) {
        return NULL;
    }
    /* Constraints read only the numbers of ranks and nodes, so a partial topology will do. */
    int nodes = bench_allocation_team_nodes(workload->variant.teams, 0);
    bine_topology_t topology = {.size = call->size, .levels[BINE_NODE].count = nodes};
    if (0 != (algorithm->constraints & BINE_NEEDS_SHARED_MEMORY) && 1 == nodes
        && !has_tried_shared_memory) {
        has_tried_shared_memory = true;
        lacks_shared_memory = !try_shared_memory(workload);
    }
    bine_call_t placed = *call;
    placed.topology = &topology;
    placed.grid = has_torus && call->size == bench_ranks() ? &torus : NULL;
    placed.lacks_shared_memory = lacks_shared_memory;
    const bine_constraint_t *broken = bine_constraint_broken(algorithm, &placed);
    return NULL == broken ? NULL : broken->reason;
}
