/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The MCA parameters: their names, defaults and help. */

#include "coll_bine_variables.h"

#include "plan/arithmetic.h"

#include <stdio.h>

#define READ_ONLY(name, level, help)                                                               \
    ((mca_coll_bine_variable_t){(name), (help), OPAL_INFO_LVL_##level, false})
#define SETTABLE(name, level, help)                                                                \
    ((mca_coll_bine_variable_t){(name), (help), OPAL_INFO_LVL_##level, true})

static void register_choice(bine_collective_t collective, mca_coll_bine_choice_t *choice)
{
    const char *prefix = bine_collective_name(collective);
    char name[64];
    char help[256];
    *choice = (mca_coll_bine_choice_t){.algorithm = BINE_AUTO};

    snprintf(name, sizeof(name), "%s_algorithm", prefix);
    snprintf(help, sizeof(help),
             "Algorithm for %s, by name or number: auto chooses for each call, fallback leaves it "
             "to the component underneath, and \"bine list %s\" describes the others",
             prefix, prefix);
    mca_coll_bine_register_algorithm(SETTABLE(name, 5, help), collective, &choice->algorithm);

    snprintf(name, sizeof(name), "%s_segment_size", prefix);
    snprintf(help, sizeof(help),
             "Bytes in each pipelined segment of a long %s message, such as 64k (0: the "
             "algorithm's own choice)",
             prefix);
    mca_coll_bine_register_size(SETTABLE(name, 5, help), &choice->segment_size);
}

int mca_coll_bine_register_parameters(void)
{
    mca_coll_bine_component_t *component = &mca_coll_bine_component;

    component->priority = 50;
    mca_coll_bine_register_int(
        READ_ONLY("priority", 6, "Priority of the component; the default is above tuned and han"),
        &component->priority);

    component->strict = false;
    mca_coll_bine_register_bool(
        SETTABLE("strict", 4,
                 "Fail a call that the forced algorithm cannot serve, instead of falling back"),
        &component->strict);

    component->verbose = 0;
    mca_coll_bine_register_int(
        SETTABLE("verbose", 4,
                 "Log decisions as they are made (0: no; 1: on the first rank; 2: on all ranks)"),
        &component->verbose);

    component->report = 0;
    mca_coll_bine_register_int(
        SETTABLE("report", 4,
                 "Print calls and bytes per algorithm at exit, with the reasons for fallbacks "
                 "(0: no; 1: on rank 0; 2: on all ranks)"),
        &component->report);

    component->cache_size = 64 * BINE_MIB;
    mca_coll_bine_register_size(
        SETTABLE("cache_size", 6,
                 "Most bytes of scratch buffers and prepared programs that a process keeps "
                 "between calls"),
        &component->cache_size);

    component->supply_components = true;
    mca_coll_bine_register_bool(
        READ_ONLY("supply_components", 9,
                  "Add basic, libnbc, self and inter to a list of coll components that lacks them, "
                  "such as \"bine,tuned\""),
        &component->supply_components);

    for (int collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        register_choice((bine_collective_t) collective, &component->choices[collective]);
    }
    return OMPI_SUCCESS;
}
