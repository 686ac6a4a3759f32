/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The module's entry points. A collective gives its parameters, and says which of its arguments are
 * significant on this rank. Its row in plan/collective.h then makes all three forms.
 */

#include "coll_bine_dispatch.h"

#include "coll_bine_profile.h"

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

#define NOTHING blocks(NULL, 0, NULL, 0)
#define ALL ompi_comm_size(comm)
#define AT_ROOT(count) (ompi_comm_rank(comm) == root ? (count) : 0)
#define TARGETS bine_degree(comm, true)
#define SOURCES bine_degree(comm, false)
#define SENDS_IN_PLACE (MPI_IN_PLACE == sbuf)

/* The root, whether it is in place, what is sent, what is received, and the op. */
#define ARGUMENTS_allgather                                                                        \
    0, SENDS_IN_PLACE, blocks(sbuf, scount, stype, 1), blocks(rbuf, rcount, rtype, ALL), NULL
#define PARAMETERS_allgather                                                                       \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_count_t rcount, ompi_datatype_t *rtype, ompi_communicator_t *comm
#define VALUES_allgather sbuf, scount, stype, rbuf, rcount, rtype, comm

#define ARGUMENTS_allgatherv                                                                       \
    0, SENDS_IN_PLACE, blocks(sbuf, scount, stype, 1),                                             \
        uneven_blocks(rbuf, rcounts, rdispls, rtype, ALL), NULL
#define PARAMETERS_allgatherv                                                                      \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_counts_t rcounts, bine_displacements_t rdispls, ompi_datatype_t *rtype,               \
        ompi_communicator_t *comm
#define VALUES_allgatherv sbuf, scount, stype, rbuf, rcounts, rdispls, rtype, comm

#define ARGUMENTS_allreduce                                                                        \
    0, SENDS_IN_PLACE, blocks(sbuf, count, type, 1), blocks(rbuf, count, type, 1), op
#define PARAMETERS_allreduce                                                                       \
    const void *sbuf, void *rbuf, bine_count_t count, ompi_datatype_t *type, ompi_op_t *op,        \
        ompi_communicator_t *comm
#define VALUES_allreduce sbuf, rbuf, count, type, op, comm

#define ARGUMENTS_alltoall                                                                         \
    0, SENDS_IN_PLACE, blocks(sbuf, scount, stype, ALL), blocks(rbuf, rcount, rtype, ALL), NULL
#define PARAMETERS_alltoall PARAMETERS_allgather
#define VALUES_alltoall VALUES_allgather

#define ARGUMENTS_alltoallv                                                                        \
    0, SENDS_IN_PLACE, uneven_blocks(sbuf, scounts, sdispls, stype, ALL),                          \
        uneven_blocks(rbuf, rcounts, rdispls, rtype, ALL), NULL
#define PARAMETERS_alltoallv                                                                       \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls, ompi_datatype_t *stype, \
        void *rbuf, bine_counts_t rcounts, bine_displacements_t rdispls, ompi_datatype_t *rtype,   \
        ompi_communicator_t *comm
#define VALUES_alltoallv sbuf, scounts, sdispls, stype, rbuf, rcounts, rdispls, rtype, comm

#define ARGUMENTS_alltoallw                                                                        \
    0, SENDS_IN_PLACE, typed_blocks(sbuf, scounts, sdispls, BINE_NO_ARRAY, stypes, ALL),           \
        typed_blocks(rbuf, rcounts, rdispls, BINE_NO_ARRAY, rtypes, ALL), NULL
#define PARAMETERS_alltoallw                                                                       \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls,                         \
        ompi_datatype_t *const *stypes, void *rbuf, bine_counts_t rcounts,                         \
        bine_displacements_t rdispls, ompi_datatype_t *const *rtypes, ompi_communicator_t *comm
#define VALUES_alltoallw sbuf, scounts, sdispls, stypes, rbuf, rcounts, rdispls, rtypes, comm

#define ARGUMENTS_barrier 0, false, NOTHING, NOTHING, NULL
#define PARAMETERS_barrier ompi_communicator_t *comm
#define VALUES_barrier comm

#define ARGUMENTS_bcast root, AT_ROOT(true), NOTHING, blocks(buffer, count, type, 1), NULL
#define PARAMETERS_bcast                                                                           \
    void *buffer, bine_count_t count, ompi_datatype_t *type, int root, ompi_communicator_t *comm
#define VALUES_bcast buffer, count, type, root, comm

