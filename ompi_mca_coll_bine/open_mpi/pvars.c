/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Registers the totals of common/counters.h as MPI_T performance variables. */

#include "coll_bine.h"

#include "common/counters.h"
#include "opal/mca/base/mca_base_pvar.h"

#include <stdio.h>

/* A variable's context points to its index here. */
static int indices[BINE_TOTALS];

static int read_pvar(const mca_base_pvar_t *variable, void *values, void *object)
{
    (void) object;
    bine_total_read(*(const int *) variable->ctx, values);
    return OMPI_SUCCESS;
}

static int tell_length(mca_base_pvar_t *variable, mca_base_pvar_event_t event, void *object,
                       int *length)
{
    (void) object;
    if (MCA_BASE_PVAR_HANDLE_BIND == event) {
        *length = bine_total_at(*(const int *) variable->ctx).length;
    }
    return OMPI_SUCCESS;
}

void mca_coll_bine_register_counters(void)
{
    for (int i = 0; i < BINE_TOTALS; ++i) {
        bine_total_t total = bine_total_at(indices[i] = i);
        char help[256];
        snprintf(help, sizeof(help),
                 "%s of %s in this process, indexed by the values of coll_bine_%s_algorithm",
                 total.counts_bytes ? "Bytes" : "Calls",
                 bine_form_name(total.collective, total.form),
                 bine_collective_name(total.collective));
        /* A job can do without a counter, so a failure is left for the tool to find. */
        (void) mca_base_component_pvar_register(
            &mca_coll_bine_component.collm_version, total.name, help, OPAL_INFO_LVL_4,
            total.counts_bytes ? MCA_BASE_PVAR_CLASS_AGGREGATE : MCA_BASE_PVAR_CLASS_COUNTER,
            MCA_BASE_VAR_TYPE_UNSIGNED_LONG_LONG, NULL, MCA_BASE_VAR_BIND_NO_OBJECT,
            MCA_BASE_PVAR_FLAG_READONLY | MCA_BASE_PVAR_FLAG_CONTINUOUS, read_pvar, NULL,
            tell_length, &indices[i]);
    }
}
