/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/transport.h"

#include "shm/bell.h"
#include "shm/offer.h"

size_t bine_injected_bytes;
opal_mutex_t bine_shm_lock = OPAL_MUTEX_STATIC_INIT;

static bine_shm_t *watched; /* a list, under the lock */

static int answer_bells(void)
{
    /* Whoever has the lock is about to let go, and the next call will do. */
    if (0 == OPAL_THREAD_TRYLOCK(&bine_shm_lock)) {
        for (bine_shm_t *shm = watched; NULL != shm; shm = shm->next) {
            bine_bell_answer(shm);
        }
        OPAL_THREAD_UNLOCK(&bine_shm_lock);
    }
    return 0;
}

void bine_bell_watch(bine_shm_t *shm)
{
    OPAL_THREAD_LOCK(&bine_shm_lock);
    if (NULL == watched) {
        opal_progress_register_lp(answer_bells);
    }
    shm->next = watched;
    watched = shm;
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
}

void bine_bell_unwatch(bine_shm_t *shm)
{
    OPAL_THREAD_LOCK(&bine_shm_lock);
    bine_shm_t **link = &watched;
    while (*link != shm) {
        link = &(*link)->next;
    }
    *link = shm->next;
    if (NULL == watched) {
        opal_progress_unregister(answer_bells);
    }
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
}

int bine_message_divert(const bine_route_t *route, bine_message_t *message,
                        bine_shm_status_t status)
{
    if (BINE_SHM_REFERRED == status) {
        int error = bine_message_start_by_pml(route, message);
        return OMPI_SUCCESS == error ? BINE_PENDING : error;
    }
    if (BINE_SHM_PEER_FAILED != status) {
        return BINE_SHM_TRUNCATED == status  ? MPI_ERR_TRUNCATE
               : BINE_SHM_MISMATCH == status ? BINE_MISMATCH
                                             : OMPI_ERR_OUT_OF_RESOURCE;
    }
    OPAL_THREAD_LOCK(&bine_shm_lock);
    int error = bine_notice_for(route->shm, message->body.peer, &route->envelope);
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
    return error;
}

static bool drop_request(const bine_route_t *route, bine_message_t *message, bool *is_still_read)
{
    if (!message->sends && !bine_request_is_over(message->request)) {
        ompi_request_cancel(message->request);
    }
    /* A receive that has matched must finish. After a fault, the PML ends sends too. */
    bool is_over = bine_request_is_over(message->request);
    if (!is_over && (!message->sends || OMPI_SUCCESS != bine_fault_of(route->comm))) {
        return false;
    }
    *is_still_read |= !is_over;
    ompi_request_free(&message->request);
    return true;
}

bool bine_message_drop(const bine_route_t *route, bine_message_t *message, bool *is_still_read)
{
    if (NULL != message->request) {
        return drop_request(route, message, is_still_read);
    }
    if (NULL == message->body.offer) {
        return true;
    }
    OPAL_THREAD_LOCK(&bine_shm_lock);
    bine_shm_status_t status = BINE_SHM_PENDING;
    if (message->sends) {
        status = bine_offer_withdraw(route->shm, &message->body);
    } else if (bine_offer_complete(route->shm, &message->body, true)) {
        status = BINE_SHM_DONE;
    }
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
    /* The peer now waits for the PML. */
    return BINE_SHM_REFERRED == status ? BINE_PENDING != bine_message_divert(route, message, status)
                                       : BINE_SHM_DONE == status;
}

void bine_route_send_notices(const bine_route_t *route, int error)
{
    OPAL_THREAD_LOCK(&bine_shm_lock);
    for (unsigned i = 0; i < route->members->count; ++i) {
        int member = route->members->of_rank[i];
        if (BINE_NOBODY != member && route->shm->me != member) {
            bine_notice_send(route->shm, member, &route->envelope, error);
        }
    }
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
}

int bine_route_find_notice(const bine_route_t *route)
{
    int error = OMPI_SUCCESS;
    OPAL_THREAD_LOCK(&bine_shm_lock);
    for (unsigned i = 0; OMPI_SUCCESS == error && i < route->members->count; ++i) {
        int member = route->members->of_rank[i];
        error =
            BINE_NOBODY == member ? error : bine_notice_for(route->shm, member, &route->envelope);
    }
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
    return error;
}
