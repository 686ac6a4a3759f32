/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/messages.h"

#include "common/discovery/exchange.h"
#include "engine/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LONGEST_MESSAGE 8192

static char mistake[LONGEST_MESSAGE];

static void format_help(char *message, const char *topic, va_list values)
{
    char *text = bine_host_format_help(topic, values);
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
    bine_host_print(message);
}

void bine_note_mistake(const char *topic, ...)
{
    if (!bine_has_mistake()) {
        va_list values;
        va_start(values, topic);
        format_help(mistake, topic, values);
        va_end(values);
    }
}

bool bine_has_mistake(void)
{
    return '\0' != mistake[0];
}

void bine_stop_together(bool is_reporter, bine_host_comm_t *comm)
{
    if (is_reporter) {
        bine_host_print(mistake);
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
    bine_host_log(message);
}

void bine_announce_refusal(const bine_host_comm_t *comm, bine_counter_t *counter)
{
    const bine_decision_t *decision = &counter->decision;
    bool fails_alone = bine_settings.strict && BINE_NONBLOCKING == counter->form;
    if ((0 == bine_host_rank(comm) || fails_alone) && !counter->was_announced) {
        counter->was_announced = true;
        bine_show_help(bine_settings.strict ? "refused-strict" : "refused",
                       bine_form_name(counter->collective, counter->form), decision->refused->name,
                       bine_host_size(comm), decision->broken->reason,
                       bine_decision_name(decision));
    }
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
    if (0 != bine_host_spawned_job()) {
        snprintf(job, sizeof(job), ".%u", bine_host_spawned_job());
    }
    snprintf(path.text, sizeof(path.text), "%s%s%s%s", is_relative ? directory : "",
             is_relative ? "/" : "", name, job);
    return path;
}
