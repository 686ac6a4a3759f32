/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* bine's description of a datatype, which is made once, and lives as long as the type. */

#ifndef BINE_MPICH_DATATYPE_H
#define BINE_MPICH_DATATYPE_H

#include "engine/host.h"

/* False on a failure. */
bool bine_mpich_types_open(void);
void bine_mpich_types_close(void);

/* The description of a predefined type that has been used before, or NULL. */
static inline bine_host_type_t *bine_mpich_known_type(MPI_Datatype handle)
{
    bine_host_type_t *type = &bine_mpich_types[BINE_TYPE_SLOT(handle)];
    return handle == atomic_load_explicit(&type->handle, memory_order_acquire) ? type : NULL;
}

/* The description of any type. NULL if out of memory, or if it has a constructor of a later MPI. */
bine_host_type_t *bine_mpich_type(MPI_Datatype handle);

/*
 * A type with the same layout that is made of MPI_BYTE, for messages; or MPI_DATATYPE_NULL. The
 * other end may send bytes, and MPICH can fail a receive whose fragments end inside a number.
 */
MPI_Datatype bine_mpich_as_bytes(bine_host_type_t *type);

#endif
