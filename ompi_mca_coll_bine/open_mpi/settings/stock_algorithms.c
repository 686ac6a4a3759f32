/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/stock_algorithms.h"

#include "open_mpi/settings/variables.h"

#include <limits.h>

mca_coll_bine_stock_algorithm_t mca_coll_bine_stock_algorithms[BINE_COLLECTIVE_COUNT]
                                                              [BINE_FORM_COUNT];

static char rules_file[PATH_MAX];

static void read_algorithm(const char *component, const char *function, bool applies,
                           mca_coll_bine_stock_algorithm_t *forced)
{
    snprintf(forced->parameter, sizeof(forced->parameter), "coll_%s_%s_algorithm", component,
             function);
    const int *number = mca_coll_bine_value_of(forced->parameter, NULL);
    forced->number = applies && NULL != number ? *number : 0;
    snprintf(forced->reason, sizeof(forced->reason), "coll_%s_%s_algorithm is set", component,
             function);
    forced->constraint.reason = forced->reason;
}

void mca_coll_bine_read_stock_algorithms(void)
{
    /* tuned ignores both kinds of setting without this switch. */
    const bool *is_dynamic = mca_coll_bine_value_of("coll_tuned_use_dynamic_rules", NULL);
    const int *priority = mca_coll_bine_value_of("coll_tuned_priority", NULL);
    bool applies = NULL != is_dynamic && *is_dynamic && NULL != priority && *priority >= 0;

    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        mca_coll_bine_stock_algorithm_t *forms = mca_coll_bine_stock_algorithms[i];
        read_algorithm("tuned", bine_collective_name((bine_collective_t) i), applies,
                       &forms[BINE_BLOCKING]);
        /* libnbc's persistent requests follow the nonblocking form's parameter. */
        const char *nonblocking = bine_form_name((bine_collective_t) i, BINE_NONBLOCKING);
        read_algorithm("libnbc", nonblocking, true, &forms[BINE_NONBLOCKING]);
        read_algorithm("libnbc", nonblocking, true, &forms[BINE_PERSISTENT]);
    }

    /* Copied, because tuned may be closed before the report is printed. */
    char *const *path = mca_coll_bine_value_of("coll_tuned_dynamic_rules_filename", NULL);
    snprintf(rules_file, sizeof(rules_file), "%s",
             applies && NULL != path && NULL != *path ? *path : "");
}

const char *mca_coll_bine_tuned_rules_file(void)
{
    return rules_file;
}

void mca_coll_bine_report_tuned_rules(FILE *stream)
{
    if ('\0' != rules_file[0]) {
        fprintf(stream,
                "[bine] note: calls that bine serves do not follow coll/tuned's rules in %s\n",
                rules_file);
    }
}

const bine_constraint_t *bine_host_claim(bine_collective_t collective, bine_form_t form)
{
    const mca_coll_bine_stock_algorithm_t *forced =
        &mca_coll_bine_stock_algorithms[collective][form];
    return 0 == forced->number ? NULL : &forced->constraint;
}
