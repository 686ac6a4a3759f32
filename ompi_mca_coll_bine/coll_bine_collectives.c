/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The entry points of all collectives, which Open MPI calls through a communicator's table. Each
 * collective says which of its arguments matter on this rank, and ENTRY_POINTS makes the functions
 * of its three forms from that. engine/calls/call.h shows where they lead.
 */

#include "coll_bine_module.h"
#include "engine/calls/call.h"
#include "engine/calls/repeat.h"
#include "open_mpi/workarounds/observed_requests.h"
#include "open_mpi/request.h"
#include "open_mpi/workarounds/workarounds.h"

#define MODULE ((mca_coll_bine_module_t *) base)

#define DESCRIBE(name, like)                                                                       \
    const bine_arguments_t arguments = arguments_of_##name(like##_VALUES);                         \
    bine_description_t description;                                                                \
    bine_arguments_describe(&arguments, &description)

/*
 * A call that repeats an earlier one takes the fast path of engine/calls/repeat.h. The full path
 * and the hand-over are functions of their own, so that the fast path needs no large stack frame.
 */
#define BLOCKING(name, like, function)                                                             \
    static BINE_NOINLINE int hand_over_##name(like##_PARAMETERS, mca_coll_base_module_t *base)     \
    {                                                                                              \
        MCA_COLL_BINE_CALL_UNDERNEATH(comm, name, MODULE->fallback.name, like##_VALUES);           \
    }                                                                                              \
                                                                                                   \
    static BINE_NOINLINE __attribute__((flatten)) int full_path_##name(                            \
        like##_PARAMETERS, mca_coll_base_module_t *base)                                           \
    {                                                                                              \
        DESCRIBE(name, like);                                                                      \
        int error = bine_call_blocking(&MODULE->comm, &arguments, &description);                   \
        return BINE_HANDED_OVER != error ? error : hand_over_##name(like##_VALUES, base);          \
    }                                                                                              \
                                                                                                   \
    static __attribute__((flatten)) int function(like##_PARAMETERS, mca_coll_base_module_t *base)  \
    {                                                                                              \
        bine_repeat_t *repeat;                                                                     \
        {                                                                                          \
            const bine_arguments_t arguments = arguments_of_##name(like##_VALUES);                 \
            repeat = bine_repeat_find(&MODULE->comm, &arguments);                                  \
        }                                                                                          \
        if (BINE_UNLIKELY(NULL == repeat)) {                                                       \
            return full_path_##name(like##_VALUES, base);                                          \
        }                                                                                          \
        if (bine_repeat_is_handed_over(repeat)) {                                                  \
            bine_repeat_unlock(repeat);                                                            \
            return hand_over_##name(like##_VALUES, base);                                          \
        }                                                                                          \
        return bine_repeat_run(repeat);                                                            \
    }

#define NONBLOCKING(name, like, function_name)                                                     \
    static int function_name(like##_PARAMETERS, ompi_request_t **request,                          \
                             mca_coll_base_module_t *base)                                         \
    {                                                                                              \
        DESCRIBE(name, like);                                                                      \
        int error = mca_coll_bine_request(&MODULE->comm, &arguments, &description,                 \
                                          BINE_NONBLOCKING, request);                              \
        return BINE_HANDED_OVER != error                                                           \
                   ? error                                                                         \
                   : MODULE->fallback.i##name.function(like##_VALUES, request,                     \
                                                       MODULE->fallback.i##name.module);           \
    }

#define PERSISTENT(name, like, function_name)                                                      \
    static int function_name(like##_PARAMETERS, struct ompi_info_t *info,                          \
                             ompi_request_t **request, mca_coll_base_module_t *base)               \
    {                                                                                              \
        DESCRIBE(name, like);                                                                      \
        int error = mca_coll_bine_request(&MODULE->comm, &arguments, &description,                 \
                                          BINE_PERSISTENT, request);                               \
        return BINE_HANDED_OVER != error                                                           \
                   ? error                                                                         \
                   : MODULE->fallback.name##_init.function(like##_VALUES, info, request,           \
                                                           MODULE->fallback.name##_init.module);   \
    }

#define OBSERVE(name, like, its_form, request, call)                                               \
    DESCRIBE(name, like);                                                                          \
    description.form = its_form;                                                                   \
    bine_observation_t observation;                                                                \
    int error = begin_observing(&observation, MODULE, &arguments, &description);                   \
    return end_observing(&observation, OMPI_SUCCESS == error ? (call) : error, request)

/* What OBSERVE does around a call. */
static inline int begin_observing(bine_observation_t *observation, mca_coll_bine_module_t *module,
                                  const bine_arguments_t *arguments,
                                  bine_description_t *description)
{
    observation->observed = &module->observed;
    observation->arguments = arguments;
    observation->description = description;
    return bine_observe_begin(observation);
}

static int end_observing(bine_observation_t *observation, int error, ompi_request_t **request)
{
    bine_observe_end(observation, OMPI_SUCCESS == error);
    if (NULL != request && OMPI_SUCCESS == error && observation->timer.is_outermost) {
        mca_coll_bine_observe_request(observation, *request);
    }
    return error;
}

/* The watchdog alone needs no arguments of a blocking call, which makes it nearly free. */
#define WATCHED(name, like, blocking)                                                              \
    static int watched_##name(like##_PARAMETERS, mca_coll_base_module_t *base)                     \
    {                                                                                              \
        /* The module underneath may build one collective from others. */                          \
        if (BINE_UNLIKELY(0 != BINE_RELAXED(MODULE->observed.inside))) {                           \
            return blocking(like##_VALUES, base);                                                  \
        }                                                                                          \
        bine_collective_t collective = arguments_of_##name(like##_VALUES).collective;              \
        bine_observed_enter(&MODULE->observed, bine_function(collective, BINE_BLOCKING),           \
                            !bine_collective_in(collective, BINE_SKIPPABLE));                      \
        int error = blocking(like##_VALUES, base);                                                 \
        bine_observed_leave(&MODULE->observed);                                                    \
        return error;                                                                              \
    }

/*
 * `like` names the collective whose parameters this one has. While diagnosis is on, the watched or
 * observed functions are installed instead of the others, so that it costs nothing otherwise.
 */
#define ENTRY_POINTS(name, like, blocking, nonblocking, persistent)                                \
    BLOCKING(name, like, blocking)                                                                 \
    NONBLOCKING(name, like, nonblocking)                                                           \
    PERSISTENT(name, like, persistent)                                                             \
    WATCHED(name, like, blocking)                                                                  \
                                                                                                   \
    static int observed_##name(like##_PARAMETERS, mca_coll_base_module_t *base)                    \
    {                                                                                              \
        OBSERVE(name, like, BINE_BLOCKING, NULL, blocking(like##_VALUES, base));                   \
    }                                                                                              \
                                                                                                   \
    static int observed_i##name(like##_PARAMETERS, ompi_request_t **request,                       \
                                mca_coll_base_module_t *base)                                      \
    {                                                                                              \
        OBSERVE(name, like, BINE_NONBLOCKING, request, nonblocking(like##_VALUES, request, base)); \
    }                                                                                              \
                                                                                                   \
    static int observed_##name##_init(like##_PARAMETERS, struct ompi_info_t *info,                 \
                                      ompi_request_t **request, mca_coll_base_module_t *base)      \
    {                                                                                              \
        OBSERVE(name, like, BINE_PERSISTENT, request,                                              \
                persistent(like##_VALUES, info, request, base));                                   \
    }

/* A buffer of `block_count` blocks. A count of 0 means that this rank ignores the buffer. */
static inline bine_operand_t blocks(const void *address, bine_count_t count, ompi_datatype_t *type,
                                    int block_count)
{
    return (bine_operand_t){.address = (void *) address,
                            .type = type,
                            .count = (size_t) count,
                            .blocks = MPI_IN_PLACE == address ? 0 : block_count,
                            .counts = BINE_NO_ARRAY,
                            .displacements = BINE_NO_ARRAY,
                            .types = NULL,
                            .wide_displacements = BINE_NO_ARRAY};
}

static inline bine_operand_t uneven_blocks(const void *address, bine_counts_t counts,
                                           bine_displacements_t displacements,
                                           ompi_datatype_t *type, int block_count)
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
                                          ompi_datatype_t *const *types, int block_count)
{
    bine_operand_t operand = uneven_blocks(address, counts, displacements, MPI_BYTE, block_count);
    operand.types = types;
    operand.wide_displacements = wide_displacements;
    return operand;
}

/* Shorthands for the arguments_of_*() functions, in terms of their parameters. */
#define ALL ompi_comm_size(comm)
#define AT_ROOT(count) (ompi_comm_rank(comm) == root ? (count) : 0)
#define TARGETS bine_host_degree(comm, true)
#define SOURCES bine_host_degree(comm, false)
#define SENDS_IN_PLACE (MPI_IN_PLACE == sbuf)

#define ALLGATHER_PARAMETERS                                                                       \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_count_t rcount, ompi_datatype_t *rtype, ompi_communicator_t *comm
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
ENTRY_POINTS(allgather, ALLGATHER, mca_coll_bine_allgather, mca_coll_bine_iallgather,
             mca_coll_bine_allgather_init)

#define ALLGATHERV_PARAMETERS                                                                      \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_counts_t rcounts, bine_displacements_t rdispls, ompi_datatype_t *rtype,               \
        ompi_communicator_t *comm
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
ENTRY_POINTS(allgatherv, ALLGATHERV, mca_coll_bine_allgatherv, mca_coll_bine_iallgatherv,
             mca_coll_bine_allgatherv_init)

#define ALLREDUCE_PARAMETERS                                                                       \
    const void *sbuf, void *rbuf, bine_count_t count, ompi_datatype_t *type, ompi_op_t *op,        \
        ompi_communicator_t *comm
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
ENTRY_POINTS(allreduce, ALLREDUCE, mca_coll_bine_allreduce, mca_coll_bine_iallreduce,
             mca_coll_bine_allreduce_init)

/* MPI_Alltoall, MPI_Ialltoall and MPI_Alltoall_init */
static inline bine_arguments_t arguments_of_alltoall(ALLGATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_ALLTOALL,
                              .in_place = SENDS_IN_PLACE,
                              .send = blocks(sbuf, scount, stype, ALL),
                              .receive = blocks(rbuf, rcount, rtype, ALL),
                              .comm = comm};
}
ENTRY_POINTS(alltoall, ALLGATHER, mca_coll_bine_alltoall, mca_coll_bine_ialltoall,
             mca_coll_bine_alltoall_init)

#define ALLTOALLV_PARAMETERS                                                                       \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls, ompi_datatype_t *stype, \
        void *rbuf, bine_counts_t rcounts, bine_displacements_t rdispls, ompi_datatype_t *rtype,   \
        ompi_communicator_t *comm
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
ENTRY_POINTS(alltoallv, ALLTOALLV, mca_coll_bine_alltoallv, mca_coll_bine_ialltoallv,
             mca_coll_bine_alltoallv_init)

#define ALLTOALLW_PARAMETERS                                                                       \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls,                         \
        ompi_datatype_t *const *stypes, void *rbuf, bine_counts_t rcounts,                         \
        bine_displacements_t rdispls, ompi_datatype_t *const *rtypes, ompi_communicator_t *comm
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
ENTRY_POINTS(alltoallw, ALLTOALLW, mca_coll_bine_alltoallw, mca_coll_bine_ialltoallw,
             mca_coll_bine_alltoallw_init)

#define BARRIER_PARAMETERS ompi_communicator_t *comm
#define BARRIER_VALUES comm

/* MPI_Barrier, MPI_Ibarrier and MPI_Barrier_init */
static inline bine_arguments_t arguments_of_barrier(BARRIER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_BARRIER, .comm = comm};
}
ENTRY_POINTS(barrier, BARRIER, mca_coll_bine_barrier, mca_coll_bine_ibarrier,
             mca_coll_bine_barrier_init)

#define BCAST_PARAMETERS                                                                           \
    void *buffer, bine_count_t count, ompi_datatype_t *type, int root, ompi_communicator_t *comm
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
ENTRY_POINTS(bcast, BCAST, mca_coll_bine_bcast, mca_coll_bine_ibcast, mca_coll_bine_bcast_init)

/* MPI_Exscan, MPI_Iexscan and MPI_Exscan_init */
static inline bine_arguments_t arguments_of_exscan(ALLREDUCE_PARAMETERS)
{
    return (bine_arguments_t){
        .collective = BINE_EXSCAN,
        .in_place = SENDS_IN_PLACE,
        .send = blocks(sbuf, count, type, 1),
        .receive = blocks(rbuf, count, type, SENDS_IN_PLACE || 0 != ompi_comm_rank(comm)),
        .op = op,
        .comm = comm};
}
ENTRY_POINTS(exscan, ALLREDUCE, mca_coll_bine_exscan, mca_coll_bine_iexscan,
             mca_coll_bine_exscan_init)

#define GATHER_PARAMETERS                                                                          \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_count_t rcount, ompi_datatype_t *rtype, int root, ompi_communicator_t *comm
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
ENTRY_POINTS(gather, GATHER, mca_coll_bine_gather, mca_coll_bine_igather, mca_coll_bine_gather_init)

#define GATHERV_PARAMETERS                                                                         \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_counts_t rcounts, bine_displacements_t rdispls, ompi_datatype_t *rtype, int root,     \
        ompi_communicator_t *comm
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
ENTRY_POINTS(gatherv, GATHERV, mca_coll_bine_gatherv, mca_coll_bine_igatherv,
             mca_coll_bine_gatherv_init)

/* MPI_Neighbor_allgather, MPI_Ineighbor_allgather and MPI_Neighbor_allgather_init */
static inline bine_arguments_t arguments_of_neighbor_allgather(ALLGATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLGATHER,
                              .send = blocks(sbuf, scount, stype, 0 != TARGETS),
                              .receive = blocks(rbuf, rcount, rtype, SOURCES),
                              .comm = comm};
}
ENTRY_POINTS(neighbor_allgather, ALLGATHER, mca_coll_bine_neighbor_allgather,
             mca_coll_bine_ineighbor_allgather, mca_coll_bine_neighbor_allgather_init)

/* MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv and MPI_Neighbor_allgatherv_init */
static inline bine_arguments_t arguments_of_neighbor_allgatherv(ALLGATHERV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLGATHERV,
                              .send = blocks(sbuf, scount, stype, 0 != TARGETS),
                              .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, SOURCES),
                              .comm = comm};
}
ENTRY_POINTS(neighbor_allgatherv, ALLGATHERV, mca_coll_bine_neighbor_allgatherv,
             mca_coll_bine_ineighbor_allgatherv, mca_coll_bine_neighbor_allgatherv_init)

/* MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall and MPI_Neighbor_alltoall_init */
static inline bine_arguments_t arguments_of_neighbor_alltoall(ALLGATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLTOALL,
                              .send = blocks(sbuf, scount, stype, TARGETS),
                              .receive = blocks(rbuf, rcount, rtype, SOURCES),
                              .comm = comm};
}
ENTRY_POINTS(neighbor_alltoall, ALLGATHER, mca_coll_bine_neighbor_alltoall,
             mca_coll_bine_ineighbor_alltoall, mca_coll_bine_neighbor_alltoall_init)

/* MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv and MPI_Neighbor_alltoallv_init */
static inline bine_arguments_t arguments_of_neighbor_alltoallv(ALLTOALLV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_NEIGHBOR_ALLTOALLV,
                              .send = uneven_blocks(sbuf, scounts, sdispls, stype, TARGETS),
                              .receive = uneven_blocks(rbuf, rcounts, rdispls, rtype, SOURCES),
                              .comm = comm};
}
ENTRY_POINTS(neighbor_alltoallv, ALLTOALLV, mca_coll_bine_neighbor_alltoallv,
             mca_coll_bine_ineighbor_alltoallv, mca_coll_bine_neighbor_alltoallv_init)

