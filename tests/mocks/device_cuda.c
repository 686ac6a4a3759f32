/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Preloaded, puts buffers on the first GPU. It needs only the CUDA driver, and no toolkit. */

#include "mpi/device.h"
#include "mpi/expect.h"

#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

static struct {
    int (*allocate)(intptr_t *address, size_t bytes);
    int (*free)(intptr_t address);
    int (*copy)(intptr_t to, intptr_t from, size_t bytes);
    int (*synchronize)(void);
} cuda;

static void find(void *function, const char *name)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    EXPECT(NULL != driver);
    *(void **) function = dlsym(driver, name);
    EXPECT(NULL != *(void **) function);
}

static void open_gpu(void)
{
    int (*initialize)(unsigned flags) = NULL;
    int (*retain_context)(void **context, int device) = NULL;
    int (*set_context)(void *context) = NULL;
    find(&initialize, "cuInit");
    find(&retain_context, "cuDevicePrimaryCtxRetain");
    find(&set_context, "cuCtxSetCurrent");
    find(&cuda.allocate, "cuMemAlloc_v2");
    find(&cuda.free, "cuMemFree_v2");
    find(&cuda.copy, "cuMemcpy");
    find(&cuda.synchronize, "cuCtxSynchronize");
    void *context = NULL;
    EXPECT(0 == initialize(0) && 0 == retain_context(&context, 0) && 0 == set_context(context));
}

/* Programs choose their GPU first. */
EXPORTED int MPI_Init(int *argc, char ***argv)
{
    open_gpu();
    return PMPI_Init(argc, argv);
}

EXPORTED int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    open_gpu();
    return PMPI_Init_thread(argc, argv, required, provided);
}

EXPORTED intptr_t device_create_twin(const void *memory, size_t bytes)
{
    intptr_t address = 0;
    EXPECT(0 == cuda.allocate(&address, bytes));
    return address - (intptr_t) memory;
}

EXPORTED void device_update_twin(void *memory, size_t bytes, intptr_t distance, bool to_device)
{
    intptr_t host = (intptr_t) memory;
    intptr_t twin = host + distance;
    EXPECT(0 == cuda.copy(to_device ? twin : host, to_device ? host : twin, bytes));
    EXPECT(0 == cuda.synchronize());
}

EXPORTED void device_free_twin(const void *memory, intptr_t distance)
{
    EXPECT(0 == cuda.free((intptr_t) memory + distance));
}
