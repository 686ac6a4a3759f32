/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A communicator's calls meet its tuner; see select/tuner.h. */

#ifndef MCA_COLL_BINE_TUNING_H
#define MCA_COLL_BINE_TUNING_H

#include "coll_bine_module.h"

/* Collective. Goes before the call with which the module's calls_to_agreement runs out. */
int mca_coll_bine_agree(ompi_communicator_t *comm, mca_coll_bine_module_t *module);

/*
 * For a module that has a tuner, and a call with its `usual` decision. Sets a blocking call's
 * series if it has one. True if it has given the binding another candidate than the default.
 */
bool mca_coll_bine_consult_tuner(const bine_arguments_t *arguments, bine_binding_t *binding,
                                 const bine_decision_t *usual, mca_coll_bine_module_t *module,
                                 bine_series_t **series);

#endif
