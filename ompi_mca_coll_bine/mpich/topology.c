/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/topology.h"

#include "common/discovery/placement.h"

#include <stdlib.h>

void bine_mpich_read_degrees(MPI_Comm handle, bine_host_comm_t *comm)
{
    int *degrees = comm->degrees;
    bine_pmpi.Topo_test(handle, &comm->topology);
    if (MPI_DIST_GRAPH == comm->topology) {
        bine_pmpi.Dist_graph_neighbors_count(handle, &degrees[0], &degrees[1], &(int){0});
    } else if (MPI_GRAPH == comm->topology) {
        bine_pmpi.Graph_neighbors_count(handle, comm->rank, &degrees[0]);
        degrees[1] = degrees[0];
    } else if (MPI_CART == comm->topology) {
        bine_pmpi.Cartdim_get(handle, &degrees[0]);
        degrees[0] = degrees[1] = 2 * degrees[0];
    }
}

bool bine_mpich_read_neighbors(bine_comm_t *comm)
{
    const bine_host_comm_t *host = comm->host;
    int sources = host->degrees[0];
    int targets = host->degrees[1];
    /* The second half takes the weights. */
    int count = targets + sources;
    int *ranks = calloc(2 * (size_t) count + 1, sizeof(int));
    if (NULL == ranks) {
        return false;
    }
    if (MPI_DIST_GRAPH == host->topology) {
        bine_pmpi.Dist_graph_neighbors(host->handle, sources, ranks + targets, ranks + count,
                                       targets, ranks, ranks + count + sources);
    } else {
        if (MPI_GRAPH == host->topology && 0 != targets) {
            bine_pmpi.Graph_neighbors(host->handle, host->rank, targets, ranks);
        }
        for (int i = 0; MPI_CART == host->topology && i < targets; i += 2) {
            bine_pmpi.Cart_shift(host->handle, i / 2, 1, &ranks[i], &ranks[i + 1]);
        }
        memcpy(ranks + targets, ranks, (size_t) sources * sizeof(int));
    }
    for (int i = 0; i < count; ++i) {
        ranks[i] = MPI_PROC_NULL == ranks[i] ? BINE_NOBODY : ranks[i];
    }
    bine_comm_set_neighbors(comm, ranks, MPI_CART == host->topology);
    return true;
}

bool bine_host_read_grid(const bine_host_comm_t *comm, bine_grid_t *grid)
{
    if (MPI_CART != comm->topology) {
        return false;
    }
    int count = comm->degrees[0] / 2;
    int sizes[count + 1];
    int periods[count + 1];
    int place[count + 1];
    bine_pmpi.Cart_get(comm->handle, count, sizes, periods, place);
    for (int i = 0; i < count; ++i) {
        bine_grid_add_dimension(grid, sizes[i], 0 != periods[i]);
    }
    return true;
}