#define NEIGHBOR_ALLTOALLW_PARAMETERS                                                              \
    const void *sbuf, bine_counts_t scounts, bine_wide_displacements_t sdispls,                    \
        ompi_datatype_t *const *stypes, void *rbuf, bine_counts_t rcounts,                         \
        bine_wide_displacements_t rdispls, ompi_datatype_t *const *rtypes,                         \
        ompi_communicator_t *comm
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
ENTRY_POINTS(neighbor_alltoallw, NEIGHBOR_ALLTOALLW, mca_coll_bine_neighbor_alltoallw,
             mca_coll_bine_ineighbor_alltoallw, mca_coll_bine_neighbor_alltoallw_init)

#define REDUCE_PARAMETERS                                                                          \
    const void *sbuf, void *rbuf, bine_count_t count, ompi_datatype_t *type, ompi_op_t *op,        \
        int root, ompi_communicator_t *comm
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
ENTRY_POINTS(reduce, REDUCE, mca_coll_bine_reduce, mca_coll_bine_ireduce, mca_coll_bine_reduce_init)

#define REDUCE_SCATTER_PARAMETERS                                                                  \
    const void *sbuf, void *rbuf, bine_counts_t rcounts, ompi_datatype_t *type, ompi_op_t *op,     \
        ompi_communicator_t *comm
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
                       : blocks(rbuf, (bine_count_t) bine_count_at(rcounts, ompi_comm_rank(comm)),
                                type, 1),
        .op = op,
        .comm = comm};
}
ENTRY_POINTS(reduce_scatter, REDUCE_SCATTER, mca_coll_bine_reduce_scatter,
             mca_coll_bine_ireduce_scatter, mca_coll_bine_reduce_scatter_init)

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
ENTRY_POINTS(reduce_scatter_block, ALLREDUCE, mca_coll_bine_reduce_scatter_block,
             mca_coll_bine_ireduce_scatter_block, mca_coll_bine_reduce_scatter_block_init)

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
ENTRY_POINTS(scan, ALLREDUCE, mca_coll_bine_scan, mca_coll_bine_iscan, mca_coll_bine_scan_init)

