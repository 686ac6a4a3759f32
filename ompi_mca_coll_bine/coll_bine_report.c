/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Prints the calls and bytes of each decision at exit. */

#include "coll_bine_component.h"

#include "coll_bine.h"
#include "coll_bine_findings.h"
#include "settings/priorities.h"
#include "settings/stock_algorithms.h"
#include "runtime/tally.h"

#include <stdio.h>
#include <stdlib.h>

static void print_row(const bine_tally_t *tally, void *stream)
{
    if (0 == tally->calls) {
        return;
    }
    const bine_decision_t *decision = &tally->decision;
    fprintf(stream, "[bine] %-25s %-26s %10zu %14zu",
            bine_form_name(tally->collective, tally->form), bine_decision_name(decision),
            tally->calls, tally->bytes);
    if (NULL != decision->refused) {
        fprintf(stream, "  instead of %s: %s", decision->refused->name, decision->broken->reason);
    } else if (NULL == decision->algorithm || decision->is_second_best) {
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

    fprintf(stream, "[bine] %-25s %-26s %10s %14s  reason (rank %d)\n", "collective", "algorithm",
            "calls", "bytes", bine_process_rank());
    bine_tallies_visit(print_row, stream);
    mca_coll_bine_report_findings(stream);
    mca_coll_bine_report_outranking(stream);
    mca_coll_bine_report_tuned_rules(stream);
    if (NULL != buffer && 0 == fclose(buffer)) {
        fputs(text, stderr);
    }
    free(text);
}

void mca_coll_bine_report(void)
{
    int level = mca_coll_bine_component.report;
    if (level >= 2 || (1 == level && 0 == bine_process_rank())) {
        print_report();
    }
}
