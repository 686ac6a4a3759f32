/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Connects a communicator's calls to its tuner; see core/select/tuner.h. */

#ifndef BINE_ENGINE_CALLS_TUNING_H
#define BINE_ENGINE_CALLS_TUNING_H

#include "engine/calls/communicator.h"

/*
 * Starts the tuner, or merges the ranks' times. All ranks call it when `calls_to_agreement` is 0.
 */
int bine_tuning_agree(bine_comm_t *comm);

/*
 * Asks the communicator's tuner whether a call should depart from its `usual` decision. If so, it
 * sets the description's candidate and returns true. It sets `*series` for a blocking call.
 */
bool bine_tuning_consult(bine_comm_t *comm, const bine_arguments_t *arguments,
                         bine_description_t *description, const bine_decision_t *usual,
                         bine_series_t **series);

#endif
