/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/channels.h"

/*
 * Open MPI hands out tags that it also uses as constants: topo/base -50 and -51, ompio -100 to
 * -103, treematch -111 to -114, and 4.1's communicators -31078 to -31080.
 */
#define TAGS_WITH_OTHER_USES 31100

void bine_channels_open(bine_channels_t *channels, ompi_communicator_t *comm)
{
    (void) ompi_coll_base_nbc_reserve_tags(comm, TAGS_WITH_OTHER_USES);
    channels->first_blocking_tag = ompi_coll_base_nbc_reserve_tags(comm, BINE_COLLECTIVE_COUNT + 1);
    channels->nonblocking.first_tag = ompi_coll_base_nbc_reserve_tags(comm, BINE_RING_TAGS);
    channels->internal.first_tag = ompi_coll_base_nbc_reserve_tags(comm, BINE_RING_TAGS);
}