#define ARGUMENTS_exscan                                                                           \
    0, SENDS_IN_PLACE, blocks(sbuf, count, type, 1),                                               \
        blocks(rbuf, count, type, SENDS_IN_PLACE || 0 != ompi_comm_rank(comm)), op
#define PARAMETERS_exscan PARAMETERS_allreduce
#define VALUES_exscan VALUES_allreduce

#define ARGUMENTS_gather                                                                           \
    root, SENDS_IN_PLACE, blocks(sbuf, scount, stype, 1),                                          \
        blocks(rbuf, rcount, rtype, AT_ROOT(ALL)), NULL
#define PARAMETERS_gather                                                                          \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_count_t rcount, ompi_datatype_t *rtype, int root, ompi_communicator_t *comm
#define VALUES_gather sbuf, scount, stype, rbuf, rcount, rtype, root, comm

#define ARGUMENTS_gatherv                                                                          \
    root, SENDS_IN_PLACE, blocks(sbuf, scount, stype, 1),                                          \
        uneven_blocks(rbuf, rcounts, rdispls, rtype, AT_ROOT(ALL)), NULL
#define PARAMETERS_gatherv                                                                         \
    const void *sbuf, bine_count_t scount, ompi_datatype_t *stype, void *rbuf,                     \
        bine_counts_t rcounts, bine_displacements_t rdispls, ompi_datatype_t *rtype, int root,     \
        ompi_communicator_t *comm
#define VALUES_gatherv sbuf, scount, stype, rbuf, rcounts, rdispls, rtype, root, comm

#define ARGUMENTS_neighbor_allgather                                                               \
    0, false, blocks(sbuf, scount, stype, 0 != TARGETS), blocks(rbuf, rcount, rtype, SOURCES), NULL
#define PARAMETERS_neighbor_allgather PARAMETERS_allgather
#define VALUES_neighbor_allgather VALUES_allgather

#define ARGUMENTS_neighbor_allgatherv                                                              \
    0, false, blocks(sbuf, scount, stype, 0 != TARGETS),                                           \
        uneven_blocks(rbuf, rcounts, rdispls, rtype, SOURCES), NULL
#define PARAMETERS_neighbor_allgatherv PARAMETERS_allgatherv
#define VALUES_neighbor_allgatherv VALUES_allgatherv

#define ARGUMENTS_neighbor_alltoall                                                                \
    0, false, blocks(sbuf, scount, stype, TARGETS), blocks(rbuf, rcount, rtype, SOURCES), NULL
#define PARAMETERS_neighbor_alltoall PARAMETERS_alltoall
#define VALUES_neighbor_alltoall VALUES_alltoall

#define ARGUMENTS_neighbor_alltoallv                                                               \
    0, false, uneven_blocks(sbuf, scounts, sdispls, stype, TARGETS),                               \
        uneven_blocks(rbuf, rcounts, rdispls, rtype, SOURCES), NULL
#define PARAMETERS_neighbor_alltoallv PARAMETERS_alltoallv
#define VALUES_neighbor_alltoallv VALUES_alltoallv

#define ARGUMENTS_neighbor_alltoallw                                                               \
    0, false, typed_blocks(sbuf, scounts, BINE_NO_ARRAY, sdispls, stypes, TARGETS),                \
        typed_blocks(rbuf, rcounts, BINE_NO_ARRAY, rdispls, rtypes, SOURCES), NULL
#define PARAMETERS_neighbor_alltoallw                                                              \
    const void *sbuf, bine_counts_t scounts, bine_wide_displacements_t sdispls,                    \
        ompi_datatype_t *const *stypes, void *rbuf, bine_counts_t rcounts,                         \
        bine_wide_displacements_t rdispls, ompi_datatype_t *const *rtypes,                         \
        ompi_communicator_t *comm
#define VALUES_neighbor_alltoallw VALUES_alltoallw

#define ARGUMENTS_reduce                                                                           \
    root, SENDS_IN_PLACE, blocks(sbuf, count, type, 1), blocks(rbuf, count, type, AT_ROOT(1)), op
#define PARAMETERS_reduce                                                                          \
    const void *sbuf, void *rbuf, bine_count_t count, ompi_datatype_t *type, ompi_op_t *op,        \
        int root, ompi_communicator_t *comm
#define VALUES_reduce sbuf, rbuf, count, type, op, root, comm

