/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * For each collective, a function that says which of its arguments matter on this rank, and puts
 * them into the one structure that the engine takes. Only the hosts' entry points include this.
 */

#ifndef BINE_COMMON_ARGUMENTS_H
#define BINE_COMMON_ARGUMENTS_H

#include "common/host.h"
#include "engine/buffers/description.h"

/* A buffer of `block_count` blocks. A count of 0 means that this rank ignores the buffer. */
static inline bine_operand_t blocks(const void *address, bine_count_t count, bine_host_type_t *type,
                                    int block_count)
{
    return (bine_operand_t){.address = (void *) address,
                            .type = type,
                            .count = (size_t) count,
                            .blocks = BINE_HOST_IN_PLACE == address ? 0 : block_count,
                            .counts = BINE_NO_ARRAY,
                            .displacements = BINE_NO_ARRAY,
                            .types = NULL,
                            .wide_displacements = BINE_NO_ARRAY};
}

static inline bine_operand_t uneven_blocks(const void *address, bine_counts_t counts,
                                           bine_displacements_t displacements,
                                           bine_host_type_t *type, int block_count)
{
    bine_operand_t operand = blocks(address, 0, type, block_count);
    operand.counts = counts;
    operand.displacements = displacements;
    return operand;
}

/* One of the two kinds of displacements is BINE_NO_ARRAY. */
static inline bine_operand_t typed_blocks(const void *address, bine_counts_t counts,
                                          bine_displacements_t displacements,
                                          bine_wide_displacements_t wide_displacements,
                                          bine_host_type_t *const *types, int block_count)
{
    bine_operand_t operand =
        uneven_blocks(address, counts, displacements, BINE_HOST_BYTE, block_count);
    operand.types = types;
    operand.wide_displacements = wide_displacements;
    return operand;
}

/* Shorthands for the arguments_of_*() functions, in terms of their parameters. */
#define ALL bine_host_size(comm)
#define AT_ROOT(count) (bine_host_rank(comm) == root ? (count) : 0)
#define TARGETS bine_host_degree(comm, true)
#define SOURCES bine_host_degree(comm, false)
#define SENDS_IN_PLACE (BINE_HOST_IN_PLACE == sbuf)

#define ALLGATHER_PARAMETERS                                                                       \
    const void *sbuf, bine_count_t scount, bine_host_type_t *stype, void *rbuf,                    \
        bine_count_t rcount, bine_host_type_t *rtype, bine_host_comm_t *comm
#define ALLGATHER_VALUES sbuf, scount, stype, rbuf, rcount, rtype, comm

/* MPI_Allgather, MPI_Iallgather and MPI_Allgather_init */
static inline bine_arguments_t arguments_of_allgather(ALLGATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_ALLGATHER,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, scount, stype, 1),
                              .receive = blocks(rbuf, rcount, rtype, ALL),
                              .comm = comm};
}

#define ALLGATHERV_PARAMETERS                                                                      \
    const void *sbuf, bine_count_t scount, bine_host_type_t *stype, void *rbuf,                    \
        bine_counts_t rcounts, bine_displacements_t rdispls, bine_host_type_t *rtype,              \
        bine_host_comm_t *comm
#define ALLGATHERV_VALUES sbuf, scount, stype, rbuf, rcounts, rdispls, rtype, comm

/* MPI_Allgatherv, MPI_Iallgatherv and MPI_Allgatherv_init */
static inline bine_arguments_t arguments_of_allgatherv(ALLGATHERV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_ALLGATHERV,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, scount, stype, 1),
                              .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, ALL),
                              .comm = comm};
}

#define ALLREDUCE_PARAMETERS                                                                       \
    const void *sbuf, void *rbuf, bine_count_t count, bine_host_type_t *type, bine_host_op_t *op,  \
        bine_host_comm_t *comm
#define ALLREDUCE_VALUES sbuf, rbuf, count, type, op, comm

