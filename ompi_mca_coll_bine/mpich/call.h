/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The way of a call that is not a plain repeat. Between these two functions, the entry point passes
 * the call on to the library if the first has returned BINE_HANDED_OVER.
 */

#ifndef BINE_MPICH_CALL_H
#define BINE_MPICH_CALL_H

#include "diagnosis/observe.h"
#include "mpich/bell_thread.h"
#include "mpich/communicator.h"
#include "mpich/datatype.h"
#include "mpich/errors.h"
#include "mpich/predefined.h"

typedef struct bine_mpich_call_t {
    bine_arguments_t arguments;
    bine_description_t description;
    bine_observation_t observation;
    bool is_observed;
    bine_host_op_t own_op; /* if the op is the program's */
} bine_mpich_call_t;

/* The caller sets only `arguments`. `request` is NULL for a blocking call. */
int bine_mpich_begin(bine_mpich_call_t *call, bine_mpich_comm_t *own, bine_form_t form,
                     MPI_Request *request);
int bine_mpich_end(bine_mpich_call_t *call, int error, const MPI_Request *request);

/*
 * An entry point must not look at a handle that its rank ignores, which may be anything. So it puts
 * an unknown one into an odd pointer, and bine_mpich_begin() looks up those that matter.
 */
static inline void *bine_mpich_unknown(bine_word_t handle)
{
    return bine_pointer(2 * (bine_word_t) (int) handle + 1);
}

static inline bine_host_type_t *bine_mpich_quick_type(bine_word_t handle)
{
    bine_host_type_t *type = bine_mpich_known_type((MPI_Datatype) handle);
    return NULL != type ? type : bine_mpich_unknown(handle);
}

static inline bine_host_op_t *bine_mpich_quick_op(bine_word_t handle)
{
    bine_host_op_t *op = bine_mpich_known_op((MPI_Op) handle);
    return NULL != op ? op : bine_mpich_unknown(handle);
}

#endif