#define ARGUMENTS_reduce_scatter                                                                   \
    0, SENDS_IN_PLACE, uneven_blocks(sbuf, rcounts, BINE_NO_ARRAY, type, ALL),                     \
        SENDS_IN_PLACE                                                                             \
            ? uneven_blocks(rbuf, rcounts, BINE_NO_ARRAY, type, ALL)                               \
            : blocks(rbuf, (bine_count_t) bine_count_at(rcounts, ompi_comm_rank(comm)), type, 1),  \
        op
#define PARAMETERS_reduce_scatter                                                                  \
    const void *sbuf, void *rbuf, bine_counts_t rcounts, ompi_datatype_t *type, ompi_op_t *op,     \
        ompi_communicator_t *comm
#define VALUES_reduce_scatter sbuf, rbuf, rcounts, type, op, comm

#define ARGUMENTS_reduce_scatter_block                                                             \
    0, SENDS_IN_PLACE, blocks(sbuf, count, type, ALL),                                             \
        blocks(rbuf, count, type, SENDS_IN_PLACE ? ALL : 1), op
#define PARAMETERS_reduce_scatter_block PARAMETERS_allreduce
#define VALUES_reduce_scatter_block VALUES_allreduce

#define ARGUMENTS_scan ARGUMENTS_allreduce
#define PARAMETERS_scan PARAMETERS_allreduce
#define VALUES_scan VALUES_allreduce

#define ARGUMENTS_scatter                                                                          \
    root, MPI_IN_PLACE == rbuf, blocks(sbuf, scount, stype, AT_ROOT(ALL)),                         \
        blocks(rbuf, rcount, rtype, 1), NULL
#define PARAMETERS_scatter PARAMETERS_gather
#define VALUES_scatter VALUES_gather

#define ARGUMENTS_scatterv                                                                         \
    root, MPI_IN_PLACE == rbuf, uneven_blocks(sbuf, scounts, sdispls, stype, AT_ROOT(ALL)),        \
        blocks(rbuf, rcount, rtype, 1), NULL
#define PARAMETERS_scatterv                                                                        \
    const void *sbuf, bine_counts_t scounts, bine_displacements_t sdispls, ompi_datatype_t *stype, \
        void *rbuf, bine_count_t rcount, ompi_datatype_t *rtype, int root,                         \
        ompi_communicator_t *comm
#define VALUES_scatterv sbuf, scounts, sdispls, stype, rbuf, rcount, rtype, root, comm

