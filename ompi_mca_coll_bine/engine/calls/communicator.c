/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/communicator.h"

#include "engine/settings.h"

#include <stdlib.h>

void bine_comm_forget_repeats(bine_comm_t *comm)
{
    static _Atomic uint64_t serials;
    comm->serial = ++serials;
}

void bine_comm_open(bine_comm_t *comm, bine_host_comm_t *host)
{
    comm->host = host;
    bine_comm_forget_repeats(comm);
    /* With `adapt_restlessly`, tuning waits only for the first call, which finds the topology. */
    uint64_t untuned_calls = bine_settings.adapt_restlessly ? 1 : BINE_UNTUNED_CALLS;
    comm->calls_to_agreement = 0 == bine_settings.adapt ? UINT64_MAX : untuned_calls + 1;
}

void bine_comm_close(bine_comm_t *comm)
{
    free(comm->trials);
    bine_tuner_free(comm->tuner);
}
