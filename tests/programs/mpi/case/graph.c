/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/graph.h"

#include "mpi/case/case.h"
#include "mpi/expect.h"

#define MAX_DIMENSIONS 8
#define EDGES_PER_RANK 3

typedef struct grid_t {
    int dimensions;
    int sizes[MAX_DIMENSIONS];
    int periodic[MAX_DIMENSIONS];
} grid_t;

typedef struct edge_t {
    int from;
    int to;
} edge_t;

static bool is_cartesian(MPI_Comm comm)
{
    int kind = MPI_UNDEFINED;
    MPI_Topo_test(comm, &kind);
    return MPI_CART == kind;
}

static grid_t grid_of(graph_t graph, MPI_Comm comm)
{
    int size = size_of(comm);
    grid_t grid = {1, {size}, {true}};
    if (GRAPH_OWN != graph) {
        bool wraps = GRAPH_TORUS == graph;
        grid = (grid_t){3, {1, 2 - size % 2, size / (2 - size % 2)}, {wraps, wraps, wraps}};
    } else if (is_cartesian(comm)) {
        int coordinates[MAX_DIMENSIONS];
        MPI_Cartdim_get(comm, &grid.dimensions);
        MPI_Cart_get(comm, MAX_DIMENSIONS, grid.sizes, grid.periodic, coordinates);
    }
    return grid;
}

/* What goes down a dimension arrives as the block from above, even where both are one rank. */
static neighbours_t grid_neighbours(const grid_t *grid, int rank)
{
    neighbours_t found = {.outdegree = 2 * grid->dimensions, .indegree = 2 * grid->dimensions};
    for (int i = grid->dimensions - 1, stride = 1; i >= 0; stride *= grid->sizes[i--]) {
        int own = rank / stride % grid->sizes[i];
        for (int up = 0; up <= 1; ++up) {
            int other = own + 2 * up - 1;
            int wrapped = (other + grid->sizes[i]) % grid->sizes[i];
            found.targets[2 * i + up] = found.sources[2 * i + up] =
                other == wrapped || grid->periodic[i] ? rank + (wrapped - own) * stride
                                                      : MPI_PROC_NULL;
            found.source_blocks[2 * i + up] = 2 * i + 1 - up;
        }
    }
    return found;
}

/* Of each eight edges, the last repeats the first, one is a loop, and two may lack an end. */
static edge_t edge_at(graph_t graph, int size, int number)
{
    bool is_directed = GRAPH_DISTRIBUTED == graph;
    uint32_t ranks = (uint32_t) (is_directed && size > 2 ? size - 1 : size);
    uint32_t key = (uint32_t) (7 == number % 8 ? number - 7 : number);
    int from = (int) (case_hash(key, 1) % ranks);
    int to = 1 == number % 8 ? from : (int) (case_hash(key, 2) % ranks);
    return (edge_t){is_directed && 2 == number % 8 ? MPI_PROC_NULL : from,
                    is_directed && 3 == number % 8 ? MPI_PROC_NULL : to};
}

static int count_edges(int size)
{
    return EDGES_PER_RANK * size + 5;
}

/* The other end of an edge that a rank sends along, or MPI_UNDEFINED. */
static int target_of(graph_t graph, edge_t edge, int rank)
{
    if (edge.from == rank) {
        return edge.to;
    }
    return GRAPH_SYMMETRIC == graph && edge.to == rank ? edge.from : MPI_UNDEFINED;
}

static int block_of_edge(graph_t graph, int size, int number, int rank)
{
    int block = 0;
    while (number-- > 0) {
        block += MPI_UNDEFINED != target_of(graph, edge_at(graph, size, number), rank);
    }
    return block;
}

static neighbours_t listed_neighbours(graph_t graph, int size, int rank)
{
    neighbours_t found = {0};
    for (int number = 0; number < count_edges(size); ++number) {
        edge_t edge = edge_at(graph, size, number);
        int target = target_of(graph, edge, rank);
        int source = target_of(graph, (edge_t){edge.to, edge.from}, rank);
        EXPECT(found.outdegree < GRAPH_MAX_DEGREE && found.indegree < GRAPH_MAX_DEGREE);
        if (MPI_UNDEFINED != target) {
            found.targets[found.outdegree++] = target;
        }
        if (MPI_UNDEFINED != source) {
            found.source_blocks[found.indegree] = block_of_edge(graph, size, number, source);
            found.sources[found.indegree++] = source;
        }
    }
    return found;
}

neighbours_t graph_neighbours(graph_t graph, MPI_Comm comm, int rank)
{
    if (graph >= GRAPH_SYMMETRIC) {
        return listed_neighbours(graph, size_of(comm), rank);
    }
    grid_t grid = grid_of(graph, comm);
    return grid_neighbours(&grid, rank);
}

static void create_symmetric(MPI_Comm comm, MPI_Comm *created)
{
    int size = size_of(comm);
    int *ends = allocate((size_t) size, sizeof(int));
    int *edges = allocate((size_t) size * GRAPH_MAX_DEGREE, sizeof(int));
    for (int rank = 0, end = 0; rank < size; ends[rank++] = end) {
        neighbours_t found = listed_neighbours(GRAPH_SYMMETRIC, size, rank);
        for (int i = 0; i < found.outdegree; ++i) {
            edges[end++] = found.targets[i];
        }
    }
    MPI_Graph_create(comm, size, ends, edges, false, created);
    free(ends);
    free(edges);
}

static void create(graph_t graph, MPI_Comm comm, MPI_Comm *created)
{
    if (GRAPH_SYMMETRIC == graph) {
        create_symmetric(comm, created);
    } else if (GRAPH_DISTRIBUTED == graph) {
        static const int weights[GRAPH_MAX_DEGREE];
        neighbours_t own = listed_neighbours(graph, size_of(comm), rank_in(comm));
        /* Open MPI 5.0's checks of arguments would take the child of a grid for a grid. */
        MPI_Comm parent = comm;
        if (is_cartesian(comm)) {
            MPI_Group group = MPI_GROUP_NULL;
            MPI_Comm_group(comm, &group);
            MPI_Comm_create(comm, group, &parent);
            MPI_Group_free(&group);
        }
        MPI_Dist_graph_create_adjacent(parent, own.indegree, own.sources, weights, own.outdegree,
                                       own.targets, weights, MPI_INFO_NULL, false, created);
        if (parent != comm) {
            MPI_Comm_free(&parent);
        }
    } else {
        grid_t grid = grid_of(graph, comm);
        MPI_Cart_create(comm, grid.dimensions, grid.sizes, grid.periodic, false, created);
    }
}

static int free_created(MPI_Comm comm, int key, void *value, void *unused)
{
    (void) key;
    (void) unused;
    MPI_Comm created = *(MPI_Comm *) value;
    free(value);
    /* The world goes when it is too late to free anything. */
    return MPI_COMM_WORLD == comm ? MPI_SUCCESS : MPI_Comm_free(&created);
}

MPI_Comm graph_communicator(graph_t graph, MPI_Comm comm)
{
    static int keys[GRAPH_COUNT];
    if (GRAPH_OWN == graph && is_cartesian(comm)) {
        return comm;
    }
    if (0 == keys[graph]) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_created, &keys[graph], NULL);
    }
    MPI_Comm *created = NULL;
    int exists = false;
    MPI_Comm_get_attr(comm, keys[graph], (void *) &created, &exists);
    if (!exists) {
        created = malloc(sizeof(MPI_Comm));
        EXPECT(NULL != created);
        create(graph, comm, created);
        MPI_Comm_set_attr(comm, keys[graph], created);
    }
    return *created;
}
