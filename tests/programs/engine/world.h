/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The ranks and the network of the tests' host, whose every decision comes from one seed. */

#ifndef TESTS_ENGINE_WORLD_H
#define TESTS_ENGINE_WORLD_H

#include "engine/host.h"
#include "unit/dataflow/support.h"
#include "unit/dataflow/trial.h"

typedef struct world_t {
    uint64_t dice;
    int size;
    size_t eager_bytes;   /* a longer send reads its buffer only when it is delivered */
    bool has_threads;     /* what the engine is told */
    bool loses_a_message; /* the next one that has data arrives empty; for a test of the tests */
    long host_messages;
} world_t;

extern world_t world;

/*
 * Runs `main` for each rank in a thread. Only one runs at a time, and at each progress call the
 * seed picks the next.
 */
void ranks_run(void (*main)(int rank));

/* Delivers some of the messages to and from a rank, in an order that the seed picks. */
void network_advance(int rank);

/* Whether every message has been received, and every request freed. */
bool network_is_empty(void);

#endif
