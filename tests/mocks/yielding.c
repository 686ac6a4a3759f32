/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * MPICH never yields while it waits, so with more ranks than cores every message takes a time
 * slice. Preloaded, this makes it yield whenever UCX has nothing to do, as Open MPI's
 * mpi_yield_when_idle does. It applies to the library's own collectives as much as to bine's.
 */

#include <dlfcn.h>
#include <sched.h>
#include <stddef.h>

__attribute__((visibility("default"))) unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*_Atomic progress)(void *);
    if (NULL == progress) {
        progress = (unsigned (*)(void *)) dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD),
                                                "ucp_worker_progress");
    }
    unsigned events = progress(worker);
    if (0 == events) {
        sched_yield();
    }
    return events;
}
