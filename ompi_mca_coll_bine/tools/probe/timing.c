/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/probe/timing.h"

#include <math.h>
#include <stdbool.h>
#include <time.h>

#define LONG_BYTES (128 * 1024)
#define NAP_NANOSECONDS 300000
#define DISMISSED (-1)

enum {
    ORDER_TAG,
    TRIP_TAG,
    RESULT_TAG
};

void probe_wait(MPI_Request *request)
{
    int is_done = 0;
    for (MPI_Test(request, &is_done, MPI_STATUS_IGNORE); !is_done;
         MPI_Test(request, &is_done, MPI_STATUS_IGNORE)) {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

static void receive_at_leisure(void *data, int bytes, int source, int tag, MPI_Comm hosts)
{
    MPI_Request request;
    MPI_Irecv(data, bytes, MPI_BYTE, source, tag, hosts, &request);
    probe_wait(&request);
} /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): probe_wait() has ended it */

/* Both hosts call it, and the lower one gets the times. The first trip also connects them. */
static probe_times_t make_trips(MPI_Comm hosts, int own, int peer)
{
    static const int bytes[PROBE_SIGNALS] = {LONG_BYTES, 0};
    static const int trips[PROBE_SIGNALS] = {4, 24};
    static char data[LONG_BYTES];
    probe_times_t least = {{INFINITY, INFINITY}};
    for (int signal = 0; signal < PROBE_SIGNALS; ++signal) {
        for (int trip = 0; trip < trips[signal]; ++trip) {
            double start = MPI_Wtime();
            if (own < peer) {
                MPI_Send(data, bytes[signal], MPI_BYTE, peer, TRIP_TAG, hosts);
                MPI_Recv(NULL, 0, MPI_BYTE, peer, TRIP_TAG, hosts, MPI_STATUS_IGNORE);
            } else {
                MPI_Recv(data, bytes[signal], MPI_BYTE, peer, TRIP_TAG, hosts, MPI_STATUS_IGNORE);
                MPI_Send(NULL, 0, MPI_BYTE, peer, TRIP_TAG, hosts);
            }
            least.seconds[signal] = fmin(least.seconds[signal], MPI_Wtime() - start);
        }
    }
    return least;
}

probe_times_t probe_time_pair(MPI_Comm hosts, int one, int other)
{
    int lower = one < other ? one : other;
    int higher = one + other - lower;
    MPI_Send(&lower, sizeof(lower), MPI_BYTE, higher, ORDER_TAG, hosts);
    if (0 == lower) {
        return make_trips(hosts, 0, higher);
    }
    probe_times_t times;
    MPI_Send(&higher, sizeof(higher), MPI_BYTE, lower, ORDER_TAG, hosts);
    receive_at_leisure(&times, sizeof(times), lower, RESULT_TAG, hosts);
    return times;
}

void probe_dismiss(MPI_Comm hosts)
{
    int count;
    MPI_Comm_size(hosts, &count);
    for (int host = 1; host < count; ++host) {
        MPI_Send(&(int){DISMISSED}, sizeof(int), MPI_BYTE, host, ORDER_TAG, hosts);
    }
}

void probe_serve(MPI_Comm hosts)
{
    int own;
    MPI_Comm_rank(hosts, &own);
    for (;;) {
        int peer = DISMISSED;
        receive_at_leisure(&peer, sizeof(peer), 0, ORDER_TAG, hosts);
        if (DISMISSED == peer) {
            return;
        }
        probe_times_t times = make_trips(hosts, own, peer);
        if (own < peer) {
            MPI_Send(&times, sizeof(times), MPI_BYTE, 0, RESULT_TAG, hosts);
        }
    }
}
