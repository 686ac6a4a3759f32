/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The checks of `bine doctor` that concern Open MPI's other components. */

#include "coll_bine.h"

#include "common/doctor.h"
#include "core/select/parse.h"
#include "open_mpi/discovery/topology.h"
#include "open_mpi/settings/priorities.h"
#include "open_mpi/settings/stock_algorithms.h"

static bool find_outranker(bine_collective_t collective, bine_form_t form, bine_line_t *obstacle)
{
    const char *outranker = mca_coll_bine_outranker(collective, form);
    if (NULL != outranker) {
        snprintf(obstacle->text, sizeof(obstacle->text),
                 "coll/%s outranks bine. Remedy: set coll_bine_priority above coll_%s_priority",
                 outranker, outranker);
    }
    return NULL != outranker;
}

/* Reports settings that take no calls from bine in this job, but may surprise the site. */
static void check_other_components(const bine_discovery_t *found)
{
    if ('\0' != mca_coll_bine_tuned_rules_file()[0]) {
        BINE_DOCTOR_SAYS(
            "note",
            "bine ignores coll/tuned's rules in %s. Remedy: to keep them for a collective, set its "
            "coll_bine_COLLECTIVE_algorithm to fallback",
            mca_coll_bine_tuned_rules_file());
    }
    if (bine_list_has(mca_coll_bine_higher_components(), "han")
        && NULL == mca_coll_bine_outranker(BINE_ALLREDUCE, BINE_BLOCKING)) {
        BINE_DOCTOR_SAYS(
            "problem",
            "coll/han has declined this job of %d node(s), but it outranks bine and will win on "
            "two "
            "nodes or more. Remedy: set coll_bine_priority above coll_han_priority",
            bine_call_clusters(&(bine_call_t){.topology = found->map->topology}, BINE_NODE));
    }
}

void mca_coll_bine_diagnose(void)
{
    if (bine_settings.doctor) {
        bine_doctor_examine(mca_coll_bine_world(), BINE_FORM_COUNT, find_outranker,
                            check_other_components);
    }
}
