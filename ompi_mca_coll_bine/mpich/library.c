/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/library.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every MPI library has it, and bine does not stand in for it. */
#define LANDMARK "PMPI_Get_library_version"

bine_pmpi_t bine_pmpi;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static void *library;
static const char *library_path = "none";
static bool fits;

static bool is_foreign(const void *address)
{
    Dl_info its;
    Dl_info own;
    return 0 != dladdr(address, &its) && 0 != dladdr(&library, &own)
           && its.dli_fbase != own.dli_fbase;
}

/* Python loads its modules' libraries privately, so the usual search would miss them. */
static void *find_next(const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    void *program = dlopen(NULL, RTLD_LAZY);
    struct link_map *object = NULL;
    dlinfo(program, RTLD_DI_LINKMAP, (void *) &object);
    /* The program itself comes first, and may wrap the function. */
    while (NULL == found && NULL != object && NULL != (object = object->l_next)) {
        void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (NULL != handle) {
            found = dlsym(handle, name);
            found = is_foreign(found) ? found : NULL;
            dlclose(handle);
        }
    }
    dlclose(program);
    return found;
}

#define LOAD(name) bine_pmpi.name = (__typeof__(bine_pmpi.name)) dlsym(library, "PMPI_" #name);
#define LOAD_EXTENSION(name)                                                                       \
    bine_pmpi.name = (__typeof__(bine_pmpi.name)) dlsym(library, "PMPIX_" #name);
#define REQUIRE(name) LOAD(name) fits &= NULL != bine_pmpi.name;

static void load(void)
{
    Dl_info found;
    void *landmark = find_next(LANDMARK);
    if (NULL == landmark || 0 == dladdr(landmark, &found)
        || NULL == (library = dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD))) {
        return;
    }
    library_path = found.dli_fname;
    /* MPI_DUP_FN has this name in MPICH's ABI, and in neither Open MPI's nor the standard's. */
    Dl_info mark;
    fits = 0 != dladdr(dlsym(library, "MPIR_Dup_fn"), &mark) && mark.dli_fbase == found.dli_fbase;
    BINE_PMPI_FUNCTIONS(REQUIRE)
    BINE_PMPI_LARGE_FUNCTIONS(LOAD)
    LOAD_EXTENSION(Async_start)
    LOAD_EXTENSION(Request_is_complete)
    LOAD_EXTENSION(Stream_progress)
    LOAD_EXTENSION(GPU_query_support)
}

bool bine_mpich_fits(void)
{
    pthread_once(&once, load);
    return fits;
}

const char *bine_mpich_library_path(void)
{
    pthread_once(&once, load);
    return library_path;
}

const char *bine_mpich_library_version(void)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    bine_pmpi.Get_library_version(version, &(int){0});
    return version;
}

static void *in_library(const char *name)
{
    pthread_once(&once, load);
    return NULL == library ? NULL : dlsym(library, name);
}

void *bine_original_find(bine_original_t *original)
{
    void *address = dlsym(RTLD_NEXT, original->name);
    address = NULL != address ? address : in_library(original->name);
    address = NULL != address ? address : find_next(original->name);
    if (NULL == address) {
        fprintf(stderr, "coll:bine: the program calls %s, which its MPI library (%s) lacks\n",
                original->name, bine_mpich_library_path());
        abort();
    }
    original->address = address;
    return address;
}

void *bine_profiler_or(const char *name, void *own)
{
    void *next = dlsym(RTLD_NEXT, name);
    void *librarys = in_library(name);
    /* Without an MPI library, the program may have a serial stand-in for one. */
    next = NULL == next && NULL == librarys ? find_next(name) : next;
    return NULL == next || next == librarys ? own : next;
}
