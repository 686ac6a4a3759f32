/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Gives MPI_T the parameters and counters that it has under Open MPI, by the same names. A tool
 * finds them with MPI_T_cvar_get_index() and MPI_T_pvar_get_index(); they are not listed.
 */

#include "common/counters.h"
#include "common/settings/parameters.h"
#include "common/settings/values.h"
#include "engine/host.h"
#include "mpich/settings.h"

#include <pthread.h>
#include <stdlib.h>

#define PREFIX "coll_bine_"

/* Far above the library's own. */
#define FIRST_INDEX (1 << 24)
#define MOST_INDICES 256

/* A handle counts from its allocation on. */
typedef struct counter_t {
    struct counter_t *next;
    int index;
    int length;
    unsigned long long start[];
} counter_t;

/* The handle of a parameter is the address of its byte here. */
static char control_handles[MOST_INDICES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static counter_t *counters;

static bool is_ours(const char *name)
{
    if (NULL == name || 0 != strncmp(name, PREFIX, strlen(PREFIX)) || !bine_mpich_fits()) {
        return false;
    }
    bine_mpich_read_settings();
    return true;
}

/* Both give NULL for a handle of the library's. */
static const bine_parameter_t *parameter_of(const void *handle)
{
    uintptr_t index = (uintptr_t) handle - (uintptr_t) control_handles;
    return index < MOST_INDICES ? bine_parameter_at((int) index) : NULL;
}

static counter_t *counter_of(const void *handle, bool takes_it)
{
    pthread_mutex_lock(&lock);
    counter_t **link = &counters;
    while (NULL != *link && handle != *link) {
        link = &(*link)->next;
    }
    counter_t *counter = *link;
    if (NULL != counter && takes_it) {
        *link = counter->next;
    }
    pthread_mutex_unlock(&lock);
    return counter;
}

static size_t bytes_of(const bine_parameter_t *parameter)
{
    return bine_parameter_is_text(parameter)        ? strlen(bine_parameter_text(parameter)) + 1
           : bine_parameter_is_size(parameter)      ? sizeof(size_t)
           : BINE_FLAG_PARAMETER == parameter->kind ? sizeof(bool)
                                                    : sizeof(int);
}

BINE_STAND_IN(T_cvar_get_index, (const char *name, int *index))
{
    const bine_parameter_t *parameter;
    for (int i = 0; is_ours(name) && NULL != (parameter = bine_parameter_at(i)); ++i) {
        if (0 == strcmp(name + strlen(PREFIX), parameter->name)) {
            *index = FIRST_INDEX + i;
            return MPI_SUCCESS;
        }
    }
    return BINE_ORIGINAL(T_cvar_get_index)(name, index);
}

BINE_STAND_IN(T_cvar_handle_alloc, (int index, void *object, void **handle, int *count))
{
    const bine_parameter_t *parameter = index < 0 ? NULL : bine_parameter_at(index - FIRST_INDEX);
    if (NULL == parameter) {
        return BINE_ORIGINAL(T_cvar_handle_alloc)(index, object, handle, count);
    }
    *handle = &control_handles[index - FIRST_INDEX];
    *count = bine_parameter_is_text(parameter) ? (int) bytes_of(parameter) : 1;
    return MPI_SUCCESS;
}

BINE_STAND_IN(T_cvar_handle_free, (void **handle))
{
    if (NULL == handle || NULL == parameter_of(*handle)) {
        return BINE_ORIGINAL(T_cvar_handle_free)(handle);
    }
    *handle = MPI_T_CVAR_HANDLE_NULL;
    return MPI_SUCCESS;
}

BINE_STAND_IN(T_cvar_read, (void *handle, void *value))
{
    const bine_parameter_t *parameter = parameter_of(handle);
    if (NULL == parameter) {
        return BINE_ORIGINAL(T_cvar_read)(handle, value);
    }
    memcpy(value,
           bine_parameter_is_text(parameter) ? bine_parameter_text(parameter) : parameter->storage,
           bytes_of(parameter));
    return MPI_SUCCESS;
}

BINE_STAND_IN(T_cvar_write, (void *handle, const void *value))
{
    const bine_parameter_t *parameter = parameter_of(handle);
    if (NULL == parameter) {
        return BINE_ORIGINAL(T_cvar_write)(handle, value);
    }
    if (!parameter->is_settable) {
        return MPI_T_ERR_CVAR_SET_NEVER;
    }
    if (sizeof(int) == bytes_of(parameter)
        && !bine_value_is_allowed(parameter, *(const int *) value)) {
        return MPI_T_ERR_INVALID;
    }
    memcpy(parameter->storage, value, bytes_of(parameter));
    return MPI_SUCCESS;
}

BINE_STAND_IN(T_pvar_get_index, (const char *name, int kind, int *index))
{
    for (int i = 0; is_ours(name) && i < BINE_TOTALS; ++i) {
        bine_total_t total = bine_total_at(i);
        if (0 == strcmp(name + strlen(PREFIX), total.name)
            && kind
                   == (total.counts_bytes ? MPI_T_PVAR_CLASS_AGGREGATE
                                          : MPI_T_PVAR_CLASS_COUNTER)) {
            *index = FIRST_INDEX + i;
            return MPI_SUCCESS;
        }
    }
    return BINE_ORIGINAL(T_pvar_get_index)(name, kind, index);
}

BINE_STAND_IN(T_pvar_handle_alloc,
              (void *session, int index, void *object, void **handle, int *count))
{
    if (index < FIRST_INDEX || index >= FIRST_INDEX + BINE_TOTALS) {
        return BINE_ORIGINAL(T_pvar_handle_alloc)(session, index, object, handle, count);
    }
    *count = bine_total_at(index - FIRST_INDEX).length;
    counter_t *counter = malloc(sizeof(*counter) + (size_t) *count * sizeof(counter->start[0]));
    if (NULL == counter) {
        return MPI_T_ERR_MEMORY;
    }
    pthread_mutex_lock(&lock);
    *counter = (counter_t){counters, index - FIRST_INDEX, *count};
    *handle = counters = counter;
    pthread_mutex_unlock(&lock);
    bine_total_read(counter->index, counter->start);
    return MPI_SUCCESS;
}

BINE_STAND_IN(T_pvar_handle_free, (void *session, void **handle))
{
    counter_t *counter = NULL == handle ? NULL : counter_of(*handle, true);
    if (NULL == counter) {
        return BINE_ORIGINAL(T_pvar_handle_free)(session, handle);
    }
    free(counter);
    *handle = MPI_T_PVAR_HANDLE_NULL;
    return MPI_SUCCESS;
}

BINE_STAND_IN(T_pvar_read, (void *session, void *handle, unsigned long long *values))
{
    const counter_t *counter = counter_of(handle, false);
    if (NULL == counter) {
        return BINE_ORIGINAL(T_pvar_read)(session, handle, values);
    }
    bine_total_read(counter->index, values);
    for (int i = 0; i < counter->length; ++i) {
        values[i] -= counter->start[i];
    }
    return MPI_SUCCESS;
}
