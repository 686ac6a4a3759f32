/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/report.h"

#include "engine/calls/findings.h"
#include "engine/run/counters.h"
#include "engine/settings.h"

#include <stdlib.h>

static void print_row(const bine_counter_t *counter, void *stream)
{
    if (0 == counter->calls) {
        return;
    }
    const bine_decision_t *decision = &counter->decision;
    fprintf(stream, "[bine] %-25s %-26s %10zu %14zu",
            bine_form_name(counter->collective, counter->form), bine_decision_name(decision),
            (size_t) counter->calls, (size_t) counter->bytes);
    if (NULL != decision->refused) {
        fprintf(stream, "  instead of %s: %s", decision->refused->name, decision->broken->reason);
    } else if (NULL == decision->algorithm || decision->is_second_best) {
        fprintf(stream, "  %s", decision->why);
    }
    fputc('\n', stream);
}

void bine_report(void (*add_notes)(FILE *stream))
{
    if (bine_settings.report < (0 == bine_host_process_rank() ? 1 : 2)) {
        return;
    }
    /* One write keeps the tables of different ranks apart. */
    char *text = NULL;
    size_t length = 0;
    FILE *buffer = open_memstream(&text, &length);
    FILE *stream = NULL == buffer ? stderr : buffer;

    fprintf(stream, "[bine] %-25s %-26s %10s %14s  reason (rank %d)\n", "collective", "algorithm",
            "calls", "bytes", bine_host_process_rank());
    bine_counters_visit(print_row, stream);
    bine_findings_report(stream);
    if (NULL != add_notes) {
        add_notes(stream);
    }
    if (NULL != buffer && 0 == fclose(buffer)) {
        fputs(text, stderr);
    }
    free(text);
}
