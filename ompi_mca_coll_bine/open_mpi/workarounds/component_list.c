/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Adds the coll components that a user's list has left out. workarounds.h says why. */

#include "open_mpi/workarounds/workarounds.h"

#include "coll_bine.h"
#include "core/select/parse.h"
#include "opal/mca/base/base.h"

static const char *const required[] = {
    "basic",   "libnbc", "self", "inter",
#if BINE_HAS_FAULT_TOLERANCE
    "ftagree",
#endif
};

/* Opens one component through a copy of the framework that selects only that one. */
static int add_component(const char *name)
{
    mca_base_framework_t copy = ompi_coll_base_framework;
    copy.framework_selection = (char *) name;
    OBJ_CONSTRUCT(&copy.framework_components, opal_list_t);
    OBJ_CONSTRUCT(&copy.framework_failed_components, opal_list_t);

    int error = mca_base_framework_components_register(&copy, MCA_BASE_REGISTER_DEFAULT);
    if (OPAL_SUCCESS == error) {
        error = mca_base_framework_components_open(&copy, MCA_BASE_OPEN_DEFAULT);
    }

    /* Open MPI is walking the real list, and would open anything appended a second time. */
    opal_list_item_t *item;
    while (NULL != (item = opal_list_remove_first(&copy.framework_components))) {
        opal_list_prepend(&ompi_coll_base_framework.framework_components, item);
    }
    OBJ_DESTRUCT(&copy.framework_components);
    OPAL_LIST_DESTRUCT(&copy.framework_failed_components);
    return error;
}

void mca_coll_bine_add_required_components(void)
{
    const char *selection = ompi_coll_base_framework.framework_selection;
    if (!bine_settings.supply_components || NULL == selection || '\0' == selection[0]
        || '^' == selection[0]) {
        return;
    }
    for (size_t i = 0; i < sizeof(required) / sizeof(required[0]); ++i) {
        if (!bine_list_has(selection, required[i])) {
            /* A site may have built without one; Open MPI complains if it is really needed. */
            bool was_added = OPAL_SUCCESS == add_component(required[i]);
            bine_log(0 == bine_host_process_rank() ? 1 : 2, "%s coll/%s to the list \"%s\"",
                     was_added ? "added" : "could not add", required[i], selection);
        }
    }
}
