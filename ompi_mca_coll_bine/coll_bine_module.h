/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The coll module. Each communicator that bine serves has one. */

#ifndef MCA_COLL_BINE_MODULE_H
#define MCA_COLL_BINE_MODULE_H

#include "coll_bine.h"
#include "diagnosis/observed.h"
#include "open_mpi/discovery/topology.h"

/* Applies a macro to the names of a collective's three functions. */
#define MCA_COLL_BINE_FORMS(apply, name) apply(name) apply(i##name) apply(name##_init)

#define MCA_COLL_BINE_FALLBACK(name)                                                               \
    struct {                                                                                       \
        __typeof__(((mca_coll_base_module_t *) NULL)->coll_##name) function;                       \
        mca_coll_base_module_t *module;                                                            \
    } name; /* NOLINT(bugprone-macro-parentheses): a declaration */
#define MCA_COLL_BINE_FALLBACKS(constant, name, traits)                                            \
    MCA_COLL_BINE_FORMS(MCA_COLL_BINE_FALLBACK, name)

typedef struct mca_coll_bine_module_t {
    mca_coll_base_module_t super;
    bine_comm_t comm;
    bool is_stand_in; /* there was not enough memory for the module, so its calls fail */
    bine_observed_t observed;
    mca_coll_bine_topology_t topology;
    /* What served each function before bine was enabled. The modules are retained. */
    struct {
        BINE_COLLECTIVES(MCA_COLL_BINE_FALLBACKS)
    } fallback;
} mca_coll_bine_module_t;

mca_coll_base_module_t *mca_coll_bine_comm_query(ompi_communicator_t *comm, int *priority);

/* Installs bine's entry points, for the functions that some module underneath offers. */
void mca_coll_bine_install(mca_coll_bine_module_t *module, ompi_communicator_t *comm);

#endif