/* MPI_Scatter, MPI_Iscatter and MPI_Scatter_init */
static inline bine_arguments_t arguments_of_scatter(GATHER_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_SCATTER,
                              .root = root,
                              .in_place = MPI_IN_PLACE == rbuf,
                              .send = blocks(sbuf, scount, stype, AT_ROOT(ALL)),
                              .receive = blocks(rbuf, rcount, rtype, 1),
                              .comm = comm};
}
ENTRY_POINTS(scatter, GATHER, mca_coll_bine_scatter, mca_coll_bine_iscatter,
             mca_coll_bine_scatter_init)

#define SCATTERV_PARAMETERS                                                                        \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls, ompi_datatype_t *stype, \
        void *rbuf, bine_count_t rcount, ompi_datatype_t *rtype, int root,                         \
        ompi_communicator_t *comm
#define SCATTERV_VALUES sbuf, scounts, sdispls, stype, rbuf, rcount, rtype, root, comm

/* MPI_Scatterv, MPI_Iscatterv and MPI_Scatterv_init */
static inline bine_arguments_t arguments_of_scatterv(SCATTERV_PARAMETERS)
{
    return (bine_arguments_t){.collective = BINE_SCATTERV,
                              .root = root,
                              .in_place = MPI_IN_PLACE == rbuf,
                              .send = uneven_blocks(sbuf, scounts, sdispls, stype, AT_ROOT(ALL)),
                              .receive = blocks(rbuf, rcount, rtype, 1),
                              .comm = comm};
}
ENTRY_POINTS(scatterv, SCATTERV, mca_coll_bine_scatterv, mca_coll_bine_iscatterv,
             mca_coll_bine_scatterv_init)

#define INSTALL(name, observer)                                                                    \
    BINE_INSTALL(comm, &module->super, name,                                                       \
                 NULL == comm->c_coll->coll_##name ? NULL                                          \
                 : is_observed                     ? (observer)                                    \
                                                   : mca_coll_bine_##name);
#define INSTALL_ENTRIES(constant, name, traits)                                                    \
    INSTALL(name, needs_arguments ? observed_##name : watched_##name)                              \
    INSTALL(i##name, observed_i##name)                                                             \
    INSTALL(name##_init, observed_##name##_init)

void mca_coll_bine_install(mca_coll_bine_module_t *module, ompi_communicator_t *comm)
{
    bool is_observed = NULL != module->observed.comm;
    bool needs_arguments = bine_is_profiling() || bine_settings.check;
    BINE_COLLECTIVES(INSTALL_ENTRIES)
}
