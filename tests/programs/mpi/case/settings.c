/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/settings.h"

#include "core/algorithms/registry.h"
#include "mpi/expect.h"

static MPI_T_cvar_handle algorithm_handles[BINE_COLLECTIVE_COUNT];
static MPI_T_cvar_handle segment_handles[BINE_COLLECTIVE_COUNT];
static MPI_T_cvar_handle radix_handles[BINE_COLLECTIVE_COUNT];
static MPI_T_cvar_handle strict_handle;

static MPI_T_cvar_handle open_variable(const char *name)
{
    int index = 0;
    int count = 0;
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    EXPECT(MPI_SUCCESS == MPI_T_cvar_get_index(name, &index));
    EXPECT(MPI_SUCCESS == MPI_T_cvar_handle_alloc(index, NULL, &handle, &count));
    return handle;
}

static MPI_T_cvar_handle open_variable_of(int collective, const char *suffix)
{
    char name[100];
    snprintf(name, sizeof(name), "coll_bine_%s_%s",
             bine_collective_name((bine_collective_t) collective), suffix);
    return open_variable(name);
}

void settings_open(void)
{
    int provided = 0;
    EXPECT(MPI_SUCCESS == MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        algorithm_handles[i] = open_variable_of(i, "algorithm");
        segment_handles[i] = open_variable_of(i, "segment_size");
        if (bine_collective_has_radix((bine_collective_t) i)) {
            radix_handles[i] = open_variable_of(i, "radix");
        }
    }
    strict_handle = open_variable("coll_bine_strict");
}

void settings_close(void)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        MPI_T_cvar_handle_free(&algorithm_handles[i]);
        MPI_T_cvar_handle_free(&segment_handles[i]);
        if (bine_collective_has_radix((bine_collective_t) i)) {
            MPI_T_cvar_handle_free(&radix_handles[i]);
        }
    }
    MPI_T_cvar_handle_free(&strict_handle);
    MPI_T_finalize();
}

int settings_try_algorithm(bine_collective_t collective, int number)
{
    return MPI_T_cvar_write(algorithm_handles[collective], &number);
}

int settings_try_radix(bine_collective_t collective, int radix)
{
    return MPI_T_cvar_write(radix_handles[collective], &radix);
}

void settings_set_algorithm(bine_collective_t collective, int number)
{
    EXPECT(MPI_SUCCESS == settings_try_algorithm(collective, number));
}

void settings_set_segment(bine_collective_t collective, size_t bytes)
{
    EXPECT(MPI_SUCCESS == MPI_T_cvar_write(segment_handles[collective], &bytes));
}

void settings_set_strict(bool strict)
{
    /* Open MPI 4.1 checks the value as an int, and then stores its first byte. */
    union {
        int as_int;
        bool as_bool;
    } value = {0};
    value.as_bool = strict;
    EXPECT(MPI_SUCCESS == MPI_T_cvar_write(strict_handle, &value));
}

size_t settings_swap_cache_size(size_t bytes)
{
    MPI_T_cvar_handle handle = open_variable("coll_bine_cache_size");
    size_t previous = 0;
    EXPECT(MPI_SUCCESS == MPI_T_cvar_read(handle, &previous));
    EXPECT(MPI_SUCCESS == MPI_T_cvar_write(handle, &bytes));
    MPI_T_cvar_handle_free(&handle);
    return previous;
}
