/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * bine's progress loop. From MPICH 4.3 on, MPIX_Async_start() hooks it into the library's, so it
 * runs inside any MPI call. Without that hook, it runs only while bine itself waits.
 */

#ifndef BINE_MPICH_PROGRESS_H
#define BINE_MPICH_PROGRESS_H

#include "engine/host.h"

/* bine's own communicator; see mpich/messages.h. */
extern BINE_HIDDEN MPI_Comm bine_mpich_world;

typedef enum bine_hook_t {
    BINE_NO_HOOK,
    BINE_HOOKED,
    /* MPI_Finalize needs the hook gone before it runs the program's callbacks, which may wait. */
    BINE_UNHOOKED
} bine_hook_t;

extern BINE_HIDDEN _Atomic bine_hook_t bine_mpich_hook;

static inline bool bine_mpich_is_hooked(void)
{
    return BINE_HOOKED == atomic_load_explicit(&bine_mpich_hook, memory_order_relaxed);
}

/* While this is set, the hook does nothing in this thread. */
extern BINE_HIDDEN _Thread_local bool bine_mpich_hook_is_paused;

void bine_mpich_add_hook(void);
void bine_mpich_remove_hook(void);

/* What is left to do after a call of the library that has made progress, and has found nothing. */
void bine_mpich_idle(void);

#endif
