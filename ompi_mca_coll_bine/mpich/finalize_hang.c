/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/finalize_hang.h"

#include "common/discovery/hostname.h"
#include "common/host.h"
#include "mpich/progress.h"

#include <time.h>

/* Far longer than the ranks take to leave a barrier. No message could tell that they all have. */
#define PAUSE_NANOSECONDS 250000000L

/* All ranks have the same library. The hook came in the release after the fix. */
static bool library_has_the_bug(void)
{
    return NULL == bine_pmpi.Async_start && NULL != strstr(bine_mpich_library_version(), "ch4:ucx");
}

static bool job_uses_tcp(void)
{
    uint64_t node = bine_node_key();
    uint64_t own[] = {node, ~node, bine_host_traits().has_only_tcp};
    uint64_t any[] = {0, 0, 0};
    bine_pmpi.Allreduce(own, any, 3, MPI_UINT64_T, MPI_BOR, bine_mpich_world);
    bool has_several_nodes = 0 != (any[0] & any[1]);
    return has_several_nodes && 0 != any[2];
}

void bine_mpich_avoid_finalize_hang(void)
{
    if (!library_has_the_bug() || !job_uses_tcp()) {
        return;
    }
    /* Every rank then has a flush to wait for on each connection, and answers its peer's there. */
    int rank = bine_host_process_rank();
    int ranks = bine_host_process_count();
    for (int distance = 1; distance < ranks; ++distance) {
        bine_pmpi.Sendrecv(NULL, 0, MPI_BYTE, (rank + distance) % ranks, -BINE_HOST_SPARE_TAG, NULL,
                           0, MPI_BYTE, (rank + ranks - distance) % ranks, -BINE_HOST_SPARE_TAG,
                           bine_mpich_world, MPI_STATUS_IGNORE);
    }
    /* A rank that was still in the barrier would answer a flush before it had sent its own. */
    bine_pmpi.Barrier(bine_mpich_world);
    struct timespec rest = {.tv_nsec = PAUSE_NANOSECONDS};
    while (0 != nanosleep(&rest, &rest)) {
    }
}
