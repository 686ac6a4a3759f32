/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A communicator's calls meet its tuner; see core/select/tuner.h. */

#ifndef BINE_ENGINE_CALLS_TUNING_H
#define BINE_ENGINE_CALLS_TUNING_H

#include "engine/calls/communicator.h"

/* Collective. Goes before the call with which the communicator's calls_to_agreement runs out. */
int bine_tuning_agree(bine_comm_t *comm);

/*
 * For a communicator that has a tuner, and a call with its `usual` decision. Sets a blocking call's
 * series if it has one. True if it has given the description another candidate than the default.
 */
bool bine_tuning_consult(bine_comm_t *comm, const bine_arguments_t *arguments,
                         bine_description_t *description, const bine_decision_t *usual,
                         bine_series_t **series);

#endif
