/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The topologies of neighbourhood cases, each with a model of its edges that owes nothing to MPI.
 */

#ifndef TESTS_CASE_GRAPH_H
#define TESTS_CASE_GRAPH_H

#include <mpi.h>
#include <stdbool.h>

typedef enum graph_t {
    GRAPH_OWN,         /* that of a Cartesian communicator; for any other, a periodic ring */
    GRAPH_TORUS,       /* periodic dimensions of size 1, of size 2 if that divides, and the rest */
    GRAPH_MESH,        /* the same, but open, so that some neighbours are MPI_PROC_NULL */
    GRAPH_SYMMETRIC,   /* from MPI_Graph_create, with loops and repeated edges */
    GRAPH_DISTRIBUTED, /* directed, with those and MPI_PROC_NULL; from 3 ranks on, the last has none
                        */
    GRAPH_COUNT
} graph_t;

#define GRAPH_MAX_DEGREE 32

/* What one rank sends and receives. */
typedef struct neighbours_t {
    int outdegree;
    int indegree;
    int targets[GRAPH_MAX_DEGREE];
    int sources[GRAPH_MAX_DEGREE];
    int source_blocks[GRAPH_MAX_DEGREE]; /* which of its blocks each source sends here */
} neighbours_t;

neighbours_t graph_neighbours(graph_t graph, MPI_Comm comm, int rank);

/* The same ranks with that topology. Collective the first time; it is freed with `comm`. */
MPI_Comm graph_communicator(graph_t graph, MPI_Comm comm);

#endif