/* MPI_Allreduce, MPI_Iallreduce and MPI_Allreduce_init */
static inline bine_arguments_t arguments_of_allreduce(ALLREDUCE_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_ALLREDUCE,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, count, type, 1),
                              .receive = blocks(rbuf, count, type, 1),
                              .op = op,
                              .comm = comm};
}

/* MPI_Alltoall, MPI_Ialltoall and MPI_Alltoall_init */
static inline bine_arguments_t arguments_of_alltoall(ALLGATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_ALLTOALL,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, scount, stype, ALL),
                              .receive = blocks(rbuf, rcount, rtype, ALL),
                              .comm = comm};
}

#define ALLTOALLV_PARAMETERS                                                                       \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls,                         \
        bine_host_type_t *stype, void *rbuf, bine_counts_t rcounts, bine_displacements_t rdispls,  \
        bine_host_type_t *rtype, bine_host_comm_t *comm
#define ALLTOALLV_VALUES sbuf, scounts, sdispls, stype, rbuf, rcounts, rdispls, rtype, comm

/* MPI_Alltoallv, MPI_Ialltoallv and MPI_Alltoallv_init */
static inline bine_arguments_t arguments_of_alltoallv(ALLTOALLV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_ALLTOALLV,
                              .in_place = SENDS_IN_PLACE,
                              .send = uneven_blocks(sbuf, scounts, sdispls, stype, ALL),
                              .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, ALL),
                              .comm = comm};
}

#define ALLTOALLW_PARAMETERS                                                                       \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls,                         \
        bine_host_type_t *const *stypes, void *rbuf, bine_counts_t rcounts,                        \
        bine_displacements_t rdispls, bine_host_type_t *const *rtypes, bine_host_comm_t *comm
#define ALLTOALLW_VALUES sbuf, scounts, sdispls, stypes, rbuf, rcounts, rdispls, rtypes, comm

/* MPI_Alltoallw, MPI_Ialltoallw and MPI_Alltoallw_init */
static inline bine_arguments_t arguments_of_alltoallw(ALLTOALLW_PARAMETERS)
{
    return (bine_arguments_t){
        .collective = BINE_ALLTOALLW,
        .in_place = SENDS_IN_PLACE,
        .send = typed_blocks(sbuf, scounts, sdispls, BINE_NO_ARRAY, stypes, ALL),
        .receive = typed_blocks(rbuf, rcounts, rdispls, BINE_NO_ARRAY, rtypes, ALL),
        .comm = comm};
}

#define BARRIER_PARAMETERS bine_host_comm_t *comm
#define BARRIER_VALUES comm

/* MPI_Barrier, MPI_Ibarrier and MPI_Barrier_init */
static inline bine_arguments_t arguments_of_barrier(BARRIER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_BARRIER, .comm = comm};
}

#define BCAST_PARAMETERS                                                                           \
    void *buffer, bine_count_t count, bine_host_type_t *type, int root, bine_host_comm_t *comm
#define BCAST_VALUES buffer, count, type, root, comm

/* MPI_Bcast, MPI_Ibcast and MPI_Bcast_init */
static inline bine_arguments_t arguments_of_bcast(BCAST_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_BCAST,
                              .root = root,
                              .in_place = AT_ROOT(true),
                              .receive = blocks(buffer, count, type, 1),
                              .comm = comm};
}

/* MPI_Exscan, MPI_Iexscan and MPI_Exscan_init */
static inline bine_arguments_t arguments_of_exscan(ALLREDUCE_PARAMETERS)
{
    return (bine_arguments_t){
        .collective = BINE_EXSCAN,
        .in_place = SENDS_IN_PLACE,
        .send = blocks(sbuf, count, type, 1),
        .receive = blocks(rbuf, count, type, SENDS_IN_PLACE || 0 != bine_host_rank(comm)),
        .op = op,
        .comm = comm};
}

