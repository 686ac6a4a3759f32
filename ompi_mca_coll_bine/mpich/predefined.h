/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the standard says of the predefined types and ops. */

#ifndef BINE_MPICH_PREDEFINED_H
#define BINE_MPICH_PREDEFINED_H

#include "engine/host.h"

typedef struct bine_predefined_t {
    MPI_Datatype handle;
    bine_type_kind_t kind;
    MPI_Datatype parts[2]; /* of a pair */
} bine_predefined_t;

/* NULL for a type that is derived, or is an extension of the library's. */
const bine_predefined_t *bine_mpich_predefined(MPI_Datatype handle);

bine_number_t bine_mpich_number(bine_type_kind_t kind, size_t bytes);

/* NULL for an op of the program's. */
static inline bine_host_op_t *bine_mpich_known_op(MPI_Op handle)
{
    bine_host_op_t *op = &bine_mpich_ops[BINE_OP_SLOT(handle)];
    return handle == op->handle && NULL != op->name ? op : NULL;
}

#endif
