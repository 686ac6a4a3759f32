/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Inputs of the kinds that have broken other collective libraries, under every algorithm. The
 * numbers are issues of open-mpi/ompi unless another project is named. With fewer than 8 ranks,
 * cases for more run on all that there are.
 *
 * In every case the arguments that MPI must ignore are null or invalid (5450).
 *
 * A listed fault runs in every form. The other cases take the forms in turn.
 *
 * usage: faults [--algorithms LIST] [--forms LIST] [--warm] [--pending]
 */

#include "core/algorithms/registry.h"
#include "mpi/case/runner.h"
#include "mpi/expect.h"
#include "mpi/matrix_options.h"

#define ALL ((1U << BINE_COLLECTIVE_COUNT) - 1 - BINE_BIT(BINE_BARRIER))
#define SCANS (BINE_BIT(BINE_SCAN) | BINE_BIT(BINE_EXSCAN))
#define REDUCTIONS                                                                                 \
    (BINE_BIT(BINE_ALLREDUCE) | BINE_BIT(BINE_REDUCE) | BINE_BIT(BINE_REDUCE_SCATTER)              \
     | BINE_BIT(BINE_REDUCE_SCATTER_BLOCK) | SCANS)
#define MOVES (ALL - REDUCTIONS)
#define NEIGHBOURS                                                                                 \
    (BINE_BIT(BINE_NEIGHBOR_ALLGATHER) | BINE_BIT(BINE_NEIGHBOR_ALLGATHERV)                        \
     | BINE_BIT(BINE_NEIGHBOR_ALLTOALL) | BINE_BIT(BINE_NEIGHBOR_ALLTOALLV)                        \
     | BINE_BIT(BINE_NEIGHBOR_ALLTOALLW))
#define EDGES                                                                                      \
    (BINE_BIT(BINE_ALLTOALLV) | BINE_BIT(BINE_ALLTOALLW) | BINE_BIT(BINE_GATHERV)                  \
     | BINE_BIT(BINE_SCATTERV) | NEIGHBOURS)

typedef struct fault_t {
    int ranks;
    unsigned collectives;
    case_t c;
} fault_t;

#define U TYPE_UNSIGNED

// clang-format off
static const fault_t faults[] = {
    /* Ranks describe the same data differently (1763, 10523). */
    {4, BINE_BIT(BINE_BCAST), {.count = 100000, .type = TYPE_TEN, .segment_bytes = 1024,
                               .recv_types = {U, U, U, U}}},
    {4, MOVES, {.count = 1000, .type = TYPE_TEN, .segment_bytes = 1024,
                .send_types = {TYPE_TEN, U, U, U}, .recv_types = {TYPE_TEN, U, U, U}}},
    {4, MOVES, {.count = 1000, .type = TYPE_TEN, .segment_bytes = 1024,
                .send_types = {TYPE_STRIDED, U, TYPE_PADDED, TYPE_TEN},
                .recv_types = {U, TYPE_STRIDED, TYPE_TEN, TYPE_COLUMN}}},

    /* Only the root has a vector type, so only it might fall back (openucx/ucc 1300). */
    {4, BINE_BIT(BINE_SCATTER), {.count = 4, .type = U, .send_types = {TYPE_STRIDED}}},

    /* In place, with fewer elements than ranks (9385, 13736). */
    {4, REDUCTIONS, {.count = 2, .type = TYPE_DOUBLE, .op = OP_ROUNDING, .in_place = true}},

    /* MPI_IN_PLACE with MPI_DATATYPE_NULL (5450). */
    {4, MOVES, {.count = 3, .type = U, .root = 2, .in_place = true}},

    /* A non-commutative operation (8010). */
    {6, REDUCTIONS, {.count = 13, .type = TYPE_STRIDED, .op = OP_MATRIX, .root = 4}},
    {8, REDUCTIONS, {.count = 13, .type = TYPE_STRIDED, .op = OP_MATRIX, .root = 3}},

    /* Bits differ between ranks (12258, pmodels/mpich 6538). */
    {8, BINE_BIT(BINE_ALLREDUCE), {.count = 1, .type = TYPE_DOUBLE, .op = OP_CANCELLING}},
    {8, BINE_BIT(BINE_ALLREDUCE), {.count = 1000, .type = TYPE_DOUBLE, .op = OP_CANCELLING}},

    /* Scratch for types with gaps (1764, 8283, 2034). */
    {2, REDUCTIONS, {.count = 20000, .type = TYPE_FAR_ABOVE, .op = OP_USER_SUM}},
    {2, REDUCTIONS, {.count = 20000, .type = TYPE_FAR_BELOW, .op = OP_USER_SUM}},
    {5, REDUCTIONS, {.count = 1, .type = TYPE_FAR_ABOVE, .op = OP_USER_SUM}},
    {5, REDUCTIONS, {.count = 1, .type = TYPE_FAR_BELOW, .op = OP_USER_SUM}},
    {4, ALL, {.count = 6, .type = TYPE_COLUMN, .op = OP_USER_SUM}},
    {4, REDUCTIONS, {.count = 999, .type = TYPE_DOUBLE_INT, .op = OP_MAXLOC}},

    /* MPI_BOTTOM for both buffers is not in place (9650). */
    {4, ALL, {.count = 5, .type = TYPE_QUAD, .op = OP_USER_SUM, .bottom = true}},

    /* Empty messages (12198). One that is sent to an empty type would be left behind (9644). */
    {4, ALL, {.count = 0, .type = U}},
    {4, MOVES, {.count = 0, .type = U,
                .send_types = {TYPE_EMPTY, TYPE_EMPTY, TYPE_EMPTY, TYPE_EMPTY}}},
    {4, MOVES, {.count = 0, .type = U,
                .recv_types = {TYPE_EMPTY, TYPE_EMPTY, TYPE_EMPTY, TYPE_EMPTY}}},
    {4, MOVES, {.count = 0, .type = U, .send_types = {U, TYPE_EMPTY, U, TYPE_EMPTY},
                .recv_types = {U, U, TYPE_EMPTY, TYPE_EMPTY}}},
    {4, ALL, {.count = 5, .type = U, .spread = SPREAD_SINGLE, .seed = 2}},

    /* One rank, and a displacement of 3 (pmodels/mpich 6374). */
    {1, BINE_BIT(BINE_ALLGATHERV), {.count = 2, .type = U, .placement = PLACEMENT_SPACED}},

    /* A few long blocks among short and empty ones, in any order, and a root in the middle. */
    {4, EDGES, {.count = 3000, .type = U, .spread = SPREAD_SKEWED, .root = 2, .seed = 1,
                .placement = PLACEMENT_SHUFFLED}},
    {8, EDGES, {.count = 16, .type = TYPE_STRIDED, .spread = SPREAD_SKEWED, .root = 5,
                .placement = PLACEMENT_REVERSED, .in_place = true}},

    /* In a periodic dimension of size 1 or 2, both neighbours are one rank (14430). */
    {1, NEIGHBOURS, {.count = 3, .type = U}},
    {2, NEIGHBOURS, {.count = 3, .type = U}},
    {4, NEIGHBOURS, {.count = 3, .type = U, .spread = SPREAD_UNEVEN, .graph = GRAPH_TORUS}},

    /* MPI_PROC_NULL, loops and repeated edges. A rank without edges may not reach a component. */
    {4, NEIGHBOURS, {.count = 3, .type = TYPE_STRIDED, .graph = GRAPH_MESH}},
    {4, NEIGHBOURS, {.count = 20, .type = U, .spread = SPREAD_UNEVEN, .graph = GRAPH_SYMMETRIC}},
    {4, NEIGHBOURS, {.count = 20, .type = U, .spread = SPREAD_UNEVEN, .graph = GRAPH_DISTRIBUTED}},

    /* Rank 0 of an exscan passes no receive buffer. */
    {4, SCANS, {.count = 5, .type = U, .seed = 1}},

    /* Sums of bytes wrap round, as C's do. Open MPI's vector code saturates them (122). */
    {4, REDUCTIONS, {.count = 300, .type = TYPE_UINT8, .op = OP_BYTE_SUM}},
};
// clang-format on