#define GATHER_PARAMETERS                                                                          \
    const void *sbuf, bine_count_t scount, bine_host_type_t *stype, void *rbuf,                    \
        bine_count_t rcount, bine_host_type_t *rtype, int root, bine_host_comm_t *comm
#define GATHER_VALUES sbuf, scount, stype, rbuf, rcount, rtype, root, comm

/* MPI_Gather, MPI_Igather and MPI_Gather_init */
static inline bine_arguments_t arguments_of_gather(GATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_GATHER,
                              .root = root,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, scount, stype, 1),
                              .receive = blocks(rbuf, rcount, rtype, AT_ROOT(ALL)),
                              .comm = comm};
}

#define GATHERV_PARAMETERS                                                                         \
    const void *sbuf, bine_count_t scount, bine_host_type_t *stype, void *rbuf,                    \
        bine_counts_t rcounts, bine_displacements_t rdispls, bine_host_type_t *rtype, int root,    \
        bine_host_comm_t *comm
#define GATHERV_VALUES sbuf, scount, stype, rbuf, rcounts, rdispls, rtype, root, comm

/* MPI_Gatherv, MPI_Igatherv and MPI_Gatherv_init */
static inline bine_arguments_t arguments_of_gatherv(GATHERV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_GATHERV,
                              .root = root,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, scount, stype, 1),
                              .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, AT_ROOT(ALL)),
                              .comm = comm};
}

/* MPI_Neighbor_allgather, MPI_Ineighbor_allgather and MPI_Neighbor_allgather_init */
static inline bine_arguments_t arguments_of_neighbor_allgather(ALLGATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLGATHER,
                              .send = blocks(sbuf, scount, stype, 0 != TARGETS),
                              .receive = blocks(rbuf, rcount, rtype, SOURCES),
                              .comm = comm};
}

/* MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv and MPI_Neighbor_allgatherv_init */
static inline bine_arguments_t arguments_of_neighbor_allgatherv(ALLGATHERV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLGATHERV,
                              .send = blocks(sbuf, scount, stype, 0 != TARGETS),
                              .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, SOURCES),
                              .comm = comm};
}

/* MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall and MPI_Neighbor_alltoall_init */
static inline bine_arguments_t arguments_of_neighbor_alltoall(ALLGATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLTOALL,
                              .send = blocks(sbuf, scount, stype, TARGETS),
                              .receive = blocks(rbuf, rcount, rtype, SOURCES),
                              .comm = comm};
}

/* MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv and MPI_Neighbor_alltoallv_init */
static inline bine_arguments_t arguments_of_neighbor_alltoallv(ALLTOALLV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLTOALLV,
                              .send = uneven_blocks(sbuf, scounts, sdispls, stype, TARGETS),
                              .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, SOURCES),
                              .comm = comm};
}

#define NEIGHBOR_ALLTOALLW_PARAMETERS                                                              \
    const void *sbuf, bine_counts_t scounts, bine_wide_displacements_t sdispls,                    \
        bine_host_type_t *const *stypes, void *rbuf, bine_counts_t rcounts,                        \
        bine_wide_displacements_t rdispls, bine_host_type_t *const *rtypes, bine_host_comm_t *comm
#define NEIGHBOR_ALLTOALLW_VALUES                                                                  \
    sbuf, scounts, sdispls, stypes, rbuf, rcounts, rdispls, rtypes, comm

/* MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw and MPI_Neighbor_alltoallw_init */
static inline bine_arguments_t arguments_of_neighbor_alltoallw(NEIGHBOR_ALLTOALLW_PARAMETERS)
{
    return (bine_arguments_t){
        .collective = BINE_NEIGHBOR_ALLTOALLW,
        .send = typed_blocks(sbuf, scounts, BINE_NO_ARRAY, sdispls, stypes, TARGETS),
        .receive = typed_blocks(rbuf, rcounts, BINE_NO_ARRAY, rdispls, rtypes, SOURCES),
        .comm = comm};
}

