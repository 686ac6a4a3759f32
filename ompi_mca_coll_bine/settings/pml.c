/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "settings/pml.h"

#include "settings/variables.h"

mca_coll_bine_pml_t mca_coll_bine_pml;

void mca_coll_bine_find_pml(void)
{
    /* The PMLs that lost are closed by now, and their parameters have gone with them. */
    mca_coll_bine_pml =
        NULL != mca_coll_bine_value_of("pml_ucx_priority", NULL)       ? MCA_COLL_BINE_UCX
        : NULL != mca_coll_bine_value_of("pml_cm_free_list_num", NULL) ? MCA_COLL_BINE_CM
        : NULL != mca_coll_bine_value_of("pml_ob1_priority", NULL)     ? MCA_COLL_BINE_OB1
                                                                       : MCA_COLL_BINE_OTHER_PML;
}
