/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The module's entry points. Each says which of its arguments are significant on this rank.
 * Initialisers name every field, or the compiler clears the whole struct first, which shows in the
 * time of a short call.
 */

#include "coll_bine.h"

/* Serves the call, or hands its original arguments to the module underneath. */
#define SERVE(name, ...)                                                                           \
    do {                                                                                           \
        mca_coll_bine_module_t *module = (mca_coll_bine_module_t *) base;                          \
        int error = mca_coll_bine_dispatch(&arguments, module);                                    \
        return OPAL_ERR_TAKE_NEXT_OPTION != error                                                  \
                   ? error                                                                         \
                   : module->fallback.name.function(__VA_ARGS__, module->fallback.name.module);    \
    } while (0)

static inline bine_operand_t blocks(const void *address, bine_count_t count, ompi_datatype_t *type,
                                    int block_count)
{
    return (bine_operand_t){.address = (void *) address,
                            .type = type,
                            .count = (size_t) count,
                            .blocks = MPI_IN_PLACE == address ? 0 : block_count,
                            .counts = NULL,
                            .displacements = NULL};
}

static inline bine_operand_t no_blocks(void)
{
    return blocks(NULL, 0, NULL, 0);
}

static inline bine_operand_t uneven_blocks(const void *address, const bine_count_t *counts,
                                           const bine_displacement_t *displacements,
                                           ompi_datatype_t *type, ompi_communicator_t *comm)
{
    bine_operand_t operand = blocks(address, 0, type, ompi_comm_size(comm));
    operand.counts = counts;
    operand.displacements = displacements;
    return operand;
}

static inline int at_root(int block_count, int root, ompi_communicator_t *comm)
{
    return ompi_comm_rank(comm) == root ? block_count : 0;
}

static int allgather(const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,
                     bine_count_t rcount, ompi_datatype_t *rtype, ompi_communicator_t *comm,
                     mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_ALLGATHER,
                                  .root = 0,
                                  .in_place = MPI_IN_PLACE == sbuf,
                                  .send = blocks(sbuf, scount, stype, 1),
                                  .receive = blocks(rbuf, rcount, rtype, ompi_comm_size(comm)),
                                  .op = NULL,
                                  .comm = comm};
    SERVE(allgather, sbuf, scount, stype, rbuf, rcount, rtype, comm);
}

static int allgatherv(const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,
                      const bine_count_t *rcounts, const bine_displacement_t *rdispls,
                      ompi_datatype_t *rtype, ompi_communicator_t *comm,
                      mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_ALLGATHERV,
                                  .root = 0,
                                  .in_place = MPI_IN_PLACE == sbuf,
                                  .send = blocks(sbuf, scount, stype, 1),
                                  .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, comm),
                                  .op = NULL,
                                  .comm = comm};
    SERVE(allgatherv, sbuf, scount, stype, rbuf, rcounts, rdispls, rtype, comm);
}

static int allreduce(const void *sbuf, void *rbuf, bine_count_t count, ompi_datatype_t *type,
                     ompi_op_t *op, ompi_communicator_t *comm, mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_ALLREDUCE,
                                  .root = 0,
                                  .in_place = MPI_IN_PLACE == sbuf,
                                  .send = blocks(sbuf, count, type, 1),
                                  .receive = blocks(rbuf, count, type, 1),
                                  .op = op,
                                  .comm = comm};
    SERVE(allreduce, sbuf, rbuf, count, type, op, comm);
}

static int alltoall(const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,
                    bine_count_t rcount, ompi_datatype_t *rtype, ompi_communicator_t *comm,
                    mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_ALLTOALL,
                                  .root = 0,
                                  .in_place = MPI_IN_PLACE == sbuf,
                                  .send = blocks(sbuf, scount, stype, ompi_comm_size(comm)),
                                  .receive = blocks(rbuf, rcount, rtype, ompi_comm_size(comm)),
                                  .op = NULL,
                                  .comm = comm};
    SERVE(alltoall, sbuf, scount, stype, rbuf, rcount, rtype, comm);
}

static int alltoallv(const void *sbuf, const bine_count_t *scounts,
                     const bine_displacement_t *sdispls, ompi_datatype_t *stype, void *rbuf,
                     const bine_count_t *rcounts, const bine_displacement_t *rdispls,
                     ompi_datatype_t *rtype, ompi_communicator_t *comm,
                     mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_ALLTOALLV,
                                  .root = 0,
                                  .in_place = MPI_IN_PLACE == sbuf,
                                  .send = uneven_blocks(sbuf, scounts, sdispls, stype, comm),
                                  .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, comm),
                                  .op = NULL,
                                  .comm = comm};
    SERVE(alltoallv, sbuf, scounts, sdispls, stype, rbuf, rcounts, rdispls, rtype, comm);
}

