/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Which PML the job runs on. Its name would be hidden by pml/monitoring or pml/v. */

#ifndef BINE_SETTINGS_PML_H
#define BINE_SETTINGS_PML_H

#include "runtime/compat.h"

typedef enum mca_coll_bine_pml_t {
    MCA_COLL_BINE_OTHER_PML,
    MCA_COLL_BINE_OB1,
    MCA_COLL_BINE_UCX,
    MCA_COLL_BINE_CM
} mca_coll_bine_pml_t;

extern __attribute__((visibility("hidden"))) mca_coll_bine_pml_t mca_coll_bine_pml;

/* Once Open MPI has selected it. */
void mca_coll_bine_find_pml(void);

/* What is known of the way from this rank to other nodes. */
typedef struct mca_coll_bine_wire_t {
    bool is_tcp;        /* and there is nothing faster */
    size_t eager_bytes; /* or 0 */
} mca_coll_bine_wire_t;

mca_coll_bine_wire_t mca_coll_bine_find_wire(void);

/* Whether the messages of a collective may overtake each other. */
static inline bool mca_coll_bine_may_reorder(const ompi_communicator_t *comm)
{
    return MCA_COLL_BINE_OB1 == mca_coll_bine_pml && bine_ob1_may_reorder(comm);
}

#endif
