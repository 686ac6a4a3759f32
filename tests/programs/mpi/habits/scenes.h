/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What programs do that stock Open MPI runs, legal or not. test_habits.py says where each plays. */

#ifndef TESTS_HABITS_SCENES_H
#define TESTS_HABITS_SCENES_H

#include "mpi/expect.h"

/* clang-format off */
#define SCENES(apply)                                                                              \
    /* pmls.c */                                                                                   \
    apply(splits_on_a_dirty_heap) apply(long_send_beside_requests) apply(probes_beside_a_request)  \
    apply(graphs_beside_a_request)                                                                 \
    /* matching.c */                                                                               \
    apply(skipped_gatherv) apply(skipped_scatterv) apply(skipped_by_the_root)                      \
    apply(skipped_without_edges) apply(one_truncation) apply(truncation_into_gaps)                 \
    apply(truncations_leave_nothing) apply(mismatches_leave_nothing)                               \
    apply(alltoall_of_two_lengths) apply(roomy_alltoallv)                                          \
    /* waiting.c */                                                                                \
    apply(op_takes_a_mutex) apply(bcasts_before_a_send) apply(bcasts_to_an_absent_rank)            \
    apply(root_leaves_its_requests) apply(bcasts_beside_a_test) apply(requests_past_a_barrier)     \
    apply(send_after_each_init) apply(barrier_runs_the_pml) apply(bcast_on_a_merger)               \
    /* arguments.c */                                                                              \
    apply(arrays_are_freed) apply(quad_precision)
/* clang-format on */

#define DECLARE_SCENE(name) void name(void);
SCENES(DECLARE_SCENE)

/* The rank and the size of the world. */
extern int me;
extern int ranks;

/* This program's path. */
extern const char *program;

/* The numbers from `first` on, for the caller to free. */
static inline int *counting(int count, int first)
{
    int *ints = allocate((size_t) count, sizeof(int));
    for (int i = 0; i < count; ++i) {
        ints[i] = first + i;
    }
    return ints;
}

static inline bool counts_from(const int *ints, int count, int first)
{
    for (int i = 0; i < count; ++i) {
        if (ints[i] != first + i) {
            return false;
        }
    }
    return true;
}

#endif