static matrix_options_t options;

/* Counts a communicator's cases. */
static int turn;

static void run_if_chosen(case_t c, bool in_every_form)
{
    c.has_pending_traffic = options.pending;
    for (int i = 0; i < (in_every_form ? options.form_count : 1); ++i) {
        if (list_has_name(options.algorithms, case_algorithm_name(&c))) {
            c.form = options.forms[turn++ % options.form_count];
            runner_run(&c);
        }
    }
}

static void run_algorithms(case_t c, bool is_listed)
{
    for (int i = 0; i < (is_listed && options.warm ? RUNNER_REPEATS : 1); ++i) {
        c.start = (uint32_t) i * CASE_STARTS;
        run_if_chosen(c, is_listed && 0 == i);
    }
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(c.collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(c.collective, algorithm)) {
        c.algorithm = algorithm->number;
        c.strict = !runner_expects_refusal(&c);
        run_if_chosen(c, is_listed);
    }
}

static void run_collectives(case_t c, unsigned collectives, bool is_listed)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        c.collective = (bine_collective_t) i;
        if (bine_collective_in(c.collective, collectives)) {
            run_algorithms(c, is_listed);
        }
    }
}

/* Sizes that are no power of two, counts near them, all roots, and a short tail (7523). */
static void run_awkward_sizes(MPI_Comm comm)
{
    const unsigned rooted = BINE_BIT(BINE_BCAST) | BINE_BIT(BINE_GATHER) | BINE_BIT(BINE_REDUCE)
                            | BINE_BIT(BINE_SCATTER) | BINE_BIT(BINE_GATHERV)
                            | BINE_BIT(BINE_SCATTERV);
    int p = size_of(comm);
    const int counts[] = {p - 1, p + 1, 2 * p - 1};
    for (int i = 0; i < LENGTH(counts); ++i) {
        for (int root = 0; root < p; ++root) {
            case_t c = {
                .comm = comm, .root = root, .count = counts[i], .type = U, .segment_bytes = 12};
            run_collectives(c, 0 == root ? ALL : rooted, false);
        }
    }
}

/* Whatever a faulty call leaves unmatched meets the calls that follow on its communicator. */
static void run_size(MPI_Comm comm)
{
    int p = size_of(comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    turn = 0;
    if (options.warm) {
        runner_warm_up(comm);
    }
    for (int i = 0; i < LENGTH(faults); ++i) {
        if (faults[i].ranks == p || (faults[i].ranks > p && size_of(MPI_COMM_WORLD) == p)) {
            case_t c = faults[i].c;
            c.comm = comm;
            c.root %= p;
            run_collectives(c, faults[i].collectives, true);
        }
    }
    if (0 != (p & (p - 1))) {
        run_awkward_sizes(comm);
    }
}

int main(int argc, char **argv)
{
    options = matrix_options_parse(argc, argv, "algorithms,forms,warm,pending");
    MPI_Init(NULL, NULL);
    runner_start();

    for (int size = 1; size <= size_of(MPI_COMM_WORLD); ++size) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, rank_in(MPI_COMM_WORLD) < size ? 0 : MPI_UNDEFINED, 0,
                       &comm);
        if (MPI_COMM_NULL != comm) {
            run_size(comm);
            MPI_Comm_free(&comm);
        }
    }

    int status = runner_finish();
    MPI_Finalize();
    return status;
}
