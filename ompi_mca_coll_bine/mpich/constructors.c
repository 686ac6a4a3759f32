/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Stands in for the functions that make and free communicators, to keep bine's table in step. */

#include "mpich/communicator.h"

#include <strings.h>

#define WORDS_2 bine_word_t parent
#define WORDS_3 WORDS_2, bine_word_t a
#define WORDS_4 WORDS_3, bine_word_t b
#define WORDS_5 WORDS_4, bine_word_t c
#define WORDS_6 WORDS_5, bine_word_t d
#define WORDS_9 WORDS_6, bine_word_t e, bine_word_t f, bine_word_t g
#define WORDS_10 WORDS_9, bine_word_t h
#define VALUES_2 parent
#define VALUES_3 VALUES_2, a
#define VALUES_4 VALUES_3, b
#define VALUES_5 VALUES_4, c
#define VALUES_6 VALUES_5, d
#define VALUES_9 VALUES_6, e, f, g
#define VALUES_10 VALUES_9, h

/* Each takes `count` arguments, from the parent to the new communicator. */
#define CONSTRUCTOR(name, count, is_served)                                                        \
    BINE_STAND_IN_TWICE(name, (WORDS_##count, MPI_Comm * made), (VALUES_##count, made))            \
    {                                                                                              \
        int error = BINE_ORIGINAL(name)(VALUES_##count, made);                                     \
        if (MPI_SUCCESS == error && (is_served) && MPI_COMM_NULL != *made) {                       \
            bine_mpich_adopt(*made, bine_mpich_find(parent));                                      \
        }                                                                                          \
        return error;                                                                              \
    }

#define AS_PARENT (NULL != bine_mpich_find(parent))

/* The hint bine=false leaves a duplicate to the library. All its ranks must give it. */
static bool is_wanted(bine_word_t info)
{
    char value[8] = "";
    if (MPI_INFO_NULL != (MPI_Info) info) {
        bine_pmpi.Info_get((MPI_Info) info, "bine", sizeof(value) - 1, value, &(int){0});
    }
    return 0 != strcasecmp(value, "false");
}

CONSTRUCTOR(Cart_create, 6, AS_PARENT)
CONSTRUCTOR(Cart_sub, 3, AS_PARENT)
CONSTRUCTOR(Comm_create, 3, AS_PARENT)
CONSTRUCTOR(Comm_create_group, 4, AS_PARENT)
CONSTRUCTOR(Comm_dup, 2, AS_PARENT)
CONSTRUCTOR(Comm_dup_with_info, 3, AS_PARENT &&is_wanted(a))
CONSTRUCTOR(Comm_split, 4, AS_PARENT)
CONSTRUCTOR(Comm_split_type, 5, AS_PARENT)
CONSTRUCTOR(Dist_graph_create, 9, AS_PARENT)
CONSTRUCTOR(Dist_graph_create_adjacent, 10, AS_PARENT)
CONSTRUCTOR(Graph_create, 6, AS_PARENT)
CONSTRUCTOR(Intercomm_merge, 3, NULL != bine_mpich_find(MPI_COMM_WORLD))

/* The agreement on a context id starts now, and is finished at the duplicate's first use. */
static bine_mpich_comm_t *begin_duplicate(bine_word_t parent_handle)
{
    bine_mpich_comm_t *parent = bine_mpich_find(parent_handle);
    if (NULL == parent) {
        return NULL;
    }
    bine_mpich_comm_settle(parent);
    bine_mpich_comm_t *own = bine_mpich_comm_create(parent->host.handle);
    /* The factor keeps the duplicates of successive parents apart. */
    bine_context_id_start(&own->offer,
                          37 * (unsigned) parent->host.context_id + parent->duplicates++,
                          parent->host.handle);
    own->is_pending = true;
    own->host.was_made_fatal = parent->host.was_made_fatal;
    return own;
}

static int end_duplicate(bine_mpich_comm_t *own, int error, const MPI_Comm *made)
{
    /* After an error, the offer's allreduce may still write to the structure, so that stays. */
    if (NULL != own && MPI_SUCCESS == error) {
        bine_mpich_comm_add(own, *made);
    }
    return error;
}

BINE_STAND_IN_TWICE(Comm_idup, (bine_word_t parent, MPI_Comm *made, void *request),
                    (parent, made, request))
{
    bine_mpich_comm_t *own = begin_duplicate(parent);
    return end_duplicate(own, BINE_ORIGINAL(Comm_idup)(parent, made, request), made);
}

BINE_STAND_IN_TWICE(Comm_idup_with_info,
                    (bine_word_t parent, bine_word_t info, MPI_Comm *made, void *request),
                    (parent, info, made, request))
{
    bine_mpich_comm_t *own = AS_PARENT && is_wanted(info) ? begin_duplicate(parent) : NULL;
    return end_duplicate(own, BINE_ORIGINAL(Comm_idup_with_info)(parent, info, made, request),
                         made);
}

/* Collectives in the callbacks of its attributes then go to the library, on all ranks alike. */
static void forget(const MPI_Comm *handle)
{
    bine_mpich_comm_t *own = NULL == handle || MPI_COMM_WORLD == *handle || MPI_COMM_SELF == *handle
                                 ? NULL
                                 : bine_mpich_find(*handle);
    if (NULL != own) {
        bine_mpich_comm_remove(own);
    }
}

BINE_STAND_IN_TWICE(Comm_free, (MPI_Comm * handle), (handle))
{
    forget(handle);
    return BINE_ORIGINAL(Comm_free)(handle);
}

BINE_STAND_IN_TWICE(Comm_disconnect, (MPI_Comm * handle), (handle))
{
    forget(handle);
    return BINE_ORIGINAL(Comm_disconnect)(handle);
}
