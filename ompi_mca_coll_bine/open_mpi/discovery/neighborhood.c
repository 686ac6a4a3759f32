/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/discovery/neighborhood.h"

#include "common/discovery/placement.h"
#include "core/plan/arithmetic.h"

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
               : BINE_NOBODY;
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
    int rank = (is_sent ? topology->dist_graph->out : topology->dist_graph->in)[block];
    return MPI_PROC_NULL == rank ? BINE_NOBODY : rank;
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
    for (int i = 0; i < targets + sources; ++i) {
        ranks[i] = neighbor(comm, i < targets, i < targets ? i : i - targets);
    }
    bine_comm_set_neighbors(engine_comm, ranks, OMPI_COMM_CART == bine_topology_kind(comm));
    return true;
}

bool bine_host_read_grid(const ompi_communicator_t *comm, bine_grid_t *grid)
{
    if (OMPI_COMM_CART != bine_topology_kind(comm)) {
        return false;
    }
    const mca_topo_base_comm_cart_2_2_0_t *cart = comm->c_topo->mtc.cart;
    for (int i = 0; i < cart->ndims; ++i) {
        bine_grid_add_dimension(grid, cart->dims[i], 0 != cart->periods[i]);
    }
    return true;
}
