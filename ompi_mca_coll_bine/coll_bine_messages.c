/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Messages to the user. The help file is compiled in, because opal_show_help() cannot find one
 * beside a plugin that is installed outside Open MPI.
 */

#include "coll_bine.h"

#include "opal/util/output.h"
#include "runtime/exchange.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RULE "--------------------------------------------------------------------------\n"
#define LONGEST_MESSAGE 8192

/* How long other ranks give rank 0 to report a fault that it has probably found too. */
#define PATIENCE_SECONDS 10

static const char help_text[] =
#include "coll_bine_help_text.h"
    ;

static void show_help(const char *topic, va_list values)
{
    char heading[64];
    snprintf(heading, sizeof(heading), "\n[%s]\n", topic);
    const char *start = strstr(help_text, heading) + strlen(heading);

    char format[1024];
    snprintf(format, sizeof(format), "%.*s", (int) (strstr(start, "\n#") - start), start);
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof(message), format, values);
    fprintf(stderr, RULE "%s\n" RULE, message);
}

void mca_coll_bine_show_help(const char *topic, ...)
{
    va_list values;
    va_start(values, topic);
    show_help(topic, values);
    va_end(values);
}

void mca_coll_bine_stop_job(const char *topic, ...)
{
    for (int second = 0; second < PATIENCE_SECONDS && 0 != bine_process_rank(); ++second) {
        sleep(1);
    }
    va_list values;
    va_start(values, topic);
    show_help(topic, values);
    va_end(values);
    bine_abort_job();
}

void mca_coll_bine_stop_together(ompi_communicator_t *comm)
{
    uint64_t nothing = 0;
    bine_exchange_maxima(&nothing, 1, comm);
    bine_abort_job();
}

void mca_coll_bine_log(int level, const char *format, ...)
{
    if (mca_coll_bine_component.verbose < level) {
        return;
    }
    char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    opal_output(0, "coll:bine: %s", message);
}
