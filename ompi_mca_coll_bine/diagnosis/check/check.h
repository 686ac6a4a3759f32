/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The check, by which the ranks compare their arguments before each collective.
 *
 * A communicator's checks run one after the other, in the order of its calls. A blocking call waits
 * for its own. Any other call only queues its check, and the progress loop runs it. If the sum of
 * the digests shows a mismatch, that check never ends: rank 0 gathers an account from each rank,
 * prints the message, and stops the job.
 */

#ifndef BINE_DIAGNOSIS_CHECK_CHECK_H
#define BINE_DIAGNOSIS_CHECK_CHECK_H

#include "diagnosis/observed.h"
#include "engine/buffers/description.h"

/* `caller` is NULL for a blocking call. An error is one of the exchange, such as a dead rank. */
int bine_check_call(bine_observed_t *observed, uint64_t call, const bine_arguments_t *arguments,
                    const bine_description_t *description, const bine_caller_t *caller);

/* Waits until a call, and all earlier ones, have passed their checks. */
void bine_check_wait(bine_observed_t *observed, uint64_t call);

/* Whether any call of the communicator has not passed its check yet. */
bool bine_check_is_busy(const bine_observed_t *observed);

/*
 * Both wait for all checks, while no other thread of the program is in MPI. The first also checks
 * that all ranks are in MPI_Finalize, and have no pending request.
 */
void bine_check_finalize(bine_observed_t *world);
void bine_check_finish(void);

void bine_check_close(bine_observed_t *observed);

#endif
