/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A collective call that may never return, because another rank has given up its part. The call
 * runs on a stack of its own, which is left behind intact: the PML may still point into it.
 */

#ifndef TESTS_INJECTION_ATTEMPT_H
#define TESTS_INJECTION_ATTEMPT_H

#include "mpi/case/trial.h"

typedef enum outcome_t {
    OUTCOME_SUCCESS,
    OUTCOME_CUT_SHORT,
    OUTCOME_ERROR,
} outcome_t;

/* Collective over all ranks, which must be on one host. */
void attempts_open(MPI_Comm comm);
void attempts_close(void);

/* Every rank calls this. None is cut short unless one has returned an error. */
outcome_t attempt_call(trial_t *trial);

#endif
