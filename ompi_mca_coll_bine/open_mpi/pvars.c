/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The report's counters as MPI_T performance variables. Each is an array indexed by algorithm
 * number, which takes two variables for a collective instead of two for each algorithm. They are
 * summed when read, so a call pays nothing.
 */

#include "coll_bine.h"

#include "engine/run/counters.h"
#include "opal/mca/base/mca_base_pvar.h"

#include <stdio.h>
#include <string.h>

typedef struct pvar_t {
    bine_collective_t collective;
    bine_form_t form;
    bool counts_bytes;
    int length;
} pvar_t;

static pvar_t pvars[BINE_COLLECTIVE_COUNT][BINE_FORM_COUNT][2];

typedef struct reading_t {
    const pvar_t *pvar;
    unsigned long long *sums;
} reading_t;

static void add_counter(const bine_counter_t *counter, void *context)
{
    const reading_t *reading = context;
    const bine_algorithm_t *algorithm = counter->decision.algorithm;
    if (counter->collective == reading->pvar->collective && counter->form == reading->pvar->form) {
        reading->sums[NULL == algorithm ? BINE_FALLBACK : algorithm->number] +=
            (unsigned long long) (reading->pvar->counts_bytes ? counter->bytes : counter->calls);
    }
}

static int read_pvar(const mca_base_pvar_t *variable, void *values, void *object)
{
    (void) object;
    const pvar_t *pvar = variable->ctx;
    memset(values, 0, (size_t) pvar->length * sizeof(unsigned long long));
    bine_counters_visit(add_counter, &(reading_t){pvar, values});
    return OMPI_SUCCESS;
}

static int tell_length(mca_base_pvar_t *variable, mca_base_pvar_event_t event, void *object,
                       int *length)
{
    (void) object;
    if (MCA_BASE_PVAR_HANDLE_BIND == event) {
        *length = ((const pvar_t *) variable->ctx)->length;
    }
    return OMPI_SUCCESS;
}

static void register_pvar(bine_collective_t collective, bine_form_t form, bool counts_bytes)
{
    pvar_t *pvar = &pvars[collective][form][counts_bytes];
    *pvar = (pvar_t){collective, form, counts_bytes, BINE_FALLBACK + 1};
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(collective, algorithm)) {
        pvar->length = algorithm->number + 1;
    }

    const char *prefix = bine_form_name(collective, form);
    char name[64];
    char help[256];
    snprintf(name, sizeof(name), "%s_%s", prefix, counts_bytes ? "bytes" : "calls");
    snprintf(help, sizeof(help),
             "%s of %s in this process, indexed by the values of coll_bine_%s_algorithm",
             counts_bytes ? "Bytes" : "Calls", prefix, bine_collective_name(collective));

    /* A job can do without a counter, so a failure is left for the tool to find. */
    (void) mca_base_component_pvar_register(
        &mca_coll_bine_component.collm_version, name, help, OPAL_INFO_LVL_4,
        counts_bytes ? MCA_BASE_PVAR_CLASS_AGGREGATE : MCA_BASE_PVAR_CLASS_COUNTER,
        MCA_BASE_VAR_TYPE_UNSIGNED_LONG_LONG, NULL, MCA_BASE_VAR_BIND_NO_OBJECT,
        MCA_BASE_PVAR_FLAG_READONLY | MCA_BASE_PVAR_FLAG_CONTINUOUS, read_pvar, NULL, tell_length,
        pvar);
}

void mca_coll_bine_register_counters(void)
{
    for (int collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        for (int form = 0; form < BINE_FORM_COUNT; ++form) {
            register_pvar((bine_collective_t) collective, (bine_form_t) form, false);
            register_pvar((bine_collective_t) collective, (bine_form_t) form, true);
        }
    }
}
