/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/route.h"

#include "engine/shm/bell.h"
#include "engine/shm/message.h"

bine_lock_t bine_shm_lock = BINE_UNLOCKED;

static bine_shm_t *watched; /* a list, under the lock */

static int answer_bells(void)
{
    /* If another thread has the lock, the next poll answers the bells. */
    if (bine_try_lock(&bine_shm_lock)) {
        for (bine_shm_t *shm = watched; NULL != shm; shm = shm->next) {
            bine_bell_answer(shm);
        }
        bine_unlock(&bine_shm_lock);
    }
    return 0;
}

void bine_bell_watch(bine_shm_t *shm)
{
    bine_lock(&bine_shm_lock);
    if (NULL == watched) {
        bine_host_add_poll(answer_bells, false);
    }
    shm->next = watched;
    watched = shm;
    bine_unlock(&bine_shm_lock);
}

void bine_bell_unwatch(bine_shm_t *shm)
{
    bine_lock(&bine_shm_lock);
    bine_shm_t **link = &watched;
    while (*link != shm) {
        link = &(*link)->next;
    }
    *link = shm->next;
    if (NULL == watched) {
        bine_host_remove_poll(answer_bells);
    }
    bine_unlock(&bine_shm_lock);
}

void bine_route_send_notices(const bine_route_t *route, int error)
{
    bine_lock(&bine_shm_lock);
    for (unsigned i = 0; i < route->members->count; ++i) {
        int member = route->members->of_rank[i];
        if (BINE_NOBODY != member && route->shm->me != member) {
            bine_notice_send(route->shm, member, &route->envelope, error);
        }
    }
    bine_unlock(&bine_shm_lock);
}

int bine_route_find_notice(const bine_route_t *route)
{
    int error = BINE_SUCCESS;
    bine_lock(&bine_shm_lock);
    for (unsigned i = 0; BINE_SUCCESS == error && i < route->members->count; ++i) {
        int member = route->members->of_rank[i];
        error =
            BINE_NOBODY == member ? error : bine_notice_for(route->shm, member, &route->envelope);
    }
    bine_unlock(&bine_shm_lock);
    return error;
}
