/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Cases in which everything is drawn: the communicator's members, order and shape, the collective,
 * the algorithm and all the arguments. The same seed and number of ranks give the same cases.
 *
 * usage: random_cases SEED COMMUNICATORS CASES_ON_EACH [--forms LIST] [--warm] [--pending]
 *
 * A case takes one of the forms. --warm holds for half the communicators, and --pending for a
 * third of the cases.
 */

#include "core/algorithms/registry.h"
#include "mpi/case/runner.h"
#include "mpi/expect.h"
#include "mpi/matrix_options.h"

typedef struct dice_t {
    uint32_t seed;
    uint32_t throws;
} dice_t;

static int draw(dice_t *dice, int limit)
{
    return (int) (case_hash(dice->seed, dice->throws++) % (uint32_t) limit);
}

/* Below 2^bits, with every order of magnitude as likely. */
static int draw_magnitude(dice_t *dice, int bits)
{
    return draw(dice, 2 << draw(dice, bits));
}

static type_t draw_quad_type(dice_t *dice)
{
    return (type_t) (TYPE_QUAD + draw(dice, TYPE_COUNT - TYPE_QUAD));
}

static void draw_algorithm(dice_t *dice, case_t *c)
{
    if (0 == draw(dice, 6)) {
        return;
    }
    /* Those that use shared memory are few, but much of the code. */
    bool wants_shared_memory = 0 == draw(dice, 5);
    int candidates = 0;
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(c->collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(c->collective, algorithm)) {
        if ((!wants_shared_memory || 0 != (algorithm->tags & BINE_TAG_SHARED_MEMORY))
            && 0 == draw(dice, ++candidates)) {
            c->algorithm = algorithm->number;
            bool has_radix = 0 != (algorithm->tags & BINE_TAG_RADIX) && 0 != draw(dice, 3);
            c->radix = has_radix ? 2 + draw(dice, 7) : 0;
        }
    }
}

static void draw_types(dice_t *dice, case_t *c)
{
    static const type_t operands[OP_COUNT] = {
        [OP_SUM] = TYPE_UNSIGNED,      [OP_XOR] = TYPE_BYTE,        [OP_BYTE_SUM] = TYPE_UINT8,
        [OP_MAXLOC] = TYPE_DOUBLE_INT, [OP_ROUNDING] = TYPE_DOUBLE, [OP_CANCELLING] = TYPE_DOUBLE};
    c->op = (op_t) draw(dice, OP_COUNT);
    if (TYPE_UNSET != operands[c->op]) {
        c->type = operands[c->op];
        return;
    }
    c->type = draw_quad_type(dice);
    c->bottom = 0 == draw(dice, 8);
    if (bine_collective_reduces(c->collective)) {
        return;
    }
    for (int rank = 0; rank < CASE_TYPE_PERIOD; ++rank) {
        bool may_be_predefined = !c->bottom && 0 == draw(dice, 2);
        c->send_types[rank] =
            may_be_predefined && 0 == draw(dice, 2) ? TYPE_UNSIGNED : draw_quad_type(dice);
        c->recv_types[rank] =
            may_be_predefined && 0 == draw(dice, 2) ? TYPE_UNSIGNED : draw_quad_type(dice);
    }
}

/* Not strict: a call that its algorithm cannot serve must come out right too. */
static case_t draw_case(dice_t *dice, MPI_Comm comm)
{
    case_t c = {.collective = (bine_collective_t) draw(dice, BINE_COLLECTIVE_COUNT), .comm = comm};
    draw_algorithm(dice, &c);
    draw_types(dice, &c);
    c.root = draw(dice, size_of(comm));
    c.in_place = 0 == draw(dice, 2);
    c.seed = (uint32_t) draw(dice, INT32_MAX);
    if (bine_collective_has_offsets(c.collective)) {
        c.spread = (spread_t) draw(dice, SPREAD_COUNT);
        c.placement = (placement_t) draw(dice, PLACEMENT_COUNT);
    }
    if (bine_collective_has_neighbors(c.collective)) {
        c.graph = (graph_t) draw(dice, GRAPH_COUNT);
    }

    /* Long vectors take most of the time, so they are rare. */
    int blocks = bine_collective_has_blocks(c.collective) ? size_of(comm) : 1;
    int bytes = 0 == draw(dice, 60) ? draw(dice, 1 << 20) : draw(dice, 1 << 14);
    c.count = 0 == draw(dice, 3) ? bytes / blocks / (int) type_size(c.type)
                                 : (0 != draw(dice, 20)) + draw_magnitude(dice, 6);
    if (0 == draw(dice, 3)) {
        c.segment_bytes = 1 + (size_t) c.count * type_size(c.type) / (size_t) (1 + draw(dice, 12));
    }
    return c;
}

/* Some of the world's ranks in any order, and one time in three a grid. Others get MPI_COMM_NULL.
 */
static MPI_Comm draw_communicator(dice_t *dice)
{
    dice_t own = {case_hash(dice->seed, (uint32_t) rank_in(MPI_COMM_WORLD)), 0};
    bool is_left_out = 0 == draw(dice, 2) && 0 == draw(&own, 3);
    int key = 0 == draw(dice, 2) ? 0 : draw(&own, 1000);
    bool is_grid = 0 == draw(dice, 3);
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, is_left_out && 0 != rank_in(MPI_COMM_WORLD) ? MPI_UNDEFINED : 0,
                   key, &comm);
    if (MPI_COMM_NULL == comm || !is_grid) {
        return comm;
    }

    int sizes[3] = {0};
    int periodic[3];
    int dimensions = 1 + draw(dice, LENGTH(sizes));
    for (int i = 0; i < dimensions; ++i) {
        periodic[i] = draw(dice, 2);
    }
    MPI_Dims_create(size_of(comm), dimensions, sizes);
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Cart_create(comm, dimensions, sizes, periodic, false, &grid);
    MPI_Comm_free(&comm);
    return grid;
}

static void run_cases(dice_t *dice, MPI_Comm comm, int cases, const matrix_options_t *options)
{
    bool is_warm = 0 == draw(dice, 2) && options->warm;
    if (is_warm) {
        runner_warm_up(comm);
    }
    case_t c = {0};
    for (int i = 0; i < cases; ++i) {
        /* A warm communicator repeats its first call under `auto`, with other data. */
        if (is_warm && 0 < i && i < RUNNER_REPEATS) {
            c.algorithm = BINE_AUTO;
            c.start += CASE_STARTS;
        } else {
            c = draw_case(dice, comm);
            c.form = options->forms[draw(dice, options->form_count)];
        }
        c.has_pending_traffic = 0 == draw(dice, 3) && options->pending;
        runner_run(&c);
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc >= 4);
    matrix_options_t options = matrix_options_parse(argc - 3, argv + 3, "forms,warm,pending");
    uint32_t seed = (uint32_t) number_from(argv[1]);
    int communicators = number_from(argv[2]);
    int cases = number_from(argv[3]);
    MPI_Init(NULL, NULL);
    runner_start();

    for (int number = 0; number < communicators; ++number) {
        dice_t dice = {case_hash(seed, (uint32_t) number), 0};
        MPI_Comm comm = draw_communicator(&dice);
        if (MPI_COMM_NULL == comm) {
            continue;
        }
        MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
        run_cases(&dice, comm, cases, &options);
        MPI_Comm_free(&comm);
    }

    int status = runner_finish();
    MPI_Finalize();
    return status;
}
