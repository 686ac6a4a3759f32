/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/discovery/neighborhood.h"

#include "core/plan/arithmetic.h"
#include "core/site/fingerprint.h"

#include <stdlib.h>

/* In each dimension, the rank below and then the one above. */
static int grid_neighbor(const ompi_communicator_t *comm, int block)
{
    const mca_topo_base_comm_cart_2_2_0_t *cart = comm->c_topo->mtc.cart;
    int dimension = block / 2;
    int stride = 1;
    for (int i = dimension + 1; i < cart->ndims; ++i) {
        stride *= cart->dims[i];
    }
    int own = comm->c_my_rank / stride % cart->dims[dimension];
    int other = 0 == block % 2 ? own - 1 : own + 1;
    int wrapped = bine_mod(other, cart->dims[dimension]);
    return other == wrapped || 0 != cart->periods[dimension]
               ? comm->c_my_rank + (wrapped - own) * stride
               : MPI_PROC_NULL;
}

static int neighbor(const ompi_communicator_t *comm, bool is_sent, int block)
{
    const mca_topo_base_comm_cgd_union_2_2_0_t *topology = &comm->c_topo->mtc;
    if (OMPI_COMM_CART == bine_topology_kind(comm)) {
        return grid_neighbor(comm, block);
    }
    if (OMPI_COMM_GRAPH == bine_topology_kind(comm)) {
        int first = topology->graph->index[comm->c_my_rank] - bine_host_degree(comm, is_sent);
        return topology->graph->edges[first + block];
    }
    return (is_sent ? topology->dist_graph->out : topology->dist_graph->in)[block];
}

bool mca_coll_bine_read_neighbors(bine_comm_t *engine_comm)
{
    const ompi_communicator_t *comm = engine_comm->host;
    int targets = bine_host_degree(comm, true);
    int sources = bine_host_degree(comm, false);
    int *ranks = malloc(((size_t) targets + (size_t) sources + 1) * sizeof(int));
    if (NULL == ranks) {
        return false;
    }
    bool is_grid = OMPI_COMM_CART == bine_topology_kind(comm);
    uint64_t fingerprint = bine_fingerprint_add(is_grid, (uint64_t) targets);
    bool has_loops = false;
    for (int i = 0; i < targets + sources; ++i) {
        int rank = neighbor(comm, i < targets, i < targets ? i : i - targets);
        ranks[i] = MPI_PROC_NULL == rank ? BINE_NOBODY : rank;
        has_loops |= i < targets && rank == comm->c_my_rank;
        fingerprint = bine_fingerprint_add(fingerprint, (uint64_t) rank);
    }
    engine_comm->neighbors = (bine_neighbors_t){targets, sources, ranks, is_grid, has_loops};
    engine_comm->neighbors_fingerprint = fingerprint;
    return true;
}
