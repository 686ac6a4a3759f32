/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One rank's part in a random call: what a program and a host's entry point do for it. */

#ifndef TESTS_ENGINE_CALLER_H
#define TESTS_ENGINE_CALLER_H

#include "world.h"

#include "engine/calls/communicator.h"
#include "unit/dataflow/data.h"

typedef struct caller_t {
    const trial_t *trial;
    const party_t *party;
    bine_comm_t comm;
    bine_host_comm_t host;
    bine_host_type_t *type;
    bine_host_op_t *op;
    buffer_t output;    /* packed, after its last call */
    const char *fault;  /* the first, or NULL */
    int repeated_calls; /* that took the short way of engine/calls/repeat.h */
} caller_t;

/* Makes the party's call so many times, each with fresh buffers unless it is persistent. */
void caller_run(caller_t *caller, bine_form_t form, int times);

#endif
