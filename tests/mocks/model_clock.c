/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Preloaded into bine-bench, to give it a clock that only allreduces advance, by the costs below.
 * The tuner's findings are then the same on any machine under any load.
 *
 *   MODEL_NOISE=1         redbcast gains 10% in the median, with a far larger spread
 *   MODEL_ZIGZAG=1        redbcast wins at every other size, by more the longer it is
 *   MODEL_KILL_AFTER=N    the Nth allreduce ends the process
 */

#ifndef _GNU_SOURCE
#    define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    FALLBACK = 1,
    SHM = 13,
    RING = 22,
    REDBCAST = 25,
    RECURSIVE_EXCHANGE = 31
};

static long microseconds;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    Dl_info caller;
    if (0 == dladdr(__builtin_return_address(0), &caller)
        || NULL == strstr(caller.dli_fname, "bine-bench")) {
        return (int) syscall(SYS_clock_gettime, clock, now);
    }
    *now = (struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000};
    return 0;
}

static void read_parameter(const char *name, void *value)
{
    int index = 0;
    int count = 0;
    MPI_T_cvar_handle handle;
    MPI_T_cvar_get_index(name, &index);
    MPI_T_cvar_handle_alloc(index, NULL, &handle, &count);
    MPI_T_cvar_read(handle, value);
    MPI_T_cvar_handle_free(&handle);
}

static long cost(int bytes)
{
    static const long noisy_costs[] = {300, 900, 3000};
    static int noisy_calls;
    int algorithm = 0;
    int radix = 0;
    size_t segment = 0;
    read_parameter("coll_bine_allreduce_algorithm", &algorithm);
    read_parameter("coll_bine_allreduce_radix", &radix);
    read_parameter("coll_bine_allreduce_segment_size", &segment);
    switch (algorithm) {
    case FALLBACK:
        return 10;
    case SHM:
        return bytes < 100 ? 100 : 1000;
    case RECURSIVE_EXCHANGE:
        return bytes < 1500 && 2 == radix ? 500 : 1000;
    case RING:
        return bytes < 20000 ? 5000 : 900 - 400 * (8192 == segment);
    case REDBCAST:
        if (NULL != getenv("MODEL_ZIGZAG")) {
            return 0 == bytes % 8 ? 800 - bytes : 1000;
        }
        return NULL == getenv("MODEL_NOISE") ? 990 : noisy_costs[noisy_calls++ % 3];
    default:
        return 1000;
    }
}

/* Ring wins in this form only. */
int MPI_Iallreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request)
{
    int algorithm = 0;
    read_parameter("coll_bine_allreduce_algorithm", &algorithm);
    microseconds += RING == algorithm ? 500 : 1000;
    return PMPI_Iallreduce(in, out, count, type, op, comm, request);
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    static long calls;
    const char *last_call = getenv("MODEL_KILL_AFTER");
    if (NULL != last_call && ++calls == strtol(last_call, NULL, 10)) {
        raise(SIGKILL);
    }
    microseconds += cost(4 * count);
    return PMPI_Allreduce(in, out, count, type, op, comm);
}
