/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The entry points of all collectives: MPI_Allreduce, MPI_Iallreduce and MPI_Allreduce_init, each
 * also with large counts, and so on. They lead to mpich/call.h, or straight to the library.
 */

#include "common/arguments.h"
#include "engine/calls/repeat.h"
#include "mpich/call.h"

/* The arguments before the communicator. */
/* clang-format off */
#define ALLGATHER_LIST(X) X(BUFFER, sbuf) X(COUNT, scount) X(TYPE, stype) X(BUFFER, rbuf)          \
    X(COUNT, rcount) X(TYPE, rtype)
#define ALLGATHERV_LIST(X) X(BUFFER, sbuf) X(COUNT, scount) X(TYPE, stype) X(BUFFER, rbuf)         \
    X(ARRAY, rcounts) X(ARRAY, rdispls) X(TYPE, rtype)
#define ALLREDUCE_LIST(X) X(BUFFER, sbuf) X(BUFFER, rbuf) X(COUNT, count) X(TYPE, type) X(OP, op)
#define ALLTOALLV_LIST(X) X(BUFFER, sbuf) X(ARRAY, scounts) X(ARRAY, sdispls) X(TYPE, stype)       \
    X(BUFFER, rbuf) X(ARRAY, rcounts) X(ARRAY, rdispls) X(TYPE, rtype)
#define ALLTOALLW_LIST(X) X(BUFFER, sbuf) X(ARRAY, scounts) X(ARRAY, sdispls) X(TYPES, stypes)     \
    X(BUFFER, rbuf) X(ARRAY, rcounts) X(ARRAY, rdispls) X(TYPES, rtypes)
#define BARRIER_LIST(X)
#define BCAST_LIST(X) X(BUFFER, buffer) X(COUNT, count) X(TYPE, type) X(RANK, root)
#define GATHER_LIST(X) X(BUFFER, sbuf) X(COUNT, scount) X(TYPE, stype) X(BUFFER, rbuf)             \
    X(COUNT, rcount) X(TYPE, rtype) X(RANK, root)
#define GATHERV_LIST(X) X(BUFFER, sbuf) X(COUNT, scount) X(TYPE, stype) X(BUFFER, rbuf)            \
    X(ARRAY, rcounts) X(ARRAY, rdispls) X(TYPE, rtype) X(RANK, root)
#define NEIGHBOR_ALLTOALLW_LIST(X) X(BUFFER, sbuf) X(ARRAY, scounts) X(AINTS, sdispls)             \
    X(TYPES, stypes) X(BUFFER, rbuf) X(ARRAY, rcounts) X(AINTS, rdispls) X(TYPES, rtypes)
#define REDUCE_LIST(X) X(BUFFER, sbuf) X(BUFFER, rbuf) X(COUNT, count) X(TYPE, type) X(OP, op)     \
    X(RANK, root)
#define REDUCE_SCATTER_LIST(X) X(BUFFER, sbuf) X(BUFFER, rbuf) X(ARRAY, rcounts) X(TYPE, type)     \
    X(OP, op)
#define SCATTERV_LIST(X) X(BUFFER, sbuf) X(ARRAY, scounts) X(ARRAY, sdispls) X(TYPE, stype)        \
    X(BUFFER, rbuf) X(COUNT, rcount) X(TYPE, rtype) X(RANK, root)
/* clang-format on */

/* What each kind of argument becomes for common/arguments.h. `large` is BINE_LARGE or 0. */
#define AS_BUFFER(word) bine_pointer(word)
#define AS_COUNT(word) (large ? (word) : (int) (word))
#define AS_RANK(word) (int) (word)
#define AS_TYPE(word) bine_mpich_quick_type(word)
#define AS_OP(word) bine_mpich_quick_op(word)
#define AS_ARRAY(word) (0 == (word) ? BINE_NO_ARRAY : (word) + large)
#define AS_AINTS(word) (0 == (word) ? BINE_NO_ARRAY : (word) + BINE_LARGE)
#define AS_TYPES(word) bine_pointer(word)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists */

#define DECLARE(kind, name) bine_word_t name,
#define PASS(kind, name) name,
#define CONVERT(kind, name) AS_##kind(name),

#define PARAMETERS(list, ...) (list(DECLARE) bine_word_t comm __VA_ARGS__)
#define VALUES(list, ...) (list(PASS) comm __VA_ARGS__)
#define APPLY(function, ...) function(__VA_ARGS__)
#define ARGUMENTS(name, list) APPLY(arguments_of_##name, list(CONVERT) & own->host)

#define FULL_PATH(symbol, name, list, form, request, values)                                       \
    if (NULL == own) {                                                                             \
        return BINE_ORIGINAL(symbol) values;                                                       \
    }                                                                                              \
    bine_mpich_call_t call;                                                                        \
    call.arguments = ARGUMENTS(name, list);                                                        \
    int error = bine_mpich_begin(&call, own, form, request);                                       \
    return bine_mpich_end(&call, BINE_HANDED_OVER == error ? BINE_ORIGINAL(symbol) values : error, \
                          request)

