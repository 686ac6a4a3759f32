/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Preloaded, gives Open MPI an accelerator. A device's address is that of host memory plus
 * MOCK_DEVICE_OFFSET, where no process can have any: the processor faults on it.
 *
 * MPI_Finalize prints how many bytes have gone between host and device: "staged" by anyone, and
 * "staged_by_bine". The job ends if bine copies without naming the direction, or on another thread.
 */

#include "mpi/device.h"
#include "mpi/expect.h"
#include "open_mpi/compat.h"

#include <dlfcn.h>
#include <unistd.h>

#if OMPI_MAJOR_VERSION > 4 || OPAL_CUDA_SUPPORT

#    define EXPORTED __attribute__((visibility("default")))

#    define MOCK_DEVICE_OFFSET ((intptr_t) 1 << 54)

static unsigned long long staged[2];

static bool is_on_device(const void *address)
{
    return (uintptr_t) address >= MOCK_DEVICE_OFFSET / 2 && (intptr_t) address > 0;
}

static void *on_host(const void *address)
{
    return pointer_to((intptr_t) address - (is_on_device(address) ? MOCK_DEVICE_OFFSET : 0));
}

static bool is_bine(const void *caller)
{
    Dl_info library;
    return 0 != dladdr(caller, &library) && NULL != strstr(library.dli_fname, "mca_coll_bine");
}

static int copy(void *to, const void *from, size_t bytes, const void *caller)
{
    /* A context for the device belongs to a thread, and only the program's own has one. */
    EXPECT(gettid() == getpid() || !(is_on_device(to) || is_on_device(from)));
    if (is_on_device(to) != is_on_device(from)) {
        staged[is_bine(caller)] += bytes;
    }
    memmove(on_host(to), on_host(from), bytes);
    return OPAL_SUCCESS;
}

/* MPI programs are not linked with the library that has these. */
static void *opal_symbol(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    EXPECT(NULL != address);
    return address;
}

#    if OMPI_MAJOR_VERSION == 4

static int check_address(const void *address, opal_convertor_t *convertor)
{
    (void) convertor;
    return is_on_device(address);
}

static int copy_now(void *to, const void *from, size_t bytes)
{
    return copy(to, from, bytes, __builtin_return_address(0));
}

/* bine's way to the table above. */
EXPORTED void *opal_cuda_memcpy_sync(void *dest, const void *src, size_t size)
{
    copy(dest, src, size, __builtin_return_address(0));
    return dest;
}

static int fill_table(opal_common_cuda_function_table_t *table)
{
    table->gpu_is_gpu_buffer = check_address;
    table->gpu_cu_memcpy = copy_now;
    table->gpu_memmove = (__typeof__(table->gpu_memmove)) copy_now;
    return 0;
}

static void switch_accelerator(bool is_on)
{
    __typeof__(opal_cuda_add_initialization_function) *add = NULL;
    *(void **) &add = opal_symbol("opal_cuda_add_initialization_function");
    add(fill_table);
    *(bool *) opal_symbol("opal_cuda_support") = is_on;
}

#    else

static int check_address(const void *address, int *device, uint64_t *flags)
{
    *device = is_on_device(address) ? 0 : MCA_ACCELERATOR_NO_DEVICE_ID;
    *flags = 0;
    return is_on_device(address);
}

static int copy_now(int to_device, int from_device, void *to, const void *from, size_t bytes,
                    opal_accelerator_transfer_type_t type)
{
    (void) to_device, (void) from_device;
    opal_accelerator_transfer_type_t direction =
        is_on_device(from)
            ? is_on_device(to) ? MCA_ACCELERATOR_TRANSFER_DTOD : MCA_ACCELERATOR_TRANSFER_DTOH
        : is_on_device(to) ? MCA_ACCELERATOR_TRANSFER_HTOD
                           : MCA_ACCELERATOR_TRANSFER_HTOH;
    EXPECT(direction == type || !is_bine(__builtin_return_address(0)));
    return copy(to, from, bytes, __builtin_return_address(0));
}

static void switch_accelerator(bool is_on)
{
    opal_accelerator_base_module_t *module = opal_symbol("opal_accelerator");
    module->check_addr = check_address;
    module->mem_copy = module->mem_move = copy_now;
    mca_base_component_t *selected = opal_symbol("opal_accelerator_base_selected_component");
    snprintf(selected->mca_component_name, sizeof(selected->mca_component_name), "%s",
             is_on ? "mock" : "null");
}

#    endif

/* A twin is the same memory under another address, so there is nothing to copy or to free. */
EXPORTED intptr_t device_create_twin(const void *memory, size_t bytes)
{
    (void) memory, (void) bytes;
    return MOCK_DEVICE_OFFSET;
}

EXPORTED void device_update_twin(void *memory, size_t bytes, intptr_t distance, bool to_device)
{
    (void) memory, (void) bytes, (void) distance, (void) to_device;
}

EXPORTED void device_free_twin(const void *memory, intptr_t distance)
{
    (void) memory, (void) distance;
}

/* Stands in for Open MPI's function, which is the first to ask the coll components anything. */
EXPORTED int mca_coll_base_find_available(bool enable_progress_threads, bool enable_mpi_threads)
{
    switch_accelerator(true);
    __typeof__(mca_coll_base_find_available) *next = NULL;
    *(void **) &next = dlsym(RTLD_NEXT, __func__);
    return next(enable_progress_threads, enable_mpi_threads);
}

EXPORTED int MPI_Finalize(void)
{
    /* Open MPI would shut down what it never started. */
    switch_accelerator(false);
    int error = PMPI_Finalize();
    printf("staged %llu\nstaged_by_bine %llu\n", staged[0] + staged[1], staged[1]);
    return error;
}

#endif
