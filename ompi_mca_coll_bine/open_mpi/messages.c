/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Messages to the user (help texts, mistakes and the log), and the paths of output files. */

#include "coll_bine.h"

#include "opal/util/output.h"
#include "opal/util/show_help.h"
#include "open_mpi/discovery/exchange.h"
#include "open_mpi/workarounds/workarounds.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define LONGEST_MESSAGE 8192

static char mistake[LONGEST_MESSAGE];

/*
 * bine prints help texts itself. opal_show_help() would send them to the launcher, where an abort
 * may overtake them, and where one is dropped if its topic has been shown with other values.
 */
static void format_help(char *message, const char *topic, va_list values)
{
#if BINE_IN_OPEN_MPI
    char *text = opal_show_help_vstring("help-mpi-coll-bine.txt", topic, true, values);
#else
    char *text = mca_coll_bine_compiled_help(topic, values);
#endif
    snprintf(message, LONGEST_MESSAGE, "%s", NULL == text ? topic : text);
    free(text);
}

void bine_show_help(const char *topic, ...)
{
    char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, topic);
    format_help(message, topic, values);
    va_end(values);
    fputs(message, stderr);
}

void bine_note_mistake(const char *topic, ...)
{
    if (!mca_coll_bine_has_mistake()) {
        va_list values;
        va_start(values, topic);
        format_help(mistake, topic, values);
        va_end(values);
    }
}

bool mca_coll_bine_has_mistake(void)
{
    return '\0' != mistake[0];
}

void mca_coll_bine_stop_together(bool is_reporter, ompi_communicator_t *comm)
{
    if (is_reporter) {
        fputs(mistake, stderr);
    }
    /* This is a barrier, so that no rank aborts before the message is out. */
    uint64_t nothing = 0;
    bine_exchange_maxima(&nothing, 1, comm);
    bine_abort_job();
}

void bine_log(int level, const char *format, ...)
{
    if (bine_settings.verbose < level) {
        return;
    }
    char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    opal_output(0, "coll:bine: %s", message);
}

bine_output_path_t bine_output_path(const char *name)
{
    bine_output_path_t path = {""};
    char directory[PATH_MAX] = "";
    char job[16] = "";
    if (NULL == name || '\0' == name[0]) {
        return path;
    }
    bool is_relative = '/' != name[0] && NULL != getcwd(directory, sizeof(directory));
    if (NULL != getenv("OMPI_PARENT_PORT")) {
        snprintf(job, sizeof(job), ".%u", (unsigned) OMPI_PROC_MY_NAME->jobid);
    }
    snprintf(path.text, sizeof(path.text), "%s%s%s%s", is_relative ? directory : "",
             is_relative ? "/" : "", name, job);
    return path;
}
