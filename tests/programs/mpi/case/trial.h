/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One rank's part in a case: its buffers, the MPI call, and the check against the model. */

#ifndef TESTS_CASE_TRIAL_H
#define TESTS_CASE_TRIAL_H

#include "mpi/case/buffer.h"

typedef struct trial_t {
    const case_t *c;
    MPI_Comm comm; /* the case's, or one with its ranks and a topology */
    int rank;
    content_t input;
    content_t output;
    buffer_t send;
    buffer_t recv;
    bool send_in_place; /* MPI_IN_PLACE stands for that buffer */
    bool recv_in_place;
    const char *problem; /* what was found wrong before the call was over */
} trial_t;

/* The trial must stay put, and the case alive, until trial_free(). */
void trial_prepare(trial_t *trial, const case_t *c);
void trial_free(trial_t *trial);

/* Returns MPI's error code. It may be repeated unless the case is in place. */
int trial_call(trial_t *trial);

/* The same, but a barrier is not checked, since that takes messages which wait for every rank. */
int trial_call_alone(trial_t *trial);

/* Between two starts: checks the buffers, keeps any problem, and stores the next start's input. */
void trial_renew(trial_t *trial, uint32_t start);

/* Returns what is wrong with the buffers, or NULL. All ranks call it, once. */
const char *trial_check(trial_t *trial);

#endif
