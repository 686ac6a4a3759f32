/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The way of a collective call through the engine. The host's entry point describes its arguments,
 * and then the call goes down once:
 *
 *   describe   engine/buffers/description.h, and here what the communicator and the settings add
 *   choose     engine/calls/choose.c finds its algorithm and its compiled program
 *   bind       engine/run/operation.c joins that program to the buffers and a channel
 *   run        engine/run/executor.c does the program's sends, receives and reductions
 *
 * A blocking call that repeats a recent one goes straight to the last step; see repeat.h.
 */

#ifndef BINE_ENGINE_CALLS_CALL_H
#define BINE_ENGINE_CALLS_CALL_H

#include "engine/calls/communicator.h"

/* Runs a blocking call, or returns BINE_HANDED_OVER if the host must run it. */
int bine_call_blocking(bine_comm_t *comm, const bine_arguments_t *arguments,
                       bine_description_t *description);

/*
 * Describes, chooses and binds a nonblocking or persistent call. Unless that fails or the call has
 * no data, it sets `*operation`, which the caller must start and later return to the pool.
 */
int bine_call_bind(bine_comm_t *comm, const bine_arguments_t *arguments,
                   bine_description_t *description, bine_form_t form, bine_operation_t **operation);

#endif
