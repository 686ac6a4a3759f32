/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Whether the headers at hand describe the library that is loaded. configure runs this too. */

#ifndef BINE_OPEN_MPI_WORKAROUNDS_LAYOUT_H
#define BINE_OPEN_MPI_WORKAROUNDS_LAYOUT_H

#include "open_mpi/compat.h"

#include "ompi/mca/topo/topo.h"
#include "opal/class/opal_hash_table.h"
#include "opal/mca/base/mca_base_var_group.h"

#include <dlfcn.h>

typedef struct bine_structure_t {
    const char *name;
    const char *class_symbol;
    size_t bytes;
    bool is_basic; /* part of the MCA base, so even registering a parameter depends on it */
} bine_structure_t;

#define BINE_STRUCTURE(type, is_basic)                                                             \
    {                                                                                              \
#        type, #        type "_class", sizeof(type), is_basic                                      \
    }

/* The first structure whose size differs in the library, or NULL. `*bytes` gets that size. */
static inline const bine_structure_t *bine_find_other_layout(size_t *bytes)
{
    static const bine_structure_t structures[] = {
        BINE_STRUCTURE(opal_object_t, true),
        BINE_STRUCTURE(opal_list_t, true),
        BINE_STRUCTURE(mca_base_var_t, true),
        BINE_STRUCTURE(mca_base_var_enum_t, true),
        BINE_STRUCTURE(mca_base_var_group_t, true),
        BINE_STRUCTURE(opal_mutex_t, false),
        BINE_STRUCTURE(opal_hash_table_t, false),
        BINE_STRUCTURE(ompi_communicator_t, false),
        BINE_STRUCTURE(ompi_group_t, false),
        BINE_STRUCTURE(ompi_datatype_t, false),
        BINE_STRUCTURE(ompi_op_t, false),
        BINE_STRUCTURE(ompi_request_t, false),
        BINE_STRUCTURE(ompi_coll_base_nbc_request_t, false),
        BINE_STRUCTURE(mca_coll_base_module_t, false),
        BINE_STRUCTURE(mca_topo_base_module_t, false),
    };
    for (size_t i = 0; i < sizeof(structures) / sizeof(structures[0]); ++i) {
        /* By name, because a program that links only libmpi cannot refer to OPAL's symbols. */
        const opal_class_t *class = dlsym(RTLD_DEFAULT, structures[i].class_symbol);
        *bytes = NULL == class ? 0 : class->cls_sizeof;
        if (*bytes != structures[i].bytes) {
            return &structures[i];
        }
    }
    return NULL;
}

#endif
