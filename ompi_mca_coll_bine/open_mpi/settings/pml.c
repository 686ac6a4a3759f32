/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/pml.h"

#include "core/select/parse.h"
#include "opal/mca/btl/base/base.h"
#include "open_mpi/settings/variables.h"

/* A BTL's eager limit includes ob1's header, which is shorter than this. */
#define HEADER_BYTES 96

/* mtl/ofi injects only in a blocking send. Most of its providers take this much. */
#define INJECTED_BYTES 64

mca_coll_bine_pml_t mca_coll_bine_pml;
size_t bine_host_injected_bytes;

void mca_coll_bine_find_pml(void)
{
    /* The PMLs that lost are closed by now, and their parameters have gone with them. */
    mca_coll_bine_pml =
        NULL != mca_coll_bine_value_of("pml_ucx_priority", NULL)       ? MCA_COLL_BINE_UCX
        : NULL != mca_coll_bine_value_of("pml_cm_free_list_num", NULL) ? MCA_COLL_BINE_CM
        : NULL != mca_coll_bine_value_of("pml_ob1_priority", NULL)     ? MCA_COLL_BINE_OB1
                                                                       : MCA_COLL_BINE_OTHER_PML;
    bine_host_injected_bytes = MCA_COLL_BINE_CM == mca_coll_bine_pml ? INJECTED_BYTES + 1 : 0;
}

/* Only ob1 shows its transports. It takes the most exclusive one that reaches a peer. */
mca_coll_bine_wire_t mca_coll_bine_find_wire(void)
{
    mca_coll_bine_wire_t wire = {0};
    if (MCA_COLL_BINE_OB1 != mca_coll_bine_pml) {
        return wire;
    }
    int64_t best = -1;
    mca_btl_base_selected_module_t *btl;
    OPAL_LIST_FOREACH (btl, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t) {
        const char *name = btl->btl_component->btl_version.mca_component_name;
        const mca_btl_base_module_t *module = btl->btl_module;
        /* A shared-memory BTL ranks last. It counts only because faked nodes may have no other. */
        int64_t merit =
            bine_list_has("sm,smcuda,vader", name) ? 0 : 1 + (int64_t) module->btl_exclusivity;
        if (0 != strcmp(name, "self") && 0 != (module->btl_flags & MCA_BTL_FLAGS_SEND)
            && merit > best) {
            best = merit;
            wire.is_tcp = 0 == strcmp(name, "tcp");
            wire.eager_bytes =
                module->btl_eager_limit > HEADER_BYTES ? module->btl_eager_limit - HEADER_BYTES : 0;
        }
    }
    return wire;
}
