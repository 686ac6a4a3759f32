/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The entry points of all collectives, which Open MPI calls through a communicator's table.
 * ENTRY_POINTS makes the functions of a collective's three forms from its arguments_of_*() in
 * common/arguments.h. engine/calls/call.h shows where they lead.
 */

#include "coll_bine_module.h"
#include "common/arguments.h"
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

ENTRY_POINTS(allgather, ALLGATHER, mca_coll_bine_allgather, mca_coll_bine_iallgather,
             mca_coll_bine_allgather_init)
ENTRY_POINTS(allgatherv, ALLGATHERV, mca_coll_bine_allgatherv, mca_coll_bine_iallgatherv,
             mca_coll_bine_allgatherv_init)
ENTRY_POINTS(allreduce, ALLREDUCE, mca_coll_bine_allreduce, mca_coll_bine_iallreduce,
             mca_coll_bine_allreduce_init)
ENTRY_POINTS(alltoall, ALLGATHER, mca_coll_bine_alltoall, mca_coll_bine_ialltoall,
             mca_coll_bine_alltoall_init)
ENTRY_POINTS(alltoallv, ALLTOALLV, mca_coll_bine_alltoallv, mca_coll_bine_ialltoallv,
             mca_coll_bine_alltoallv_init)
ENTRY_POINTS(alltoallw, ALLTOALLW, mca_coll_bine_alltoallw, mca_coll_bine_ialltoallw,
             mca_coll_bine_alltoallw_init)
ENTRY_POINTS(barrier, BARRIER, mca_coll_bine_barrier, mca_coll_bine_ibarrier,
             mca_coll_bine_barrier_init)
ENTRY_POINTS(bcast, BCAST, mca_coll_bine_bcast, mca_coll_bine_ibcast, mca_coll_bine_bcast_init)
ENTRY_POINTS(exscan, ALLREDUCE, mca_coll_bine_exscan, mca_coll_bine_iexscan,
             mca_coll_bine_exscan_init)
ENTRY_POINTS(gather, GATHER, mca_coll_bine_gather, mca_coll_bine_igather, mca_coll_bine_gather_init)
ENTRY_POINTS(gatherv, GATHERV, mca_coll_bine_gatherv, mca_coll_bine_igatherv,
             mca_coll_bine_gatherv_init)
ENTRY_POINTS(neighbor_allgather, ALLGATHER, mca_coll_bine_neighbor_allgather,
             mca_coll_bine_ineighbor_allgather, mca_coll_bine_neighbor_allgather_init)
ENTRY_POINTS(neighbor_allgatherv, ALLGATHERV, mca_coll_bine_neighbor_allgatherv,
             mca_coll_bine_ineighbor_allgatherv, mca_coll_bine_neighbor_allgatherv_init)
ENTRY_POINTS(neighbor_alltoall, ALLGATHER, mca_coll_bine_neighbor_alltoall,
             mca_coll_bine_ineighbor_alltoall, mca_coll_bine_neighbor_alltoall_init)
ENTRY_POINTS(neighbor_alltoallv, ALLTOALLV, mca_coll_bine_neighbor_alltoallv,
             mca_coll_bine_ineighbor_alltoallv, mca_coll_bine_neighbor_alltoallv_init)
ENTRY_POINTS(neighbor_alltoallw, NEIGHBOR_ALLTOALLW, mca_coll_bine_neighbor_alltoallw,
             mca_coll_bine_ineighbor_alltoallw, mca_coll_bine_neighbor_alltoallw_init)
ENTRY_POINTS(reduce, REDUCE, mca_coll_bine_reduce, mca_coll_bine_ireduce, mca_coll_bine_reduce_init)
ENTRY_POINTS(reduce_scatter, REDUCE_SCATTER, mca_coll_bine_reduce_scatter,
             mca_coll_bine_ireduce_scatter, mca_coll_bine_reduce_scatter_init)
ENTRY_POINTS(reduce_scatter_block, ALLREDUCE, mca_coll_bine_reduce_scatter_block,
             mca_coll_bine_ireduce_scatter_block, mca_coll_bine_reduce_scatter_block_init)
ENTRY_POINTS(scan, ALLREDUCE, mca_coll_bine_scan, mca_coll_bine_iscan, mca_coll_bine_scan_init)
ENTRY_POINTS(scatter, GATHER, mca_coll_bine_scatter, mca_coll_bine_iscatter,
             mca_coll_bine_scatter_init)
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