static int barrier(ompi_communicator_t *comm, mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_BARRIER,
                                  .root = 0,
                                  .in_place = false,
                                  .send = no_blocks(),
                                  .receive = no_blocks(),
                                  .op = NULL,
                                  .comm = comm};
    SERVE(barrier, comm);
}

static int bcast(void *buffer, bine_count_t count, ompi_datatype_t *type, int root,
                 ompi_communicator_t *comm, mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_BCAST,
                                  .root = root,
                                  .in_place = ompi_comm_rank(comm) == root,
                                  .send = no_blocks(),
                                  .receive = blocks(buffer, count, type, 1),
                                  .op = NULL,
                                  .comm = comm};
    SERVE(bcast, buffer, count, type, root, comm);
}

static int gather(const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,
                  bine_count_t rcount, ompi_datatype_t *rtype, int root, ompi_communicator_t *comm,
                  mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {
        .collective = BINE_GATHER,
        .root = root,
        .in_place = MPI_IN_PLACE == sbuf,
        .send = blocks(sbuf, scount, stype, 1),
        .receive = blocks(rbuf, rcount, rtype, at_root(ompi_comm_size(comm), root, comm)),
        .op = NULL,
        .comm = comm};
    SERVE(gather, sbuf, scount, stype, rbuf, rcount, rtype, root, comm);
}

static int reduce(const void *sbuf, void *rbuf, bine_count_t count, ompi_datatype_t *type,
                  ompi_op_t *op, int root, ompi_communicator_t *comm, mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {.collective = BINE_REDUCE,
                                  .root = root,
                                  .in_place = MPI_IN_PLACE == sbuf,
                                  .send = blocks(sbuf, count, type, 1),
                                  .receive = blocks(rbuf, count, type, at_root(1, root, comm)),
                                  .op = op,
                                  .comm = comm};
    SERVE(reduce, sbuf, rbuf, count, type, op, root, comm);
}

static int reduce_scatter(const void *sbuf, void *rbuf, const bine_count_t *rcounts,
                          ompi_datatype_t *type, ompi_op_t *op, ompi_communicator_t *comm,
                          mca_coll_base_module_t *base)
{
    bool in_place = MPI_IN_PLACE == sbuf;
    bine_arguments_t arguments = {
        .collective = BINE_REDUCE_SCATTER,
        .root = 0,
        .in_place = in_place,
        .send = uneven_blocks(sbuf, rcounts, NULL, type, comm),
        .receive = in_place ? uneven_blocks(rbuf, rcounts, NULL, type, comm)
                            : blocks(rbuf, rcounts[ompi_comm_rank(comm)], type, 1),
        .op = op,
        .comm = comm};
    SERVE(reduce_scatter, sbuf, rbuf, rcounts, type, op, comm);
}

static int reduce_scatter_block(const void *sbuf, void *rbuf, bine_count_t rcount,
                                ompi_datatype_t *type, ompi_op_t *op, ompi_communicator_t *comm,
                                mca_coll_base_module_t *base)
{
    bool in_place = MPI_IN_PLACE == sbuf;
    bine_arguments_t arguments = {
        .collective = BINE_REDUCE_SCATTER_BLOCK,
        .root = 0,
        .in_place = in_place,
        .send = blocks(sbuf, rcount, type, ompi_comm_size(comm)),
        .receive = blocks(rbuf, rcount, type, in_place ? ompi_comm_size(comm) : 1),
        .op = op,
        .comm = comm};
    SERVE(reduce_scatter_block, sbuf, rbuf, rcount, type, op, comm);
}

static int scatter(const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,
                   bine_count_t rcount, ompi_datatype_t *rtype, int root, ompi_communicator_t *comm,
                   mca_coll_base_module_t *base)
{
    bine_arguments_t arguments = {
        .collective = BINE_SCATTER,
        .root = root,
        .in_place = MPI_IN_PLACE == rbuf,
        .send = blocks(sbuf, scount, stype, at_root(ompi_comm_size(comm), root, comm)),
        .receive = blocks(rbuf, rcount, rtype, 1),
        .op = NULL,
        .comm = comm};
    SERVE(scatter, sbuf, scount, stype, rbuf, rcount, rtype, root, comm);
}

#define SET_ENTRY(name) module->coll_##name = name;

void mca_coll_bine_set_entries(mca_coll_base_module_t *module)
{
    MCA_COLL_BINE_FOREACH(SET_ENTRY)
}
