/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The builders that the registry names. One that is written for bcast, scatter or allgather also
 * serves the collective that runs it backwards.
 */

#ifndef BINE_ALGORITHMS_BUILDERS_H
#define BINE_ALGORITHMS_BUILDERS_H

#include "plan/arithmetic.h"
#include "plan/plan.h"

/* allgather.c: also allgatherv and reduce_scatter(_block) */
bine_builder_t bine_allgather_bine;
bine_builder_t bine_allgather_block_by_block;
bine_builder_t bine_allgather_permute;
bine_builder_t bine_allgather_send;
bine_builder_t bine_allgather_two_blocks;
bine_builder_t bine_allgather_ordered;

/* allreduce.c: also barrier */
bine_builder_t bine_allreduce_bine;
bine_builder_t bine_allreduce_latency;
bine_builder_t bine_allreduce_bandwidth;
bine_builder_t bine_allreduce_ordered;
bine_builder_t bine_allreduce_recursive_doubling;
bine_builder_t bine_allreduce_rabenseifner;

/* alltoall.c */
bine_builder_t bine_alltoall_bine;

/* bcast.c: also reduce */
bine_builder_t bine_bcast_bine;
bine_builder_t bine_bcast_latency;
bine_builder_t bine_bcast_bandwidth;
bine_builder_t bine_bcast_ordered;

/* cart.c: every collective but alltoallv */
bine_builder_t bine_cart;
bine_builder_t bine_cart_multiport;

/* hier.c */
bine_builder_t bine_hier_allgather;
bine_builder_t bine_hier_allreduce;
bine_builder_t bine_hier_alltoall;
bine_builder_t bine_hier_bcast;
bine_builder_t bine_hier_scatter;

/* scatter.c: also gather */
bine_builder_t bine_scatter_bine;

#endif
