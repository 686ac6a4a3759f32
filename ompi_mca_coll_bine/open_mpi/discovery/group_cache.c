/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/discovery/group_cache.h"

#include "core/site/fingerprint.h"
#include "common/discovery/exchange.h"

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static bine_known_group_t *groups; /* newest first */

static uint64_t fingerprint_of(ompi_communicator_t *comm)
{
    uint64_t fingerprint = 0;
    for (int rank = 0; rank < ompi_comm_size(comm); ++rank) {
        opal_process_name_t name = ompi_group_get_proc_name(comm->c_local_group, rank);
        fingerprint = bine_fingerprint_add(fingerprint, (uint64_t) name.jobid << 32 | name.vpid);
    }
    return fingerprint;
}

/* Frees all groups without references but `spared`. The caller holds the lock. */
static void free_unused(const bine_known_group_t *spared)
{
    for (bine_known_group_t **link = &groups; NULL != *link;) {
        bine_known_group_t *group = *link;
        if (0 == group->references && spared != group) {
            *link = group->next;
            bine_discovery_free(&group->census.found);
            free(group);
        } else {
            link = &group->next;
        }
    }
}

static bine_known_group_t *hold_newest(ompi_communicator_t *comm)
{
    uint64_t fingerprint = fingerprint_of(comm);
    OPAL_THREAD_LOCK(&lock);
    bine_known_group_t *own = groups;
    while (NULL != own && own->fingerprint != fingerprint) {
        own = own->next;
    }
    if (NULL != own) {
        own->references++;
    }
    OPAL_THREAD_UNLOCK(&lock);
    return own;
}

int bine_group_cache_find(ompi_communicator_t *comm, bine_known_group_t **group, uint64_t *serial)
{
    /* Communicators that use the same shared memory need context ids to keep messages apart. */
    bine_known_group_t *own = 0 == bine_host_context_id(comm) ? NULL : hold_newest(comm);
    uint64_t own_serial = NULL == own ? 0 : own->serial;
    uint64_t words[] = {own_serial, ~own_serial, bine_shm_nanoseconds()};
    int error = bine_exchange_maxima(words, 3, comm);
    *serial = words[2];
    *group = NULL;
    if (OMPI_SUCCESS == error && words[0] == ~words[1]) {
        *group = own;
    } else {
        bine_group_cache_release(own);
    }
    return error;
}

void bine_group_cache_add(ompi_communicator_t *comm, uint64_t serial, bine_known_group_t *group)
{
    group->serial = serial;
    group->fingerprint = fingerprint_of(comm);
    group->references = 1;
    OPAL_THREAD_LOCK(&lock);
    group->next = groups;
    groups = group;
    OPAL_THREAD_UNLOCK(&lock);
}

void bine_group_cache_release(bine_known_group_t *group)
{
    if (NULL != group) {
        OPAL_THREAD_LOCK(&lock);
        if (0 == --group->references) {
            free_unused(group);
        }
        OPAL_THREAD_UNLOCK(&lock);
    }
}

void bine_group_cache_trim(void)
{
    OPAL_THREAD_LOCK(&lock);
    free_unused(NULL);
    OPAL_THREAD_UNLOCK(&lock);
}