/* The full path is a function of its own, so that a repeated call needs no large stack frame. */
#define BLOCKING(stand_in, symbol, name, list, is_large)                                           \
    static int full_path_##symbol PARAMETERS(list, , bine_mpich_comm_t *own);                      \
                                                                                                   \
    stand_in(symbol, PARAMETERS(list, ), VALUES(list, ))                                           \
    {                                                                                              \
        __attribute__((unused)) const int large = is_large;                                        \
        bine_mpich_comm_t *own = bine_mpich_find(comm);                                            \
        bine_repeat_t *repeat = NULL;                                                              \
        if (NULL != own) {                                                                         \
            const bine_arguments_t arguments = ARGUMENTS(name, list);                              \
            repeat = find_repeat(own, &arguments);                                                 \
        }                                                                                          \
        if (BINE_UNLIKELY(NULL == repeat)) {                                                       \
            return full_path_##symbol VALUES(list, , own);                                         \
        }                                                                                          \
        if (bine_repeat_is_handed_over(repeat)) {                                                  \
            bine_repeat_unlock(repeat);                                                            \
            return BINE_ORIGINAL(symbol) VALUES(list, );                                           \
        }                                                                                          \
        bine_mpich_enter();                                                                        \
        int error = bine_repeat_run(repeat);                                                       \
        bine_mpich_leave();                                                                        \
        return BINE_LIKELY(MPI_SUCCESS == error) ? error : bine_mpich_raise(&own->host, error);    \
    }                                                                                              \
                                                                                                   \
    static BINE_NOINLINE int full_path_##symbol PARAMETERS(list, , bine_mpich_comm_t *own)         \
    {                                                                                              \
        __attribute__((unused)) const int large = is_large;                                        \
        FULL_PATH(symbol, name, list, BINE_BLOCKING, NULL, VALUES(list, ));                        \
    }

#define REQUEST(stand_in, symbol, name, list, is_large, form, parameters, values)                  \
    stand_in(symbol, parameters, values)                                                           \
    {                                                                                              \
        __attribute__((unused)) const int large = is_large;                                        \
        bine_mpich_comm_t *own = bine_mpich_find(comm);                                            \
        FULL_PATH(symbol, name, list, form, request, values);                                      \
    }

#define FORMS(stand_in, blocking, nonblocking, persistent, name, list, is_large)                   \
    BLOCKING(stand_in, blocking, name, list, is_large)                                             \
    REQUEST(stand_in, nonblocking, name, list, is_large, BINE_NONBLOCKING,                         \
            PARAMETERS(list, , MPI_Request *request), VALUES(list, , request))                     \
    REQUEST(stand_in, persistent, name, list, is_large, BINE_PERSISTENT,                           \
            PARAMETERS(list, , bine_word_t info, MPI_Request *request),                            \
            VALUES(list, , info, request))

#define ENTRY_POINTS(Name, name, list)                                                             \
    FORMS(BINE_STAND_IN, Name, I##name, Name##_init, name, list, 0)                                \
    FORMS(BINE_STAND_IN, Name##_c, I##name##_c, Name##_init_c, name, list, BINE_LARGE)

/* NOLINTEND(bugprone-macro-parentheses) */

/* Diagnosis must see every call, and the arrays of a w collective have only handles so far. */
static inline BINE_ALWAYS_INLINE bine_repeat_t *find_repeat(bine_mpich_comm_t *own,
                                                            const bine_arguments_t *arguments)
{
    return NULL != own->observed.comm || NULL != arguments->send.types
                   || NULL != arguments->receive.types
               ? NULL
               : bine_repeat_find(&own->comm, arguments);
}

ENTRY_POINTS(Allgather, allgather, ALLGATHER_LIST)
ENTRY_POINTS(Allgatherv, allgatherv, ALLGATHERV_LIST)
ENTRY_POINTS(Allreduce, allreduce, ALLREDUCE_LIST)
ENTRY_POINTS(Alltoall, alltoall, ALLGATHER_LIST)
ENTRY_POINTS(Alltoallv, alltoallv, ALLTOALLV_LIST)
ENTRY_POINTS(Alltoallw, alltoallw, ALLTOALLW_LIST)
FORMS(BINE_STAND_IN_TWICE, Barrier, Ibarrier, Barrier_init, barrier, BARRIER_LIST, 0)
ENTRY_POINTS(Bcast, bcast, BCAST_LIST)
ENTRY_POINTS(Exscan, exscan, ALLREDUCE_LIST)
ENTRY_POINTS(Gather, gather, GATHER_LIST)
ENTRY_POINTS(Gatherv, gatherv, GATHERV_LIST)
ENTRY_POINTS(Neighbor_allgather, neighbor_allgather, ALLGATHER_LIST)
ENTRY_POINTS(Neighbor_allgatherv, neighbor_allgatherv, ALLGATHERV_LIST)
ENTRY_POINTS(Neighbor_alltoall, neighbor_alltoall, ALLGATHER_LIST)
ENTRY_POINTS(Neighbor_alltoallv, neighbor_alltoallv, ALLTOALLV_LIST)
ENTRY_POINTS(Neighbor_alltoallw, neighbor_alltoallw, NEIGHBOR_ALLTOALLW_LIST)
ENTRY_POINTS(Reduce, reduce, REDUCE_LIST)
ENTRY_POINTS(Reduce_scatter, reduce_scatter, REDUCE_SCATTER_LIST)
ENTRY_POINTS(Reduce_scatter_block, reduce_scatter_block, ALLREDUCE_LIST)
ENTRY_POINTS(Scan, scan, ALLREDUCE_LIST)
ENTRY_POINTS(Scatter, scatter, GATHER_LIST)
ENTRY_POINTS(Scatterv, scatterv, SCATTERV_LIST)
