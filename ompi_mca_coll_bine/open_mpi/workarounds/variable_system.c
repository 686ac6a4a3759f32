/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Reaches into the MCA variable system where its interface falls short. See workarounds.h. */

#include "open_mpi/workarounds/workarounds.h"

#include "opal/mca/base/mca_base_vari.h"

#include <stdio.h>
#include <stdlib.h>

const char *mca_coll_bine_typed_value(const char *full_name)
{
    int index;
    const mca_base_var_t *variable;
    if (OPAL_SUCCESS != mca_base_var_find_by_name(full_name, &index)
        || OPAL_SUCCESS != mca_base_var_get(index, &variable)) {
        return NULL;
    }
    char name[128];
    snprintf(name, sizeof(name), OPAL_MCA_PREFIX "%s", full_name);
    const mca_base_var_file_value_t *line = variable->mbv_file_value;
    const char *text = MCA_BASE_VAR_SOURCE_ENV == variable->mbv_source ? getenv(name)
                       : NULL == line                                  ? NULL
                                                                       : line->mbvfv_value;
    return NULL == text || '\0' == text[0] ? NULL : text;
}

static int accept_any_text(mca_base_var_enum_t *self, const char *text, int *value)
{
    (void) self;
    (void) text;
    *value = 0;
    return OPAL_SUCCESS;
}

mca_base_var_enum_t *mca_coll_bine_unparsed_enum(const char *name,
                                                 const mca_base_var_enum_value_t *values)
{
    mca_base_var_enum_t *enumeration = NULL;
    if (OPAL_SUCCESS == mca_base_var_enum_create(name, values, &enumeration)) {
        enumeration->value_from_string = accept_any_text;
    }
    return enumeration;
}

bool mca_coll_bine_unloaded_vader_allows_cma(void)
{
    static const mca_base_var_enum_value_t mechanisms[] = {{0, "xpmem"},    {BINE_VADER_CMA, "cma"},
                                                           {2, "knem"},     {3, "none"},
                                                           {4, "emulated"}, {0, NULL}};
    int mechanism = BINE_VADER_CMA;
    mca_base_var_enum_t *values = NULL;
    if (OPAL_SUCCESS != mca_base_var_enum_create("mechanisms", mechanisms, &values)) {
        return false;
    }
    int index = mca_base_var_register("opal", "btl", "vader", "single_copy_mechanism", NULL,
                                      MCA_BASE_VAR_TYPE_INT, values, 0, MCA_BASE_VAR_FLAG_SETTABLE,
                                      OPAL_INFO_LVL_3, MCA_BASE_VAR_SCOPE_GROUP, &mechanism);
    mca_base_var_deregister(index);
    OBJ_RELEASE(values);
    return index >= 0 && BINE_VADER_CMA == mechanism;
}
