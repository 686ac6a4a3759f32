/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Times pairs of hosts, one pair at a time, at the request of the first host. */

#ifndef BINE_PROBE_TIMING_H
#define BINE_PROBE_TIMING_H

#include <mpi.h>

/* A slow link shows in a long message, and a further switch in a short one. */
typedef enum probe_signal_t {
    PROBE_LONG,
    PROBE_SHORT,
    PROBE_SIGNALS
} probe_signal_t;

/* The shortest of several round trips, for each signal. */
typedef struct probe_times_t {
    double seconds[PROBE_SIGNALS];
} probe_times_t;

/* For rank 0 of a communicator that has one rank on each host. */
probe_times_t probe_time_pair(MPI_Comm hosts, int one, int other);
void probe_dismiss(MPI_Comm hosts);

/* The other ranks call this, which returns once they are dismissed. */
void probe_serve(MPI_Comm hosts);

/* Waits without taking a core from those that measure. */
void probe_wait(MPI_Request *request);

#endif
