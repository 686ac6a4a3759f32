/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/compat.h"

#include "mpi/expect.h"
#include "mpi/injection/saboteur.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

/* Sanitizers allocate while they start, when their own checks cannot run yet. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

#define FAILS(resource) fails(resource, __func__, __builtin_return_address(0))

/* Declares `next`, the function that this one stands in for. */
#define FIND_NEXT(function)                                                                        \
    static __typeof__(function) *next;                                                             \
    if (NULL == next) {                                                                            \
        *(void **) &next = dlsym(RTLD_NEXT, #function);                                            \
    }

static _Thread_local resource_t armed = RESOURCE_COUNT;
static const char *failed_function;
static mca_pml_base_module_t real_pml;

typedef struct place_t {
    const void *caller;
    int calls; /* since the saboteur was armed */
    int failures;
} place_t;

static place_t places[256];
static int place_count;

UNCHECKED static bool has_turn(const void *caller)
{
    int i = 0;
    while (i < place_count && places[i].caller != caller) {
        ++i;
    }
    if (i == place_count) {
        EXPECT(place_count < LENGTH(places));
        places[place_count++] = (place_t){caller, 0, 0};
    }
    bool is_due = places[i].calls++ == places[i].failures;
    places[i].failures += is_due;
    return is_due;
}

UNCHECKED static bool fails(resource_t resource, const char *function, const void *caller)
{
    Dl_info info;
    if (resource != armed || 0 == dladdr(caller, &info)
        || NULL == strstr(info.dli_fname, "mca_coll_bine") || !has_turn(caller)) {
        return false;
    }
    armed = RESOURCE_COUNT;
    failed_function = function;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)

UNCHECKED void *malloc(size_t bytes)
{
    FIND_NEXT(malloc)
    return FAILS(RESOURCE_MEMORY) ? NULL : next(bytes);
}

UNCHECKED void *calloc(size_t count, size_t bytes)
{
    FIND_NEXT(calloc)
    return FAILS(RESOURCE_MEMORY) ? NULL : next(count, bytes);
}

UNCHECKED void *realloc(void *memory, size_t bytes)
{
    FIND_NEXT(realloc)
    return FAILS(RESOURCE_MEMORY) ? NULL : next(memory, bytes);
}

UNCHECKED void *aligned_alloc(size_t alignment, size_t bytes)
{
    FIND_NEXT(aligned_alloc)
    return FAILS(RESOURCE_MEMORY) ? NULL : next(alignment, bytes);
}

UNCHECKED int posix_fallocate(int file, off_t offset, off_t bytes)
{
    FIND_NEXT(posix_fallocate)
    return FAILS(RESOURCE_MEMORY) ? ENOSPC : next(file, offset, bytes);
}

UNCHECKED void *mmap(void *address, size_t bytes, int access, int flags, int file, off_t offset)
{
    FIND_NEXT(mmap)
    return FAILS(RESOURCE_MEMORY) ? MAP_FAILED : next(address, bytes, access, flags, file, offset);
}

#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static int pml_send(const void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                    mca_pml_base_send_mode_t mode, ompi_communicator_t *comm)
{
    return FAILS(RESOURCE_PML) ? OMPI_ERR_UNREACH
                               : real_pml.pml_send(data, count, type, peer, tag, mode, comm);
}

static int pml_isend(const void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                     mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                     ompi_request_t **request)
{
    return FAILS(RESOURCE_PML)
               ? OMPI_ERR_OUT_OF_RESOURCE
               : real_pml.pml_isend(data, count, type, peer, tag, mode, comm, request);
}

static int pml_recv(void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                    ompi_communicator_t *comm, ompi_status_public_t *status)
{
    return FAILS(RESOURCE_PML) ? OMPI_ERROR
                               : real_pml.pml_recv(data, count, type, peer, tag, comm, status);
}

static int pml_irecv(void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                     ompi_communicator_t *comm, ompi_request_t **request)
{
    return FAILS(RESOURCE_PML) ? OMPI_ERR_TEMP_OUT_OF_RESOURCE
                               : real_pml.pml_irecv(data, count, type, peer, tag, comm, request);
}

void saboteur_install(void)
{
    real_pml = mca_pml;
    mca_pml.pml_send = pml_send;
    mca_pml.pml_isend = pml_isend;
    mca_pml.pml_recv = pml_recv;
    mca_pml.pml_irecv = pml_irecv;
}

void saboteur_remove(void)
{
    mca_pml = real_pml;
}

void saboteur_start_over(void)
{
    place_count = 0;
}

void saboteur_arm(resource_t resource)
{
    for (int i = 0; i < place_count; ++i) {
        places[i].calls = 0;
    }
    failed_function = NULL;
    armed = resource;
}

const char *saboteur_disarm(void)
{
    armed = RESOURCE_COUNT;
    return failed_function;
}
