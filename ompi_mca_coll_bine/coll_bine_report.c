/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Counts calls and bytes per decision, and prints them at exit. */

#include "coll_bine.h"

#include <stdio.h>
#include <stdlib.h>

static opal_mutex_t lock;
static bine_tally_t *tallies;

void mca_coll_bine_report_open(void)
{
    OBJ_CONSTRUCT(&lock, opal_mutex_t);
}

static bool is_tally_of(const bine_tally_t *tally, bine_collective_t collective,
                        const bine_decision_t *decision)
{
    const bine_decision_t *own = &tally->decision;
    return tally->collective == collective && own->algorithm == decision->algorithm
           && own->refused == decision->refused && own->broken == decision->broken
           && (NULL != own->algorithm || own->why == decision->why);
}

bine_tally_t *mca_coll_bine_tally(bine_collective_t collective, const bine_decision_t *decision)
{
    OPAL_THREAD_LOCK(&lock);
    bine_tally_t **link = &tallies;
    while (NULL != *link && (*link)->collective <= collective
           && !is_tally_of(*link, collective, decision)) {
        link = &(*link)->next;
    }
    bine_tally_t *tally = *link;
    if (NULL == tally || tally->collective != collective) {
        tally = malloc(sizeof(*tally));
        if (NULL != tally) {
            *tally = (bine_tally_t){.collective = collective, .decision = *decision, .next = *link};
            *link = tally;
        }
    }
    OPAL_THREAD_UNLOCK(&lock);
    return tally;
}

static void print_row(FILE *stream, const bine_tally_t *tally)
{
    const bine_decision_t *decision = &tally->decision;
    fprintf(stream, "[bine] %-20s %-26s %10zu %14zu", bine_collective_name(tally->collective),
            mca_coll_bine_decision_name(decision), tally->calls, tally->bytes);
    if (NULL != decision->refused) {
        fprintf(stream, "  instead of %s: %s", decision->refused->name, decision->broken->reason);
    } else if (NULL == decision->algorithm) {
        fprintf(stream, "  %s", decision->why);
    }
    fputc('\n', stream);
}

static void print_report(void)
{
    /* One write keeps the tables of different ranks apart. */
    char *text = NULL;
    size_t length = 0;
    FILE *buffer = open_memstream(&text, &length);
    FILE *stream = NULL == buffer ? stderr : buffer;

    fprintf(stream, "[bine] %-20s %-26s %10s %14s  reason (rank %d)\n", "collective", "algorithm",
            "calls", "bytes", bine_process_rank());
    for (const bine_tally_t *tally = tallies; NULL != tally; tally = tally->next) {
        if (0 != tally->calls) {
            print_row(stream, tally);
        }
    }
    if (NULL != buffer && 0 == fclose(buffer)) {
        fputs(text, stderr);
    }
    free(text);
}

void mca_coll_bine_report_close(void)
{
    int level = mca_coll_bine_component.report;
    if (level >= 2 || (1 == level && 0 == bine_process_rank())) {
        print_report();
    }
    while (NULL != tallies) {
        bine_tally_t *next = tallies->next;
        free(tallies);
        tallies = next;
    }
    OBJ_DESTRUCT(&lock);
}
