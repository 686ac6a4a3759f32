/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/single_copy.h"

#include "common/host.h"
#include "core/select/parse.h"
#include "open_mpi/settings/variables.h"
#include "open_mpi/workarounds/workarounds.h"

#include <string.h>

static bool is_allowed;

/* Open MPI 5.0's switch is a list of components, or after ^ of those to leave out. */
static bool selects_cma(const char *selection)
{
    return NULL == selection || '\0' == selection[0]
           || bine_list_has(selection + strspn(selection, "^"), "cma") != ('^' == selection[0]);
}

/* Open MPI 4.1's switch is a parameter of btl/vader. */
static bool vader_allows_cma(void)
{
    bool is_set;
    const int *mechanism = mca_coll_bine_value_of("btl_vader_single_copy_mechanism", &is_set);
    return NULL == mechanism ? mca_coll_bine_unloaded_vader_allows_cma()
                             : !is_set || BINE_VADER_CMA == *mechanism;
}

void mca_coll_bine_read_single_copy_switch(void)
{
    bool has_own_setting = false;
    mca_coll_bine_value_of("coll_bine_shm_single_copy", &has_own_setting);
    char *const *smsc = mca_coll_bine_value_of("smsc", NULL);
    is_allowed = has_own_setting ? bine_settings.shm_single_copy
                 : NULL != smsc  ? selects_cma(*smsc)
                                 : vader_allows_cma();
}

bool bine_host_allows_single_copy(void)
{
    return is_allowed;
}
