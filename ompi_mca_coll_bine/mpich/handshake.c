/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/handshake.h"

#include "common/host.h"
#include "engine/lock.h"
#include "mpich/sleep.h"

#include <errno.h>
#include <unistd.h>

/* Any number would do that the program is unlikely to give to its own MPI_Comm_create_group. */
#define TAG 26982

/* All ranks have just left MPI_Init together, so this is very long. */
#define PATIENCE_SECONDS 30

static sem_t is_done;

/* Higher ranks wait longer, so that few messages are printed before the job ends. */
static void *watch(void *unused)
{
    int rank = bine_host_process_rank();
    int seconds = PATIENCE_SECONDS + 2 * (31 - __builtin_clz((unsigned) rank + 1));
    /* Counting seconds leaves out the time for which the job is stopped. */
    for (int waited = 0; waited < seconds;) {
        if (bine_sleep(&is_done, BINE_SECOND)) {
            return unused;
        }
        waited += ETIMEDOUT == errno;
    }
    bine_show_help("no-handshake", rank, bine_host_own_node_name(), seconds);
    _exit(1);
}

/*
 * A duplicate would match the first collective of a rank without bine, and give it wrong data.
 * MPI_Comm_create_group matches only itself, by its tag. It blocks, so a thread keeps the time.
 */
int bine_mpich_shake_hands(MPI_Comm *made)
{
    sem_init(&is_done, 0, 0);
    pthread_t watcher;
    bool is_watched = bine_thread_start(&watcher, watch);

    MPI_Group group;
    bine_pmpi.Comm_group(MPI_COMM_WORLD, &group);
    int error = bine_pmpi.Comm_create_group(MPI_COMM_WORLD, group, TAG, made);
    bine_pmpi.Group_free(&group);
    if (is_watched) {
        sem_post(&is_done);
        pthread_join(watcher, NULL);
    }
    return error;
}
