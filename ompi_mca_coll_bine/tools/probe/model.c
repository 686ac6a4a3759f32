/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/probe/model.h"

#include "core/compose/model.h"
#include "core/plan/arithmetic.h"
#include "tools/probe/timing.h"
#include "tools/host.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

#define TRIALS 9
#define BURST 32
#define LONG_BYTES BINE_MIB

/* For a message's header, since transports count that towards their limits. */
#define HEADER_BYTES 128

enum {
    DATA_TAG,
    SIGNAL_TAG
};

static char data[LONG_BYTES];

static void signal_to(int peer)
{
    MPI_Send(NULL, 0, MPI_BYTE, peer, SIGNAL_TAG, MPI_COMM_WORLD);
}

static void await_signal(int peer)
{
    MPI_Recv(NULL, 0, MPI_BYTE, peer, SIGNAL_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* On rank 0: the shortest time to send `messages` messages and get an empty answer. */
static double time_trips(int peer, int messages, size_t bytes)
{
    double least = INFINITY;
    for (int trial = 0; trial < TRIALS; ++trial) {
        double start = MPI_Wtime();
        for (int i = 0; i < messages; ++i) {
            if (0 != peer) {
                MPI_Send(data, (int) bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD);
            } else {
                MPI_Recv(data, (int) bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
            }
        }
        (0 != peer ? await_signal : signal_to)(peer);
        least = fmin(least, MPI_Wtime() - start);
    }
    return least;
}

/* On rank 0: whether a send completes within `seconds`, before its receive is posted. */
static bool is_eager(int peer, size_t bytes, double seconds)
{
    if (0 == peer) {
        await_signal(peer);
        MPI_Recv(data, (int) bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        signal_to(peer);
        return false;
    }
    MPI_Request request;
    int has_ended = false;
    MPI_Isend(data, (int) bytes, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD, &request);
    for (double start = MPI_Wtime(); !has_ended && MPI_Wtime() - start < seconds;) {
        MPI_Test(&request, &has_ended, MPI_STATUS_IGNORE);
    }
    signal_to(peer);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    await_signal(peer);
    return has_ended;
}

static size_t at_least_1(double number)
{
    return (size_t) fmin(fmax(round(number), 1), INT_MAX);
}

/* Rank 0 and one other call it, each with the other as `peer`. Only rank 0 gets the result. */
static bine_transport_t measure(int peer)
{
    double trip = time_trips(peer, 1, 8);
    double burst = time_trips(peer, BURST, 8);
    double long_trip = time_trips(peer, 1, LONG_BYTES);
    size_t eager_bytes = HEADER_BYTES;
    for (size_t limit = (size_t) 2 * HEADER_BYTES; limit <= LONG_BYTES / 4; limit *= 2) {
        eager_bytes = is_eager(peer, limit - HEADER_BYTES, 4 * long_trip) ? limit - HEADER_BYTES
                                                                          : eager_bytes;
    }
    return (bine_transport_t){.latency_ns = at_least_1(trip / 2 * 1e9),
                              .overhead_ns = at_least_1((burst - trip) / (BURST - 1) * 1e9),
                              .megabytes_per_second =
                                  at_least_1(LONG_BYTES / fmax(long_trip - trip, 1e-9) / 1e6),
                              .eager_bytes = eager_bytes};
}

static void print_setting(const char *prefix, const char *name, size_t value)
{
    char stem[32];
    snprintf(stem, sizeof(stem), "%s_", prefix);
    printf("%s%zu\n", bine_setting_line(BINE_TOOL_SYNTAX, stem, name).text, value);
}

/* Times rank 0 with the lowest rank that `qualifies`. False if there is none. */
static bool probe_pair(const char *prefix, int own, bool qualifies)
{
    int other = qualifies && 0 != own ? own : INT_MAX;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &other, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    probe_wait(&request);
    if (own == other) {
        measure(0);
    } else if (0 == own && INT_MAX != other) {
        bine_transport_t transport = measure(other);
        printf("# bine-probe timed ranks 0 and %d. Times are in ns, and the bandwidth in MB/s.\n",
               other);
        print_setting(prefix, "latency", transport.latency_ns);
        print_setting(prefix, "overhead", transport.overhead_ns);
        print_setting(prefix, "bandwidth", transport.megabytes_per_second);
        print_setting(prefix, "eager_size", transport.eager_bytes);
    }
    return INT_MAX
           != other; /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): probe_wait() has ended it */
}

bool probe_print_model(void)
{
    int own;
    MPI_Comm node;
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int first_in_node = own;
    MPI_Bcast(&first_in_node, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);

    bool has_node = probe_pair("node", own, 0 == first_in_node);
    bool has_network = probe_pair("network", own, 0 != first_in_node);
    if (!has_node && !has_network) {
        fputs("bine-probe: --model needs 2 ranks or more\n", stderr);
        return false;
    }
    if (0 != fflush(stdout)) {
        perror("bine-probe: cannot write the output");
    }
    return !ferror(stdout);
}
