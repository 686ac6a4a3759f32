/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/counters.h"

#include <stdlib.h>

/* This is always taken, since an MPI_T tool may read at any time and from any thread. */
static bine_lock_t lock = BINE_UNLOCKED;
static bine_counter_t *counters;

bool bine_counters_are_watched;
static _Thread_local const bine_counter_t *first_counted;

static int position_of(bine_collective_t collective, bine_form_t form)
{
    return (int) collective * BINE_FORM_COUNT + (int) form;
}

static bool are_alike(const bine_decision_t *a, const bine_decision_t *b)
{
    return a->algorithm == b->algorithm && a->refused == b->refused && a->broken == b->broken
           && a->is_second_best == b->is_second_best && (NULL != a->algorithm || a->why == b->why);
}

bine_counter_t *bine_counter_of(bine_collective_t collective, bine_form_t form,
                                const bine_decision_t *decision)
{
    int position = position_of(collective, form);
    bine_counter_t *counter = NULL;
    pthread_mutex_lock(&lock);
    bine_counter_t **link = &counters;
    for (; NULL == counter && NULL != *link
           && position_of((*link)->collective, (*link)->form) <= position;
         link = &(*link)->next) {
        if (position_of((*link)->collective, (*link)->form) == position
            && are_alike(&(*link)->decision, decision)) {
            counter = *link;
        }
    }
    if (NULL == counter && NULL != (counter = malloc(sizeof(*counter)))) {
        *counter = (bine_counter_t){
            .collective = collective, .form = form, .decision = *decision, .next = *link};
        *link = counter;
    }
    pthread_mutex_unlock(&lock);
    return counter;
}

void bine_counter_note(const bine_counter_t *counter)
{
    first_counted = NULL == first_counted ? counter : first_counted;
}

void bine_counters_watch(void)
{
    bine_counters_are_watched = true;
}

const bine_counter_t *bine_counter_take_first(void)
{
    const bine_counter_t *counter = first_counted;
    first_counted = NULL;
    return counter;
}

void bine_counters_visit(void (*visit)(const bine_counter_t *counter, void *state), void *state)
{
    pthread_mutex_lock(&lock);
    for (const bine_counter_t *counter = counters; NULL != counter; counter = counter->next) {
        visit(counter, state);
    }
    pthread_mutex_unlock(&lock);
}

void bine_counters_free(void)
{
    pthread_mutex_lock(&lock);
    while (NULL != counters) {
        bine_counter_t *next = counters->next;
        free(counters);
        counters = next;
    }
    pthread_mutex_unlock(&lock);
}