#define DESCRIBE(constant, name)                                                                   \
    mca_coll_bine_module_t *module = (mca_coll_bine_module_t *) base;                              \
    const bine_arguments_t arguments = {BINE_##constant, ARGUMENTS_##name, comm};                  \
    bine_binding_t binding;                                                                        \
    bine_arguments_describe(&arguments, &binding)

/*
 * While the module underneath has a call, the communicator's table shows that module. 4.1's han, if
 * it cannot serve, replaces itself there and calls the table, which would otherwise be bine again.
 */
#define SWAP_WITH_TABLE(name)                                                                      \
    do {                                                                                           \
        __typeof__(module->fallback.name) other = module->fallback.name;                           \
        module->fallback.name.function = comm->c_coll->coll_##name;                                \
        module->fallback.name.module = comm->c_coll->coll_##name##_module;                         \
        comm->c_coll->coll_##name = other.function;                                                \
        comm->c_coll->coll_##name##_module = other.module;                                         \
    } while (0)

/* Each serves the call, or hands its original arguments to the module underneath. */
#define DEFINE_ENTRIES(constant, name, traits)                                                     \
    static __opal_attribute_noinline__ int hand_over_##name(PARAMETERS_##name,                     \
                                                            mca_coll_base_module_t *base)          \
    {                                                                                              \
        mca_coll_bine_module_t *module = (mca_coll_bine_module_t *) base;                          \
        SWAP_WITH_TABLE(name);                                                                     \
        int error = comm->c_coll->coll_##name(VALUES_##name, comm->c_coll->coll_##name##_module);  \
        SWAP_WITH_TABLE(name);                                                                     \
        return error;                                                                              \
    }                                                                                              \
                                                                                                   \
    __attribute__((noinline, flatten)) static int new_##name(PARAMETERS_##name,                    \
                                                             mca_coll_base_module_t *base)         \
    {                                                                                              \
        DESCRIBE(constant, name);                                                                  \
        int error = mca_coll_bine_call(&arguments, &binding, module);                              \
        return OPAL_ERR_TAKE_NEXT_OPTION != error ? error : hand_over_##name(VALUES_##name, base); \
    }                                                                                              \
                                                                                                   \
    __attribute__((flatten)) static int name(PARAMETERS_##name, mca_coll_base_module_t *base)      \
    {                                                                                              \
        bine_repeat_t *repeat;                                                                     \
        {                                                                                          \
            const bine_arguments_t arguments = {BINE_##constant, ARGUMENTS_##name, comm};          \
            repeat = mca_coll_bine_find_repeat(&arguments, (mca_coll_bine_module_t *) base);       \
        }                                                                                          \
        if (OPAL_UNLIKELY(NULL == repeat)) {                                                       \
            return new_##name(VALUES_##name, base);                                                \
        }                                                                                          \
        if (bine_repeat_is_handed_over(repeat)) {                                                  \
            bine_repeat_unlock(repeat);                                                            \
            return hand_over_##name(VALUES_##name, base);                                          \
        }                                                                                          \
        return bine_repeat_run(repeat);                                                            \
    }                                                                                              \
                                                                                                   \
    static int i##name(PARAMETERS_##name, ompi_request_t **request, mca_coll_base_module_t *base)  \
    {                                                                                              \
        DESCRIBE(constant, name);                                                                  \
        int error =                                                                                \
            mca_coll_bine_request(&arguments, &binding, BINE_NONBLOCKING, module, request);        \
        return OPAL_ERR_TAKE_NEXT_OPTION != error                                                  \
                   ? error                                                                         \
                   : module->fallback.i##name.function(VALUES_##name, request,                     \
                                                       module->fallback.i##name.module);           \
    }                                                                                              \
                                                                                                   \
    static int name##_init(PARAMETERS_##name, struct ompi_info_t *info, ompi_request_t **request,  \
                           mca_coll_base_module_t *base)                                           \
    {                                                                                              \
        DESCRIBE(constant, name);                                                                  \
        int error = mca_coll_bine_request(&arguments, &binding, BINE_PERSISTENT, module, request); \
        return OPAL_ERR_TAKE_NEXT_OPTION != error                                                  \
                   ? error                                                                         \
                   : module->fallback.name##_init.function(VALUES_##name, info, request,           \
                                                           module->fallback.name##_init.module);   \
    }

BINE_COLLECTIVES(DEFINE_ENTRIES)

#define TIME(constant, name, form, request, call)                                                  \
    bine_timer_t timer = bine_timer_start();                                                       \
    int error = call;                                                                              \
    bine_timer_stop(&timer);                                                                       \
    if (OMPI_SUCCESS == error) {                                                                   \
        DESCRIBE(constant, name);                                                                  \
        mca_coll_bine_profile_record(&timer, &arguments, &binding, form, module, request);         \
    }                                                                                              \
    return error

/* Installed instead while the profile is on, so that it costs nothing otherwise. */
#define DEFINE_TIMED_ENTRIES(constant, name, traits)                                               \
    static int timed_##name(PARAMETERS_##name, mca_coll_base_module_t *base)                       \
    {                                                                                              \
        TIME(constant, name, BINE_BLOCKING, NULL, name(VALUES_##name, base));                      \
    }                                                                                              \
                                                                                                   \
    static int timed_i##name(PARAMETERS_##name, ompi_request_t **request,                          \
                             mca_coll_base_module_t *base)                                         \
    {                                                                                              \
        TIME(constant, name, BINE_NONBLOCKING, request, i##name(VALUES_##name, request, base));    \
    }                                                                                              \
                                                                                                   \
    static int timed_##name##_init(PARAMETERS_##name, struct ompi_info_t *info,                    \
                                   ompi_request_t **request, mca_coll_base_module_t *base)         \
    {                                                                                              \
        TIME(constant, name, BINE_PERSISTENT, request,                                             \
             name##_init(VALUES_##name, info, request, base));                                     \
    }

BINE_COLLECTIVES(DEFINE_TIMED_ENTRIES)

#define INSTALL(name)                                                                              \
    BINE_INSTALL(comm, &module->super, name,                                                       \
                 NULL == comm->c_coll->coll_##name ? NULL                                          \
                 : is_timed                        ? timed_##name                                  \
                                                   : (name));
#define INSTALL_ENTRIES(constant, name, traits) MCA_COLL_BINE_FORMS(INSTALL, name)

void mca_coll_bine_install(mca_coll_bine_module_t *module, ompi_communicator_t *comm)
{
    bool is_timed = mca_coll_bine_profile_enable(module, comm);
    BINE_COLLECTIVES(INSTALL_ENTRIES)
}
