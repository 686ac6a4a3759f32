/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/case.h"

#include "core/algorithms/registry.h"
#include "mpi/expect.h"

uint32_t case_hash(uint32_t a, uint32_t b)
{
    uint64_t x = ((uint64_t) a << 32U | b) + 1;
    for (int round = 0; round < 2; ++round) {
        x *= 0x9e3779b97f4a7c15U;
        x ^= x >> 29U;
    }
    return (uint32_t) (x >> 16U);
}

MPI_Comm case_communicator(const case_t *c)
{
    return bine_collective_has_neighbors(c->collective) ? graph_communicator(c->graph, c->comm)
                                                        : c->comm;
}

bool case_takes_counts(const case_t *c)
{
    return bine_collective_has_offsets(c->collective) && BINE_NEIGHBOR_ALLGATHER != c->collective
           && BINE_NEIGHBOR_ALLTOALL != c->collective;
}

bool case_takes_types(const case_t *c)
{
    return BINE_ALLTOALLW == c->collective || BINE_NEIGHBOR_ALLTOALLW == c->collective;
}

bool case_gives_one_block(const case_t *c)
{
    return !bine_collective_has_blocks(c->collective)
           || bine_collective_in(c->collective, BINE_BIT(BINE_ALLGATHER) | BINE_BIT(BINE_ALLGATHERV)
                                                    | BINE_BIT(BINE_GATHER) | BINE_BIT(BINE_GATHERV)
                                                    | BINE_BIT(BINE_NEIGHBOR_ALLGATHER)
                                                    | BINE_BIT(BINE_NEIGHBOR_ALLGATHERV));
}

int case_block_count(const case_t *c, int from, int block)
{
    if (!case_takes_counts(c) || SPREAD_EVEN == c->spread) {
        return c->count;
    }

    /* The ranks that the length may depend on. In place, a pair exchanges equal amounts. */
    int first =
        BINE_REDUCE_SCATTER == c->collective || BINE_SCATTERV == c->collective ? block : from;
    int second = case_gives_one_block(c) ? from : block;
    if (c->in_place && first > second) {
        int lower = second;
        second = first;
        first = lower;
    }

    if (SPREAD_SINGLE == c->spread) {
        return first == (int) (c->seed % (uint32_t) size_of(c->comm)) ? c->count : 0;
    }
    uint32_t draw = case_hash(case_hash(c->seed, (uint32_t) first), (uint32_t) second);
    if (SPREAD_SKEWED == c->spread && 0 != c->count) {
        return 0 == draw % 4 ? c->count : (int) (draw / 4 % 3);
    }
    return 0 == draw % 3 ? 0 : (int) (draw / 3 % (2 * (uint32_t) c->count + 1));
}

static type_t type_among(const case_t *c, const type_t *types, int rank)
{
    type_t type = types[rank % CASE_TYPE_PERIOD];
    return TYPE_UNSET == type ? c->type : type;
}

type_t case_send_type(const case_t *c, int rank)
{
    return type_among(c, c->send_types, rank);
}

type_t case_recv_type(const case_t *c, int rank)
{
    /* A broadcast has one buffer, which a trial treats as the receive buffer. */
    bool sends = BINE_BCAST == c->collective && rank == c->root;
    return type_among(c, sends ? c->send_types : c->recv_types, rank);
}

int case_world_rank(const case_t *c, int rank)
{
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    int world_rank = MPI_UNDEFINED;
    MPI_Comm_group(c->comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_translate_ranks(group, 1, &rank, world, &world_rank);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return world_rank;
}

const char *case_call_name(const case_t *c)
{
    static char name[40];
    snprintf(name, sizeof(name), "%s%s%s", FORM_NONBLOCKING == c->form ? "i" : "",
             bine_collective_name(c->collective), FORM_PERSISTENT == c->form ? "_init" : "");
    return name;
}

const char *case_algorithm_name(const case_t *c)
{
    if (BINE_AUTO == c->algorithm || BINE_FALLBACK == c->algorithm) {
        return BINE_AUTO == c->algorithm ? "auto" : "fallback";
    }
    return bine_algorithm_by_number(c->collective, c->algorithm)->name;
}

const char *case_describe(const case_t *c)
{
    static const char *const spreads[SPREAD_COUNT] = {"", " uneven", " single", " skewed"};
    static const char *const placements[PLACEMENT_COUNT] = {"", " spaced", " reversed",
                                                            " shuffled"};
    static const char *const graphs[GRAPH_COUNT] = {"", ", torus", ", mesh", ", graph",
                                                    ", distributed graph"};
    static char text[400];

    int rank = rank_in(c->comm);
    snprintf(text, sizeof(text),
             "%s %s, rank %d of %d, root %d, %d x %s%s%s (send %s, receive %s), op %s, "
             "segment %zu, radix %d, seed %u%s%s%s%s%s",
             case_call_name(c), case_algorithm_name(c), rank, size_of(c->comm), c->root, c->count,
             type_name(c->type), spreads[c->spread], placements[c->placement],
             type_name(case_send_type(c, rank)), type_name(case_recv_type(c, rank)),
             bine_collective_reduces(c->collective) ? operations[c->op].name : "none",
             c->segment_bytes, c->radix, c->seed, graphs[c->graph], c->in_place ? ", in place" : "",
             c->bottom ? ", MPI_BOTTOM" : "", c->strict ? ", strict" : "",
             c->has_pending_traffic ? ", traffic pending" : "");
    return text;
}
