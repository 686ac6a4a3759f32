/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/lifetime.h"

#include "core/site/fingerprint.h"
#include "diagnosis/check/check.h"
#include "diagnosis/profile/collect.h"
#include "diagnosis/symbols.h"
#include "diagnosis/watchdog/watchdog.h"

void bine_diagnosis_open(void)
{
    if (bine_is_profiling()) {
        bine_collect_open();
    }
}

void bine_diagnosis_close(void)
{
    if (bine_is_profiling()) {
        bine_collect_finish();
    }
    bine_tallies_close();
    bine_symbols_close();
}

/* Communicators with one context id have no rank in common. */
static uint64_t identity_of(bine_host_comm_t *comm)
{
    uint64_t first = (uint64_t) bine_world_rank_of(comm, 0);
    return bine_fingerprint_add(bine_fingerprint_add(bine_host_context_id(comm), first),
                                (uint64_t) bine_host_size(comm))
           | 1;
}

void bine_diagnosis_add(bine_observed_t *observed, bine_comm_t *comm, bool descends_from_world,
                        bool can_check)
{
    observed->comm = comm;
    observed->identity = descends_from_world ? identity_of(comm->host) : 0;
    observed->is_checked = bine_settings.check && can_check;
    observed->first_tag = comm->channels.first_diagnosis_tag;
    bine_observed_add(observed);
}

void bine_diagnosis_remove(bine_observed_t *observed, bool is_world)
{
    if (is_world) {
        bine_watchdog_close();
    }
    bine_observed_remove(observed);
    bine_check_close(observed);
}

void bine_diagnosis_start(bine_observed_t *world)
{
    bool has_watchdog = bine_settings.check || bine_settings.watchdog.seconds > 0;
    if ((has_watchdog && !bine_watchdog_open(world))
        || (bine_is_profiling() && !bine_collect_join(world))) {
        bine_show_help("no-diagnosis");
        bine_abort_job();
    }
}

void bine_diagnosis_finalize(bine_observed_t *world)
{
    bine_watchdog_note_finalize();
    if (world->is_checked) {
        bine_check_finalize(world);
    }
    if (bine_is_profiling()) {
        bine_collect_finish();
    }
}