#define REDUCE_PARAMETERS                                                                          \
    const void *sbuf, void *rbuf, bine_count_t count, bine_host_type_t *type, bine_host_op_t *op,  \
        int root, bine_host_comm_t *comm
#define REDUCE_VALUES sbuf, rbuf, count, type, op, root, comm

/* MPI_Reduce, MPI_Ireduce and MPI_Reduce_init */
static inline bine_arguments_t arguments_of_reduce(REDUCE_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_REDUCE,
                              .root = root,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, count, type, 1),
                              .receive = blocks(rbuf, count, type, AT_ROOT(1)),
                              .op = op,
                              .comm = comm};
}

#define REDUCE_SCATTER_PARAMETERS                                                                  \
    const void *sbuf, void *rbuf, bine_counts_t rcounts, bine_host_type_t *type,                   \
        bine_host_op_t *op, bine_host_comm_t *comm
#define REDUCE_SCATTER_VALUES sbuf, rbuf, rcounts, type, op, comm

/* MPI_Reduce_scatter, MPI_Ireduce_scatter and MPI_Reduce_scatter_init */
static inline bine_arguments_t arguments_of_reduce_scatter(REDUCE_SCATTER_PARAMETERS)
{
    return (bine_arguments_t){
        .collective = BINE_REDUCE_SCATTER,
        .in_place = SENDS_IN_PLACE,
        .send = uneven_blocks(sbuf, rcounts, BINE_NO_ARRAY, type, ALL),
        .receive = SENDS_IN_PLACE
                       ? uneven_blocks(rbuf, rcounts, BINE_NO_ARRAY, type, ALL)
                       : blocks(rbuf, (bine_count_t) bine_count_at(rcounts, bine_host_rank(comm)),
                                type, 1),
        .op = op,
        .comm = comm};
}

/* MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block and MPI_Reduce_scatter_block_init */
static inline bine_arguments_t arguments_of_reduce_scatter_block(ALLREDUCE_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_REDUCE_SCATTER_BLOCK,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, count, type, ALL),
                              .receive = blocks(rbuf, count, type, SENDS_IN_PLACE ? ALL : 1),
                              .op = op,
                              .comm = comm};
}

/* MPI_Scan, MPI_Iscan and MPI_Scan_init */
static inline bine_arguments_t arguments_of_scan(ALLREDUCE_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_SCAN,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, count, type, 1),
                              .receive = blocks(rbuf, count, type, 1),
                              .op = op,
                              .comm = comm};
}

/* MPI_Scatter, MPI_Iscatter and MPI_Scatter_init */
static inline bine_arguments_t arguments_of_scatter(GATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_SCATTER,
                              .root = root,
                              .in_place = BINE_HOST_IN_PLACE == rbuf,
                              .send = blocks(sbuf, scount, stype, AT_ROOT(ALL)),
                              .receive = blocks(rbuf, rcount, rtype, 1),
                              .comm = comm};
}

#define SCATTERV_PARAMETERS                                                                        \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls,                         \
        bine_host_type_t *stype, void *rbuf, bine_count_t rcount, bine_host_type_t *rtype,         \
        int root, bine_host_comm_t *comm
#define SCATTERV_VALUES sbuf, scounts, sdispls, stype, rbuf, rcount, rtype, root, comm

/* MPI_Scatterv, MPI_Iscatterv and MPI_Scatterv_init */
static inline bine_arguments_t arguments_of_scatterv(SCATTERV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_SCATTERV,
                              .root = root,
                              .in_place = BINE_HOST_IN_PLACE == rbuf,
                              .send = uneven_blocks(sbuf, scounts, sdispls, stype, AT_ROOT(ALL)),
                              .receive = blocks(rbuf, rcount, rtype, 1),
                              .comm = comm};
}

#endif
