/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/agreement.h"

#include "coll_bine.h"
#include "common/settings/agreement.h"
#include "core/site/names.h"
#include "open_mpi/settings/priorities.h"
#include "open_mpi/settings/stock_algorithms.h"

#include <stdio.h>
#include <time.h>

#define PRIORITY_KEY "coll.bine.priority"

/* A failed lookup may itself take seconds, so the attempts are limited by their time. */
#define LOOKUP_SECONDS 4
#define LOOKUP_PAUSE_NANOSECONDS 45000000L

void bine_host_own_setting(int index, bine_setting_t *setting)
{
    if (0 == index) {
        const char *names = mca_coll_bine_higher_components();
        setting->number = bine_name_hash(names);
        snprintf(setting->name, sizeof(setting->name), "the priority of another coll component");
        snprintf(setting->value.text, sizeof(setting->value.text), "%s above bine",
                 '\0' == names[0] ? "none" : names);
        return;
    }
    int form = (index - 1) % BINE_FORM_COUNT;
    const mca_coll_bine_stock_algorithm_t *forced =
        &mca_coll_bine_stock_algorithms[(index - 1) / BINE_FORM_COUNT][form];
    setting->number = (uint64_t) forced->number;
    snprintf(setting->name, sizeof(setting->name), "%s%s", forced->parameter,
             BINE_BLOCKING == form ? ", under coll_tuned_use_dynamic_rules" : "");
    snprintf(setting->value.text, sizeof(setting->value.text), "%d", forced->number);
}

void mca_coll_bine_publish_priority(void)
{
    bine_publish_int(PRIORITY_KEY, bine_settings.priority);
}

static bool priority_of(int world_rank, bool fetches, int *priority)
{
    opal_process_name_t name = {OMPI_PROC_MY_NAME->jobid, (opal_vpid_t) world_rank};
    return bine_lookup_int(PRIORITY_KEY, name, fetches, priority);
}

/* Priorities are compared through the modex, as a rank where bine is off joins no exchange. */
static void check_priority(void)
{
    int first;
    if (!priority_of(0, false, &first) || first == bine_settings.priority) {
        return;
    }
    char values[2][16];
    snprintf(values[0], sizeof(values[0]), "%d", first);
    snprintf(values[1], sizeof(values[1]), "%d", bine_settings.priority);

    /* Only the lowest rank that differs reports it. Its abort ends the other ranks. */
    int rank = bine_host_process_rank();
    for (int lower = rank - 1, priority; lower > 0; --lower) {
        if (priority_of(lower, false, &priority) && priority != first) {
            return;
        }
    }
    bine_show_help("different-settings", "coll_bine_priority", values[0], rank, values[1]);
    bine_abort_job();
}

/* If any rank lacks bine, then some rank that has it comes just before one that does not. */
static void check_next_rank(void)
{
    int rank = bine_host_process_rank();
    int next = (rank + 1) % (int) ompi_process_info.num_procs;
    int priority;
    if (next == rank || bine_settings.priority < 0) {
        return;
    }
    /* Some launchers answer "not found" for a rank that has only not published its values yet. */
    time_t start = time(NULL);
    for (int attempt = 1; !priority_of(next, true, &priority); ++attempt) {
        if (time(NULL) - start >= LOOKUP_SECONDS) {
            bine_show_help("not-on-all-ranks", rank, ompi_process_info.nodename, next);
            bine_abort_job();
        }
        nanosleep(&(struct timespec){.tv_nsec = attempt * LOOKUP_PAUSE_NANOSECONDS}, NULL);
    }
}

bool mca_coll_bine_is_in_all_jobs(ompi_communicator_t *comm)
{
    opal_jobid_t checked = OMPI_PROC_MY_NAME->jobid;
    for (int rank = 0; OMPI_COMM_IS_DYNAMIC(comm) && rank < ompi_comm_size(comm); ++rank) {
        opal_process_name_t name = ompi_group_get_proc_name(comm->c_local_group, rank);
        if (name.jobid == checked || name.jobid == OMPI_PROC_MY_NAME->jobid) {
            continue;
        }
        int priority;
        if (!bine_lookup_int(PRIORITY_KEY, name, true, &priority)
            || priority != bine_settings.priority) {
            return false;
        }
        checked = name.jobid;
    }
    return true;
}

void mca_coll_bine_prepare_settings(void)
{
    check_priority();
    check_next_rank();
}
