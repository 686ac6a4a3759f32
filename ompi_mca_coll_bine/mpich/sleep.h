/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A sleep that another thread can end. */

#ifndef BINE_MPICH_SLEEP_H
#define BINE_MPICH_SLEEP_H

#include <semaphore.h>
#include <stdbool.h>
#include <time.h>

#define BINE_SECOND 1000000000L

/* True if `alarm` has been posted. Otherwise errno says whether the time is over. */
static inline bool bine_sleep(sem_t *alarm, long nanoseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + nanoseconds) / BINE_SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + nanoseconds) % BINE_SECOND;
    return 0 == sem_timedwait(alarm, &deadline);
}

#endif
